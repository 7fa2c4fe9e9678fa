import { causeOf, isTemporary, problemFrom } from '#core/io/file-errors.ts';
import type { StoreRow } from '#core/library/history-schema.ts';
import { activeStores, couldNotBeRead, problemsOf } from '#core/library/stores.ts';
import type { Problem } from '#shared/model/store.ts';
import { isUrl } from '#shared/url.ts';
import { watchFolderChanges } from './folder-changes.ts';
import { adoptOwnStore } from './own-store.ts';
import type { SyncContext } from './store-sync.ts';
import { StoreWatcher } from './store-watcher.ts';
import type { Syncer } from './syncer.ts';

/** After each pass in a row that met a lock, a full disk or a server's fault. The last is repeated. */
const RETRY_MS = [500, 2000, 5000, 15_000, 60_000];
const POLL_MS = 1000;

interface Watched {
  store: StoreRow;
  watcher: StoreWatcher;
  stopWatchingFolders(): void;
  watchProblem?: Problem;
  /** A pass could not even record what went wrong. */
  passProblem?: Problem;
  retries: number;
  timer?: NodeJS.Timeout;
}

function problemWith({ path }: StoreRow, error: unknown): Problem {
  return problemFrom(path, error, `Live updates failed: ${causeOf(error)}`);
}

/** Keeps a watcher on every store in the library. */
export class LiveSync {
  readonly #context: Omit<SyncContext, 'requests'>;
  readonly #syncer: Syncer;
  readonly #watched = new Map<string, Watched>();
  #closed = false;

  constructor(context: Omit<SyncContext, 'requests'>, syncer: Syncer) {
    this.#context = context;
    this.#syncer = syncer;
  }

  /** Follows the library's list of stores. Resolves once they are watched; the first pass runs behind. */
  async refresh(): Promise<void> {
    if (this.#closed || !this.#context.library.isHistoryCurrent) return;
    adoptOwnStore(this.#context.library);
    const stores = activeStores(this.#context.library);
    const gone = [...this.#watched.keys()].filter((id) => !stores.some((store) => store.id === id));
    for (const store of stores) {
      const watched = this.#watched.get(store.id);
      if (!watched) this.#watch(store);
      // A pass elsewhere has succeeded, as with a new password, so the back-off is over.
      else if (watched.retries > 0 && !this.#isTroubled(watched)) this.#planNext(watched);
    }
    await Promise.all(gone.map((id) => this.unwatch(id).then(() => this.#syncer.release(id))));
    await Promise.all([...this.#watched.values()].map(({ watcher }) => watcher.ready));
  }

  /** The next `refresh` watches it afresh, as a store needs after its folder was deleted. */
  async unwatch(storeId: string): Promise<void> {
    const watched = this.#watched.get(storeId);
    this.#watched.delete(storeId);
    clearTimeout(watched?.timer);
    watched?.stopWatchingFolders();
    await watched?.watcher.close();
  }

  /** Why a store is not being followed. It is true of this process only, so the library does not keep it. */
  problemOf(storeId: string): Problem | undefined {
    const watched = this.#watched.get(storeId);
    return watched?.watchProblem ?? watched?.passProblem;
  }

  /** Call after a pass that was started elsewhere. */
  retryIfTroubled(storeId: string): void {
    const watched = this.#watched.get(storeId);
    if (watched) this.#planNext(watched);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#watched.keys()].map((id) => this.unwatch(id)));
  }

  #isCurrent(watched: Watched): boolean {
    return this.#watched.get(watched.store.id) === watched;
  }

  #watch(store: StoreRow): void {
    const source = this.#context.sources.find(({ name }) => name === store.source);
    const targets = isUrl(store.path) ? [] : (source?.watch(store.path) ?? []);
    const folders = isUrl(store.path) ? [] : [store.path, ...targets.map(({ path }) => path)];
    const fail = (error: unknown): void => {
      watched.watchProblem = problemWith(store, error);
      this.#context.emit({ type: 'changed', sessionIds: [] });
    };
    const watchAfresh = (): void =>
      void this.unwatch(store.id)
        .then(() => this.refresh())
        .catch(fail);
    const watched: Watched = {
      store,
      retries: 0,
      stopWatchingFolders: watchFolderChanges(folders, watchAfresh),
      watcher: new StoreWatcher(targets, { sync: (changed) => this.#pass(watched, changed), fail }),
    };
    this.#watched.set(store.id, watched);
    // Only a pass that starts after the watch does leaves no gap.
    watched.watcher.ready.then(() => this.#pass(watched, null)).catch(fail);
  }

  async #pass(watched: Watched, changed: string[] | null): Promise<void> {
    if (!this.#isCurrent(watched)) return;
    const before = watched.passProblem;
    watched.passProblem = await this.#syncer.sync(watched.store.id, before ? null : changed).then(
      () => undefined,
      (error: unknown) => problemWith(watched.store, error),
    );
    if (!this.#isCurrent(watched)) return;
    if (before?.message !== watched.passProblem?.message)
      this.#context.emit({ type: 'changed', sessionIds: [] });
    this.#planNext(watched);
  }

  #isTroubled({ store, passProblem }: Watched): boolean {
    const { library } = this.#context;
    if (passProblem) return true;
    if (isUrl(store.path)) return couldNotBeRead(library, store.id);
    return problemsOf(library, store.id).some(({ code }) => isTemporary(code));
  }

  /** Only a store with a URL or a temporary fault has a timer. */
  #planNext(watched: Watched): void {
    const isTroubled = this.#isTroubled(watched);
    clearTimeout(watched.timer);
    if (!isTroubled) watched.retries = 0;
    if (!isTroubled && !isUrl(watched.store.path)) return;
    watched.timer = setTimeout(
      () => {
        watched.retries += Number(isTroubled);
        this.#pass(watched, isTroubled ? null : []).catch(
          (error: unknown) => (watched.passProblem = problemWith(watched.store, error)),
        );
      },
      isTroubled ? RETRY_MS[Math.min(watched.retries, RETRY_MS.length - 1)] : POLL_MS,
    );
  }
}
