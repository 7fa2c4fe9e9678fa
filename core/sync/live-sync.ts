import { causeOf } from '#core/file-errors.ts';
import type { StoreRow } from '#core/library/history-schema.ts';
import { activeStores } from '#core/library/stores.ts';
import type { Problem } from '#shared/model/store.ts';
import { adoptOwnStore } from './own-store.ts';
import type { SyncContext } from './store-sync.ts';
import { StoreWatcher } from './store-watcher.ts';
import type { Syncer } from './syncer.ts';

interface Watched {
  watcher: StoreWatcher;
  problem?: Problem;
}

/** Keeps a watcher on every store in the library. */
export class LiveSync {
  readonly #context: SyncContext;
  readonly #syncer: Syncer;
  readonly #watched = new Map<string, Watched>();
  #closed = false;

  constructor(context: SyncContext, syncer: Syncer) {
    this.#context = context;
    this.#syncer = syncer;
  }

  /** Follows the library's list of stores. Resolves once they are watched; the first pass runs behind. */
  async refresh(): Promise<void> {
    if (this.#closed) return;
    adoptOwnStore(this.#context.library);
    const stores = activeStores(this.#context.library);
    const gone = [...this.#watched.keys()].filter((id) => !stores.some((store) => store.id === id));
    for (const store of stores) if (!this.#watched.has(store.id)) this.#watch(store);
    await Promise.all(gone.map((id) => this.unwatch(id).then(() => this.#syncer.release(id))));
    await Promise.all([...this.#watched.values()].map(({ watcher }) => watcher.ready));
  }

  /** The next `refresh` watches it afresh, as a store needs after its folder was deleted. */
  async unwatch(storeId: string): Promise<void> {
    const watched = this.#watched.get(storeId);
    this.#watched.delete(storeId);
    await watched?.watcher.close();
  }

  /** Why a store is not being followed. It is true of this process only, so the library does not keep it. */
  problemOf(storeId: string): Problem | undefined {
    return this.#watched.get(storeId)?.problem;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#watched.keys()].map((id) => this.unwatch(id)));
  }

  #watch(store: StoreRow): void {
    const targets = this.#context.sources.find(({ name }) => name === store.source)?.watch(store.path) ?? [];
    const fail = (error: unknown): void => {
      watched.problem = { path: store.path, message: `Live updates failed: ${causeOf(error)}` };
      this.#context.emit({ type: 'changed', sessionIds: [] });
    };
    const sync = (changed: string[] | null): Promise<unknown> => this.#syncer.sync(store.id, changed);
    const watched: Watched = { watcher: new StoreWatcher(targets, { sync, fail }) };
    this.#watched.set(store.id, watched);
    // Only a pass that starts after the watch does leaves no gap.
    watched.watcher.ready
      .then(() => (this.#watched.get(store.id) === watched ? sync(null) : null))
      .catch(fail);
  }
}
