// The little that a snapshot reads of the user's own repository and settings. Nothing here writes to them.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { splitMark } from '#core/io/text.ts';
import { git, gitLine, type GitOptions } from './git.ts';
import { namesIn } from './names.ts';
import { isCheckout } from './workspace.ts';

/** What git exits with in a repository that it cannot read. The files are snapshotted all the same. */
const BROKEN = 128;

export interface UserRepository {
  /** Null before the first commit. */
  head: string | null;
  indexFile: string;
  excludeFile: string;
}

export async function readUserRepository(root: string, signal?: AbortSignal): Promise<UserRepository | null> {
  if (!isCheckout(root)) return null;
  const args = ['rev-parse', '--git-path', 'index', '--git-path', 'info/exclude', '-q', '--verify', 'HEAD'];
  const said = await gitLine(args, { gitDir: join(root, '.git'), accept: [1, BROKEN], signal });
  const [indexFile, excludeFile, head = null] = said.split('\n');
  return indexFile && excludeFile ? { head, indexFile, excludeFile } : null;
}

/** The files that the user tracks although a pattern ignores them. */
export async function trackedThoughIgnored(
  root: string,
  { settings, signal }: GitOptions,
): Promise<string[]> {
  const options = { gitDir: join(root, '.git'), workTree: root, accept: [BROKEN], settings, signal };
  return namesIn(await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], options));
}

function configHome(): string {
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** The files that may say where the user's own ignore file is. */
export function userSettingsFiles(): string[] {
  return [join(homedir(), '.gitconfig'), join(configHome(), 'git', 'config')];
}

/** The ignore file that applies to all of the user's repositories. Asking for one value runs nothing. */
export async function userIgnoreFile({ gitDir, signal }: GitOptions): Promise<string> {
  const env = { HOME: homedir(), XDG_CONFIG_HOME: configHome() };
  const args = ['config', '--path', '--get', 'core.excludesFile'];
  const chosen = await gitLine(args, { gitDir, env, accept: [1, BROKEN], signal });
  return chosen || join(configHome(), 'git', 'ignore');
}

/** Differs whenever one of the files has changed. */
export function stampOf(paths: string[]): string {
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
}

/** Git skips a byte-order mark only at the start of a file, so the joined text must have none inside. */
export function patternsIn(paths: string[]): string {
  const files = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return files.map((path) => `${splitMark(readFileSync(path, 'utf8')).rest}\n`).join('');
}
