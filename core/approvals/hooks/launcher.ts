// An agent's settings name a small script beside the library, which knows where Stepback is today. They need
// no change when Node or the app moves, and Codex would ask to trust a changed hook again.
import { existsSync, readFileSync } from 'node:fs';
import { companionPath } from '#core/library/location.ts';
import { replaceFile } from '#core/whole-file.ts';

const ON_WINDOWS = process.platform === 'win32';
const ABOUT = 'Runs the hook of Stepback, which rewrites this file when it starts.';

/** Single quotes mean the same in sh, bash, zsh and fish. */
function quoted(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

export function launcherPath(libraryPath: string): string {
  return companionPath(libraryPath, 'hook') + (ON_WINDOWS ? '.cmd' : '');
}

/** What the agent's shell runs. With `exec`, the agent is the hook's parent, and its signals arrive. */
export function hookCommand(libraryPath: string, source: string): string {
  const path = launcherPath(libraryPath);
  return ON_WINDOWS ? `"${path.replaceAll('\\', '/')}" ${source}` : `exec ${quoted(path)} ${source}`;
}

function launcherText(libraryPath: string, commandPath: string): string {
  const words = [process.execPath, commandPath, `--library=${libraryPath}`];
  // A shell cannot see into the packaged app's archive.
  const needed = [process.execPath, commandPath.replace(/(?<=\.asar)[/\\].*/, '')];
  if (ON_WINDOWS) {
    const forCmd = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
    return [
      '@echo off',
      `rem ${ABOUT}`,
      'chcp 65001 >nul',
      ...needed.map((path) => `if not exist ${forCmd(path)} exit /b 0`),
      'set NODE_OPTIONS=',
      'set ELECTRON_RUN_AS_NODE=1',
      `${words.map(forCmd).join(' ')} hook run %1\r\n`,
    ].join('\r\n');
  }
  return [
    '#!/bin/sh',
    `# ${ABOUT}`,
    ...needed.map((path) => `[ -e ${quoted(path)} ] || exec cat >/dev/null`),
    'unset NODE_OPTIONS',
    `ELECTRON_RUN_AS_NODE=1 exec ${words.map(quoted).join(' ')} hook run "$1"\n`,
  ].join('\n');
}

export async function writeLauncher(libraryPath: string, commandPath: string): Promise<void> {
  const [path, text] = [launcherPath(libraryPath), launcherText(libraryPath, commandPath)];
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text)
    await replaceFile(path, text, { mode: 0o700 });
}
