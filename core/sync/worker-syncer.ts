import { Thread } from '#core/ipc/thread.ts';
import type { ApiEvent } from '#shared/api.ts';
import type { Syncer } from './syncer.ts';

/** Syncs in a thread with its own connection, so that queries and decisions never wait behind parsing. */
export function workerSyncer(
  workerUrl: URL | string,
  libraryPath: string,
  emit: (event: ApiEvent) => void,
): Syncer {
  const thread = new Thread<Syncer>(workerUrl, { role: 'sync', libraryPath }, emit);
  return {
    migrate: () => thread.call('migrate'),
    detect: (path) => thread.call('detect', path),
    sync: (storeId, changed) => thread.call('sync', storeId, changed),
    index: () => thread.call('index'),
    async release(storeId) {
      if (thread.isRunning) await thread.call('release', storeId);
    },
    close: () => thread.close(),
  };
}
