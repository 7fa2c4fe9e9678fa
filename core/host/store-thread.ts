import { requestListener } from '#core/features/approvals/listener.ts';
import type { ThreadSetting } from '#core/ipc/thread.ts';
import { Library } from '#core/library/library.ts';
import { SOURCES } from '#core/sources/registry.ts';
import { localSyncer } from '#core/sync/local-syncer.ts';
import type { Syncer } from '#core/sync/syncer.ts';
import { localWriter, type Writer } from '#core/sync/writer.ts';
import type { ApiEvent } from '#shared/api.ts';

/** What a thread that reads stores, or writes what was read, runs. It has its own connection. */
export function storeThread(
  { role, libraryPath }: ThreadSetting,
  workerUrl: string,
  emit: (event: ApiEvent) => void,
): Syncer | Writer {
  const library = new Library(libraryPath);
  // SQLite otherwise journals each statement that fires a trigger to a file, which doubles what an import writes.
  // No statement of this thread's is large.
  if (role === 'write') library.history.sqlite.pragma('temp_store = MEMORY');
  // The other reads in order and writes little, so SQLite's usual 16 MB of pages would only take room.
  else library.history.sqlite.pragma('cache_size = -4000');
  const parts = { library, sources: SOURCES };
  const context = { ...parts, requests: requestListener(parts), emit };
  const api = role === 'write' ? localWriter(context) : localSyncer(context, workerUrl);
  return { ...api, close: () => api.close().then(() => library.close()) };
}
