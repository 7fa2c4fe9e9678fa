import { setTimeout } from 'node:timers/promises';
import { findStore } from '#core/library/stores.ts';
import { isUrl } from '#shared/url.ts';
import { detectStores } from './detect.ts';
import { Indexer } from './indexer.ts';
import { overflowWriter } from './overflow-writer.ts';
import { StoreSync, type SyncContext } from './store-sync.ts';
import { NO_PASS, type Syncer } from './syncer.ts';
import { localWriter, type Writer } from './writer.ts';

/** In an import, the next commit comes within this time. */
const NEXT_COMMIT_MS = 200;

/** Reads stores in this thread. With the URL of the built `worker.ts`, a large import is written in another. */
export function localSyncer(context: SyncContext, workerUrl?: URL | string): Syncer {
  const { library } = context;
  const local = localWriter(context);
  const writer = workerUrl ? overflowWriter(local, workerUrl, library.path) : local;
  const stores = new Map<string, StoreSync>();
  const indexer = new Indexer(library, writer);
  const storeWriter: Pick<Writer, 'commit'> = {
    commit(job) {
      const commit = writer.commit(job);
      // A pass over a server may be all waiting, so the index gives way only to what it brings.
      if (isUrl(job.store.path)) indexer.giveWayTo(commit.then(() => setTimeout(NEXT_COMMIT_MS)));
      return commit;
    },
  };
  let isClosed = false;
  const release = async (storeId: string): Promise<void> => {
    const store = stores.get(storeId);
    stores.delete(storeId);
    await store?.close();
  };
  return {
    migrate: async () => library.migrateHistory(),
    detect: (path) => detectStores(context.sources, path),
    async sync(storeId, changed) {
      if (isClosed) return NO_PASS;
      const store = stores.get(storeId) ?? new StoreSync(context, storeWriter, storeId);
      stores.set(storeId, store);
      const pass = store.sync(changed);
      if (!isUrl(findStore(library, storeId)?.path ?? '')) indexer.giveWayTo(pass);
      return pass;
    },
    index: () => indexer.finish(),
    release,
    async close() {
      isClosed = true;
      await Promise.all([indexer.close(), ...[...stores.keys()].map(release)]);
      await writer.close();
    },
  };
}
