import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isNetworkPath } from '#core/io/paths.ts';

export interface Project {
  project: string;
  worktree: string | null;
  /** The branch that is checked out, and since when at the latest. */
  head: { branch: string; since: number } | null;
}

/** A run names its own folder, so it may name a pipe or a huge file as well. */
function readSmallFile(path: string): { text: string; modifiedAt: number } | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > 4096) return null;
  return { text: readFileSync(path, 'utf8').trim(), modifiedAt: stats.mtimeMs };
}

function repositoryAt(folder: string): Project | null {
  const dotGit = join(folder, '.git');
  if (!statSync(dotGit, { throwIfNoEntry: false })) return null;
  const gitFolder = resolve(folder, readSmallFile(dotGit)?.text.replace(/^gitdir:\s*/, '') ?? '.git');

  const headFile = readSmallFile(join(gitFolder, 'HEAD'));
  const branch = /^ref: refs\/heads\/(.+)$/.exec(headFile?.text ?? '')?.[1];
  const head = headFile && branch ? { branch, since: headFile.modifiedAt } : null;

  const commonFolder = readSmallFile(join(gitFolder, 'commondir'))?.text;
  if (!commonFolder) return { project: folder, worktree: null, head };
  const common = resolve(gitFolder, commonFolder);
  return { project: basename(common) === '.git' ? dirname(common) : common, worktree: folder, head };
}

/** The git repository around a folder, worktrees included, else the folder. */
export function projectOf(recorded: string): Project {
  // On Windows an editor's terminal starts in c:\, and any other in C:\.
  const cwd = recorded.replace(/^[a-z](?=:[/\\])/, (drive) => drive.toUpperCase());
  const plainFolder = { project: cwd, worktree: null, head: null };
  // Looking at a network path would make a request on the run's behalf.
  if (!isAbsolute(cwd) || isNetworkPath(cwd)) return plainFolder;
  try {
    for (let folder = resolve(cwd); ; folder = dirname(folder)) {
      const repository = repositoryAt(folder);
      if (repository || folder === dirname(folder)) return repository ?? plainFolder;
    }
  } catch {
    return plainFolder;
  }
}
