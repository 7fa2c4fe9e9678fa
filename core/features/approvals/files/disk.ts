// A path here comes from an agent, so a look at it must not hang, reach a network or follow a link unseen.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { causeOf } from '#core/io/file-errors.ts';
import { isFolder, stampFile } from '#core/io/file-stamp.ts';
import { depthBelow, isNetworkPath } from '#core/io/paths.ts';
import { isThere, realPath, realPathToWrite } from '#core/io/real-path.ts';
import { decodeExactly } from '#core/io/text.ts';
import { codeOf } from '#shared/errors.ts';

const MAX_KILOBYTES = 512;

export interface Workspace {
  /** The folders that the run works in. A relative path starts from the first. */
  folders: string[];
  /** False where the folders may be another machine's, as for an imported run or a server's. */
  local: boolean;
}

export type Found =
  | { obstacle: string }
  /** It is in the run's state, and not on any disk. */
  | { text: string }
  | {
      /** With every link resolved. */
      path: string;
      inside: boolean;
      /** Null where there is no file. */
      stamp: string | null;
    };

function locate({ folders, local }: Workspace, given: string): Found {
  const [cwd] = folders;
  if ([given, ...folders].some(isNetworkPath))
    return { obstacle: 'It is on a network share, which Stepback does not read.' };
  if (!local || (cwd !== undefined && !isFolder(cwd)))
    return { obstacle: 'The run’s folder is not on this computer.' };
  if (!isAbsolute(given) && (cwd === undefined || given.startsWith('~')))
    return { obstacle: 'It is not known which folder its path starts from.' };
  const spelled = isAbsolute(given) ? given : cwd + sep + given;
  const path = realPathToWrite(spelled);
  // `a/../b` is not `b` when `a` is a link, and agents differ in which they take.
  if (path !== realPathToWrite(resolve(spelled)))
    return { obstacle: 'Its path has “..” after a link, so it could name either of two files.' };
  const stamp = stampFile(path)?.stamp ?? null;
  if (stamp === null && isThere(path)) return { obstacle: 'It is not a regular file.' };
  return { path, stamp, inside: folders.some((folder) => depthBelow(realPath(folder), path) >= 0) };
}

/** Finds a file without opening it. */
export function findFile(workspace: Workspace, path: string): Found {
  try {
    return locate(workspace, path);
  } catch (error) {
    return { obstacle: codeOf(error) === 'ENOENT' ? 'A link in its path leads nowhere.' : causeOf(error) };
  }
}

/** Takes a path from `findFile`, and holds up if something else has been put there since. */
export function readText(path: string): { text: string } | { obstacle: string } {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    if (!fstatSync(file).isFile()) return { obstacle: 'It is not a regular file.' };
    const bytes = Buffer.allocUnsafe(MAX_KILOBYTES * 1024 + 1);
    let size = 0;
    for (let read = 1; read > 0; size += read) read = readSync(file, bytes, size, bytes.length - size, null);
    if (size === bytes.length) return { obstacle: `It is larger than ${MAX_KILOBYTES} KB.` };
    const text = decodeExactly(bytes.subarray(0, size));
    return text.includes('\0') ? { obstacle: 'It is not UTF-8 text.' } : { text };
  } catch (error) {
    return { obstacle: error instanceof TypeError ? 'It is not UTF-8 text.' : causeOf(error) };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
