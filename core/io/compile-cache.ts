import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { userFolders } from './user-folders.ts';

/** For the code that this thread loads from now on. */
export function cacheCompiledCode(): void {
  // Node's default is the shared temporary folder, where another user could leave code.
  enableCompileCache(join(userFolders().cache, 'compiled'));
}
