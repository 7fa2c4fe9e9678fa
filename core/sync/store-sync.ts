import { statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { causeOf, onFile, problemFrom } from '#core/io/file-errors.ts';
import type { StoreRow } from '#core/library/history-schema.ts';
import { findHistory } from '#core/library/read/kept-history.ts';
import { findStore, readCursors, WHOLE_STORE, writeProblems } from '#core/library/stores.ts';
import { removeStaleDrafts } from '#core/library/reread/draft.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { StoreReader } from '#core/sources/source.ts';
import type { ApiEvent } from '#shared/api.ts';
import type { Json } from '#shared/json.ts';
import type { Problem } from '#shared/model/store.ts';
import { isUrl } from '#shared/url.ts';
import { unlessStopped, untilStopped } from './abandon.ts';
import type { WriteContext } from './commit-batch.ts';
import { CommitQueue } from './commit-queue.ts';
import { PassReport } from './pass-report.ts';
import { reread } from './reread.ts';
import { sparingSteps } from './spare-steps.ts';
import { openReader } from './store-access.ts';
import { NO_PASS, type PassResult } from './syncer.ts';
import type { Writer } from './writer.ts';

/** When two processes read one store, the one that lost a race lets the other get on with it. */
const BACK_OFF_MS = 200;

export interface SyncContext extends WriteContext {
  emit(event: ApiEvent): void;
}

interface Reading {
  reader: StoreReader;
  cursors: Map<string, Json>;
  /** The store's revision that `cursors` belong to, once their batches are committed. */
  revision: number;
}

/** Reads one store into the library, a pass at a time. */
export class StoreSync {
  readonly #context: SyncContext;
  readonly #writer: Pick<Writer, 'commit'>;
  readonly #storeId: string;
  #reading: Reading | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  readonly #closing = new AbortController();

  constructor(context: SyncContext, writer: Pick<Writer, 'commit'>, storeId: string) {
    this.#context = context;
    this.#writer = writer;
    this.#storeId = storeId;
  }

  sync(changed: string[] | null): Promise<PassResult> {
    const pass = this.#queue.then(() => this.#pass(changed));
    this.#queue = pass.catch(() => {});
    return pass;
  }

  /** A pass that is under way stops reading, and commits what it has read. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#queue;
    this.#dropReader();
  }

  #store(): StoreRow | undefined {
    return this.#closing.signal.aborted ? undefined : findStore(this.#context.library, this.#storeId);
  }

  /** A delivery that closing cuts short is looked into later, as after a kill. */
  #waitFor<Result>(store: StoreRow, work: Promise<Result>): Promise<Result | undefined> {
    return isUrl(store.path) ? unlessStopped(work, this.#closing.signal) : work;
  }

  async #pass(changed: string[] | null): Promise<PassResult> {
    const store = this.#store();
    if (!store) return NO_PASS;
    const report = new PassReport(store, this.#context.emit);
    const problems: Problem[] = [];
    try {
      while (!(await this.#read(changed, report))) {
        this.#dropReader();
        await setTimeout(BACK_OFF_MS);
      }
      const confirmed =
        this.#store()?.removed !== 0
          ? []
          : await this.#waitFor(store, this.#context.requests.passEnded(store.id));
      if (confirmed?.length) report.changed(confirmed);
    } catch (error) {
      this.#dropReader();
      problems.push(problemFrom(store.path, error, causeOf(error).replace(`${store.path}: `, '')));
    }
    try {
      if (this.#store()?.removed === 0 && this.#recordStoreProblems(problems)) report.changed([]);
    } finally {
      report.finish();
    }
    return { sessions: report.sessions, checkpoints: report.checkpoints, failed: problems.length > 0 };
  }

  /** False when another process got in between, and the pass must start again from its cursors. */
  async #read(changed: string[] | null, report: PassReport): Promise<boolean> {
    const { library, sources } = this.#context;
    let store = this.#store();
    if (!store) return true;
    const source = sourceNamed(sources, store.source);
    if (!this.#reading) removeStaleDrafts(library);
    if (store.readerVersion < source.version) {
      this.#dropReader();
      if (!(await reread(this.#context, store, report, this.#closing.signal))) return false;
      store = this.#store();
    }
    if (!store || store.removed) return true;
    if (store.readerVersion > source.version)
      throw new Error('A newer Stepback has read this store. Update Stepback to go on reading it.');

    const continues = this.#reading?.revision === store.revision;
    if (!continues) this.#dropReader();
    const reading = (this.#reading ??= {
      reader: openReader(this.#context, source, store),
      cursors: readCursors(library, store.id),
      revision: store.revision,
    });
    const commits = this.#commitQueue(store, reading, report);
    const read = reading.reader.read({
      cursors: reading.cursors,
      changed: continues ? changed : null,
      progress: (done, total) => report.progress(done, total),
      kept: (ref) => findHistory(library, store.source, ref),
    });

    const { signal } = this.#closing;
    const batches = sparingSteps(this.#context, store, read, signal);
    const isRemote = isUrl(store.path);
    if (!(await commits.drain(isRemote ? untilStopped(batches, signal) : batches, reading.cursors, signal)))
      return false;
    // A reader may take a vanished store for an empty one. The user should still be told.
    if (!isRemote) statSync(store.path);
    return true;
  }

  #commitQueue(store: StoreRow, reading: Reading, report: PassReport): CommitQueue {
    const seenAt = Date.now();
    return new CommitQueue(async (batches) => {
      const known = { ...store, revision: reading.revision };
      const commit = await this.#writer.commit({ store: known, batches, seenAt });
      if (!commit) return false;
      reading.revision = commit.revision;
      await this.#waitFor(store, this.#context.requests.committed(commit.ruled));
      report.add(commit);
      return true;
    });
  }

  #recordStoreProblems(problems: Problem[]): boolean {
    const { library } = this.#context;
    const before = library.rowsWritten;
    onFile(library.path, () => writeProblems(library, this.#storeId, WHOLE_STORE, problems, 'replace'));
    return library.rowsWritten > before;
  }

  #dropReader(): void {
    this.#reading?.reader.close?.();
    this.#reading = null;
  }
}
