import { createHash } from 'node:crypto';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { realPath } from '#core/real-path.ts';

/** Electron allows one instance for each profile folder, so each library has a folder of its own. */
export function profileFolder(libraryPath: string): string {
  const name = createHash('sha256').update(realPath(libraryPath)).digest('hex').slice(0, 16);
  return join(envPaths('stepback', { suffix: '' }).config, 'windows', name);
}
