import { StoreSync, type SyncContext } from './store-sync.ts';
import type { Syncer } from './syncer.ts';

export function localSyncer(context: SyncContext): Syncer {
  const stores = new Map<string, StoreSync>();
  const release = async (storeId: string): Promise<void> => {
    const store = stores.get(storeId);
    stores.delete(storeId);
    await store?.close();
  };
  return {
    sync(storeId, changed) {
      const store = stores.get(storeId) ?? new StoreSync(context, storeId);
      stores.set(storeId, store);
      return store.sync(changed);
    },
    release,
    async close() {
      await Promise.all([...stores.keys()].map(release));
    },
  };
}
