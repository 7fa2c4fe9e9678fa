import type { Database } from 'better-sqlite3';
import { createXXHash128, type IHasher } from 'hash-wasm';
import { stampFile } from '#core/io/file-stamp.ts';
import { ForeignDatabase, stampAtRest, tablesOf } from '#core/io/foreign-sqlite.ts';
import type { Earlier } from '#core/library/contract/history.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import { StepbackError } from '#shared/errors.ts';
import { asString } from '#shared/json.ts';
import type { ReadContext, StoreReader } from '../../source.ts';
import type { Thread } from '../decode/rows.ts';
import { Snapshots } from '../decode/snapshots.ts';
import { keptThreadBatches } from '../steps/kept-threads.ts';
import { deletedThreads, fingerprintIn, readCursor, threadBatches } from '../steps/thread-batches.ts';
import { schemaFault } from './schema.ts';
import { measureThreads, summariseThreads, threadOpener } from './thread.ts';

/** Its cursor is the stamp that the file had when every thread was last compared with its own cursor. */
const WHOLE_FILE = '\u0001file';
/** Fewer are compared in about 20 ms, which is not worth a write to the library. */
const THREADS_WORTH_A_STAMP = 1000;

export class SaverReader implements StoreReader {
  readonly #path: string;
  readonly #database: ForeignDatabase;
  #xxh3: IHasher | null = null;
  #isFirstPass = true;
  #connectionRead: Database | null = null;
  /** A live run's last steps stay decoded between passes. */
  #live: { threadId: string; snapshots: Snapshots } | null = null;

  constructor(path: string) {
    this.#path = path;
    this.#database = new ForeignDatabase(path);
  }

  async *read(context: ReadContext): AsyncGenerator<Batch> {
    const { cursors } = context;
    // Only a first pass opens its connection after the stamp, and so cannot see anything older.
    const stamp = this.#isFirstPass ? stampAtRest(this.#path) : null;
    this.#isFirstPass = false;
    if (stamp !== null && stamp === cursors.get(WHOLE_FILE)) return;

    const xxh3 = (this.#xxh3 ??= await createXXHash128());
    for (const batch of this.#readChanges(stamp, context, xxh3)) {
      // An old stamp can fit again, as when a folder is moved back, so it goes before any thread's cursor moves.
      if (cursors.has(WHOLE_FILE)) yield { unit: WHOLE_FILE, cursor: null };
      yield batch;
    }
  }

  *#readChanges(stamp: string | null, context: ReadContext, xxh3: IHasher): Generator<Batch> {
    if (!stampFile(this.#path)) {
      this.close();
      yield* deletedThreads(this.#path, context.cursors, new Set());
    }
    yield* this.#database.readIfChanged((db) => this.#readThreads(db, stamp, context, xxh3));
  }

  async *replay(context: ReadContext, earlier: Earlier): AsyncGenerator<Batch> {
    yield* keptThreadBatches(this.#path, await createXXHash128(), context, earlier);
  }

  *#readThreads(db: Database, stamp: string | null, context: ReadContext, xxh3: IHasher): Generator<Batch> {
    const tables = tablesOf(db);
    const fault = schemaFault(tables);
    // A saver makes its tables when it first saves.
    if (fault !== null && tables.size > 0)
      throw new StepbackError('failed', `This is no longer a LangGraph store: ${fault}.`);
    const threads = fault === null ? summariseThreads(db) : [];
    yield* deletedThreads(this.#path, context.cursors, new Set(threads.map(({ id }) => id)));

    if (db !== this.#connectionRead) this.#live = null;
    if (threads.length === 0) return;
    // The keys miss a row that was edited in place, which no saver does, and another file with the same keys.
    const sizes = context.changed === null || db !== this.#connectionRead ? measureThreads(db) : null;
    const open = threadOpener(db);
    let isAllRead = true;
    for (const [index, { id, keys }] of threads.entries()) {
      const stored = context.cursors.get(id);
      const read = asString(fingerprintIn(stored));
      if (!sizes && read?.startsWith(`${keys};`)) continue;
      const fingerprint = `${keys};${(sizes ?? measureThreads(db, id)).get(id)}`;
      if (read === fingerprint) continue;
      const thread = open(id);
      const progress = (share: number): void => context.progress(index + share, threads.length);
      yield* threadBatches({
        store: this.#path,
        thread,
        fingerprint,
        cursor: readCursor(stored),
        snapshots: this.#snapshotsOf(thread),
        xxh3,
        kept: context.kept,
        progress,
      });
      progress(1);
      // A thread without a root checkpoint is looked at each time, since it becomes a problem as it ages.
      isAllRead &&= fingerprintIn(context.cursors.get(id)) === fingerprint;
    }
    this.#connectionRead = db;
    if (stamp !== null && isAllRead && threads.length >= THREADS_WORTH_A_STAMP)
      yield { unit: WHOLE_FILE, cursor: stamp };
  }

  #snapshotsOf(thread: Thread): Snapshots {
    if (this.#live?.threadId !== thread.id)
      this.#live = { threadId: thread.id, snapshots: new Snapshots(thread) };
    this.#live.snapshots.rows = thread;
    return this.#live.snapshots;
  }

  close(): void {
    this.#database.close();
    this.#live = null;
  }
}
