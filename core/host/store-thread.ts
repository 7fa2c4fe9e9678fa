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
  if (role === 'write') library.tuneForWriting();
  else library.tuneForReadingStores();
  const parts = { library, sources: SOURCES };
  const context = { ...parts, requests: requestListener(parts), emit };
  const api = role === 'write' ? localWriter(context) : localSyncer(context, workerUrl);
  return { ...api, close: () => api.close().then(() => library.close()) };
}
