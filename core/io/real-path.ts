import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * The one spelling of a path, as far as it exists. Plain `realpathSync` only follows links: it keeps the case as
 * typed on macOS and Windows, and short names such as `PROGRA~1`.
 */
export function realPath(path: string, exists: (path: string) => boolean = existsSync): string {
  if (exists(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPath(dirname(path), exists), basename(path));
}

/** Unlike for `existsSync`, a link that leads nowhere is there too. */
export function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** Like `realPath`, but it throws for a link that leads nowhere, since a write would follow it. */
export function realPathToWrite(path: string): string {
  return realPath(path, isThere);
}

/** For a comparison that must not miss: the usual disks of macOS and Windows take these names for the same. */
export function foldCase(path: string, platform = process.platform): string {
  return platform === 'darwin' || platform === 'win32' ? path.normalize().toLowerCase() : path;
}
