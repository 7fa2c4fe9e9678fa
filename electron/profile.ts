import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import envPaths from 'env-paths';

/** The same for every way to spell a path, before and after the file is created. */
function canonical(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(canonical(dirname(path)), basename(path));
}

/** Electron allows one instance for each profile folder, so each library has a folder of its own. */
export function profileFolder(libraryPath: string): string {
  const name = createHash('sha256').update(canonical(libraryPath)).digest('hex').slice(0, 16);
  return join(envPaths('stepback', { suffix: '' }).config, 'windows', name);
}
