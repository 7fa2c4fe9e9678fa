import { createXXHash128, type IHasher } from 'hash-wasm';
import type { Earlier } from '#core/library/contract/history.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import type { ReadContext, StoreAccess, StoreReader } from '../../source.ts';
import { timeOfId } from '../decode/rows.ts';
import { Snapshots } from '../decode/snapshots.ts';
import { keptThreadBatches } from '../steps/kept-threads.ts';
import { deletedThreads, fingerprintIn, readCursor, threadBatches } from '../steps/thread-batches.ts';
import { requestFor } from './answer-rows.ts';
import { connectionTo, type Connection } from './connection.ts';
import { SNAPSHOT, Summaries, type Summary } from './summaries.ts';
import { findTables, type Tables } from './tables.ts';
import { fetchThreads, ThreadChanged, type SavedThread } from './thread.ts';

const DAY_MS = 86_400_000;
/** Threads are fetched together, up to this many rows. */
const GROUP_ROWS = 2000;
/** Any write on the server calls for a scan, so scans get at most a third of the time. */
const REST_PER_SCAN = 2;
const LOOK_UP_MS = 1000;

/** Whether a question can be answered depends on the role's rights, so a thread that waits is read when they change. */
function withRights(fingerprint: string, { mayWait }: Summary, tables: Tables): string {
  return mayWait ? `${fingerprint} ${tables.answerRights}` : fingerprint;
}

/** Takes threads from the end of the queue. Those that wait go alone, so that their commit is a small one. */
function takeGroup(queue: Summary[]): Summary[] {
  const group: Summary[] = [];
  const mayWait = queue.at(-1)?.mayWait ?? false;
  for (let rows = 0; rows < GROUP_ROWS && queue.at(-1)?.mayWait === mayWait; rows += group.at(-1)?.rows ?? 0)
    group.push(queue.pop() as Summary);
  return group;
}

export class PostgresReader implements StoreReader {
  readonly #store: StoreAccess;
  readonly #connection: Connection;
  readonly #summaries = new Summaries();
  /** The transaction snapshot, as Postgres names it, whose threads have all been read. */
  #snapshotRead: string | null = null;
  #restsUntil = 0;
  #xxh3: IHasher | null = null;

  constructor(store: StoreAccess) {
    this.#store = store;
    this.#connection = connectionTo(store);
  }

  async *read(context: ReadContext): AsyncGenerator<Batch> {
    if (context.changed !== null && !(await this.#hasMovedFrom(this.#snapshotRead))) return;
    const xxh3 = (this.#xxh3 ??= await createXXHash128());
    let tables = await this.#scan();
    const { snapshot, threads } = this.#summaries;
    yield* deletedThreads(this.#store.path, context.cursors, threads);

    const queue = this.#unread(context, tables);
    const total = queue.length;
    let lookedAt = performance.now();
    while (queue.length > 0) {
      yield* this.#readGroup(takeGroup(queue), tables, context, xxh3);
      context.progress(total - queue.length, total);
      // A question that is asked during a long import does not wait for its end.
      if (queue.length === 0 || performance.now() < lookedAt + LOOK_UP_MS) continue;
      if (await this.#hasMovedFrom(this.#summaries.snapshot)) {
        tables = await this.#scan();
        const waiting = this.#unread(context, tables).filter(({ mayWait }) => mayWait);
        yield* this.#readGroup(takeGroup(waiting), tables, context, xxh3);
      }
      lookedAt = performance.now();
    }
    this.#snapshotRead = snapshot;
  }

  async *replay(context: ReadContext, earlier: Earlier): AsyncGenerator<Batch> {
    yield* keptThreadBatches(this.#store.path, await createXXHash128(), context, earlier);
  }

  close(): void {
    this.#connection.close();
  }

  async #hasMovedFrom(snapshot: string | null): Promise<boolean> {
    if (performance.now() < this.#restsUntil) return false;
    const [now] = await this.#connection.query<{ snapshot: string }>(SNAPSHOT);
    return now?.snapshot !== snapshot;
  }

  #scan(): Promise<Tables> {
    return this.#connection.transaction('read', async (query) => {
      const started = performance.now();
      const [tables] = await findTables(query, this.#connection.address);
      await this.#summaries.update(query, tables);
      this.#restsUntil = performance.now() + REST_PER_SCAN * (performance.now() - started);
      return tables;
    });
  }

  /** The most urgent last. A thread that has been read is followed, however old it is. */
  #unread({ cursors }: ReadContext, tables: Tables): Summary[] {
    const { days } = this.#store;
    const since = days == null ? -Infinity : Date.now() - days * DAY_MS;
    const isWanted = ({ id, newest, mayWait }: Summary): boolean =>
      mayWait || cursors.has(id) || (timeOfId(newest) ?? Infinity) >= since;
    return [...this.#summaries.threads.values()]
      .filter((each) => fingerprintIn(cursors.get(each.id)) !== withRights(each.fingerprint, each, tables))
      .filter(isWanted)
      .sort(
        (left, right) =>
          Number(left.mayWait) - Number(right.mayWait) || (left.newest < right.newest ? -1 : 1),
      );
  }

  async *#readGroup(
    group: Summary[],
    tables: Tables,
    context: ReadContext,
    xxh3: IHasher,
  ): AsyncGenerator<Batch> {
    if (group.length === 0) return;
    const ids = group.map(({ id }) => id);
    for (const [index, thread] of (await fetchThreads(this.#connection, tables, ids)).entries()) {
      const fingerprint = withRights(thread.fingerprint, group[index] as Summary, tables);
      const snapshots = new Snapshots(thread);
      try {
        yield* thread.attempts(() =>
          this.#batches({ thread, fingerprint, snapshots, xxh3 }, tables, context),
        );
      } catch (error) {
        // The change has moved the snapshot, so the next pass reads the thread.
        if (!(error instanceof ThreadChanged)) throw error;
      }
    }
  }

  *#batches(
    pass: { thread: SavedThread; fingerprint: string; snapshots: Snapshots; xxh3: IHasher },
    tables: Tables,
    { cursors, kept }: ReadContext,
  ): Generator<Batch> {
    const { thread, snapshots } = pass;
    const cursor = readCursor(cursors.get(thread.id));
    for (const batch of threadBatches({
      ...pass,
      store: this.#store.path,
      cursor,
      kept,
      progress: () => {},
    })) {
      for (const session of batch.sessions ?? [])
        session.requests &&= session.requests.map((request) =>
          requestFor(request, thread, tables, snapshots),
        );
      yield batch;
    }
  }
}
