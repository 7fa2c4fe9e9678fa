import { Indexer } from './indexer.ts';
import { StoreSync, type SyncContext } from './store-sync.ts';
import type { Syncer } from './syncer.ts';

export function localSyncer(context: SyncContext): Syncer {
  const stores = new Map<string, StoreSync>();
  const indexer = new Indexer(context.library);
  const release = async (storeId: string): Promise<void> => {
    const store = stores.get(storeId);
    stores.delete(storeId);
    await store?.close();
  };
  return {
    sync(storeId, changed) {
      const store = stores.get(storeId) ?? new StoreSync(context, storeId);
      stores.set(storeId, store);
      const pass = store.sync(changed);
      indexer.giveWayTo(pass);
      return pass;
    },
    index: () => indexer.finish(),
    release,
    async close() {
      indexer.close();
      await Promise.all([...stores.keys()].map(release));
    },
  };
}
