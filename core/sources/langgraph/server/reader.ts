import { randomUUID } from 'node:crypto';
import { createXXHash128, type IHasher } from 'hash-wasm';
import { LRUCache } from 'lru-cache';
import type { Earlier } from '#core/library/contract/history.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import { StepbackError } from '#shared/errors.ts';
import { asString, type Json } from '#shared/json.ts';
import { RemoteError, type Reach } from '../../remote.ts';
import type { ReadContext, StoreReader } from '../../source.ts';
import { refOf } from '../decode/ref.ts';
import { deletedThreads, fingerprintIn, readCursor, UNREAD } from '../steps/thread-batches.ts';
import { serverBatches } from './batches.ts';
import { keptStep, sessionParts } from './kept.ts';
import { fetchStates, withAnswers } from './new-states.ts';
import { replayThreads } from './replay.ts';
import { assistantOf, MAX_LIMIT, Server } from './routes.ts';
import type { ListedThread } from './shapes.ts';
import { entryOf, type ServerEntry, type ServerStep } from './state-rows.ts';
import { statusOnServer } from './status.ts';

/** A deletion moves no `updated_at`, nor does an edit on the JS server, so all threads are listed this often. */
const SWEEP_MS = 60_000;
/** How many of the latest threads are then asked for their head, and how many outlines stay in memory. */
const RECENT = 20;
const POLL_PAGE = 10;
const MAX_THREADS = 1_000_000;
const SIDE_BY_SIDE = 4;
const DAY_MS = 86_400_000;
const CUT = 'It is too large to be read whole, so its oldest steps are missing.';

function fingerprintOf({ updated_at, status }: ListedThread): string {
  return `${status} ${updated_at}`;
}

export class ServerReader implements StoreReader {
  readonly #url: string;
  readonly #days: number | null;
  readonly #server: Server;
  readonly #id = randomUUID();
  /** Every thread as it was last listed, also those that are too old to be read. */
  #listed = new Map<string, ListedThread>();
  #sweptAt = 0;
  readonly #graphs = new Map<string, Promise<Json>>();
  readonly #outlines = new LRUCache<string, ServerEntry[]>({ max: RECENT });
  #xxh3: IHasher | null = null;

  constructor(url: string, reach?: Reach) {
    this.#url = url;
    this.#days = reach?.days ?? null;
    this.#server = new Server({ path: url, secret: reach?.secret ?? null });
  }

  async *read(context: ReadContext): AsyncGenerator<Batch> {
    const sweeps = context.changed === null || Date.now() - this.#sweptAt > SWEEP_MS;
    const due = sweeps ? await this.#sweep(context) : await this.#poll();
    // A run that is under way adds steps without moving the thread's time.
    for (const [id, { status }] of this.#listed) if (status === 'busy') due.add(id);
    const waits = (id: string): number => Number(this.#listed.get(id)?.status === 'interrupted');
    const ids = [...due]
      .filter((id) => this.#isWanted(id, context))
      .sort((left, right) => waits(right) - waits(left));

    for (let done = 0; done < ids.length; done += SIDE_BY_SIDE) {
      if (done > 0) context.progress(done, ids.length);
      const reads = ids.slice(done, done + SIDE_BY_SIDE).map((id) => this.#readOrReport(id, context));
      for (const batches of await Promise.all(reads)) yield* batches;
    }
  }

  async *replay(context: ReadContext, earlier: Earlier): AsyncGenerator<Batch> {
    yield* replayThreads(this.#url, await createXXHash128(), context, earlier);
  }

  close(): void {
    this.#server.close();
  }

  #isWanted(threadId: string, { cursors }: ReadContext): boolean {
    const listed = this.#listed.get(threadId);
    if (this.#days === null || !listed || cursors.has(threadId) || listed.status === 'interrupted')
      return true;
    return !(Date.parse(listed.updated_at) < Date.now() - this.#days * DAY_MS);
  }

  /** Lists threads, the latest first, until `isEnough` of a page's last or until a page has nothing new. */
  async #list(limit: number, isEnough: (last: ListedThread) => boolean): Promise<Map<string, ListedThread>> {
    const threads = new Map<string, ListedThread>();
    for (let offset = 0; ; offset += limit, limit = MAX_LIMIT) {
      const page = await this.#server.threads(offset, limit);
      const before = threads.size;
      for (const thread of page) threads.set(thread.thread_id, thread);
      const last = page[limit - 1];
      if (!last || threads.size === before || threads.size >= MAX_THREADS || isEnough(last)) return threads;
    }
  }

  /** At rest this is the only request. */
  async #poll(): Promise<Set<string>> {
    const isKnown = (thread: ListedThread): boolean => {
      const known = this.#listed.get(thread.thread_id);
      return known !== undefined && fingerprintOf(known) === fingerprintOf(thread);
    };
    const changed = [...(await this.#list(POLL_PAGE, isKnown)).values()].filter((thread) => !isKnown(thread));
    for (const thread of changed) this.#listed.set(thread.thread_id, thread);
    return new Set(changed.map(({ thread_id }) => thread_id));
  }

  async #sweep({ cursors }: ReadContext): Promise<Set<string>> {
    this.#listed = await this.#list(MAX_LIMIT, () => false);
    this.#sweptAt = Date.now();
    this.#graphs.clear();
    // Pages shift while they are listed, so a thread counts as deleted only once it has been asked for.
    const unlisted = [...cursors].filter(
      ([id, cursor]) => !this.#listed.has(id) && fingerprintIn(cursor) !== null,
    );
    const due = new Set(unlisted.map(([id]) => id));
    for (const [index, [id, thread]] of [...this.#listed].entries()) {
      // The decoder adds to the fingerprint of a thread that has no steps.
      if (!asString(fingerprintIn(cursors.get(id)))?.startsWith(fingerprintOf(thread))) due.add(id);
      // Only the JS server writes its times with a `Z`.
      else if (thread.updated_at.endsWith('Z') && index < RECENT) {
        const head = await this.#server.head(id).catch(() => undefined);
        if ((head?.id ?? '') !== readCursor(cursors.get(id))?.head) due.add(id);
      }
    }
    return due;
  }

  /** A thread that the server cannot give is a problem of its own, and is asked for again at the next sweep. */
  async #readOrReport(threadId: string, context: ReadContext): Promise<Iterable<Batch>> {
    try {
      return await this.#readThread(threadId, context);
    } catch (error) {
      // The list was just given, so a refusal is of this thread alone.
      if (!(error instanceof StepbackError || (error instanceof RemoteError && error.code === 'refused')))
        throw error;
      const problems = [{ path: this.#url, message: `Thread "${threadId}": ${error.message}` }];
      const cursor = {
        ...UNREAD,
        scope: null,
        ...readCursor(context.cursors.get(threadId)),
        fingerprint: 'failed',
      };
      return [{ unit: threadId, cursor, problems, clearProblems: true }];
    }
  }

  async #readThread(threadId: string, context: ReadContext): Promise<Iterable<Batch>> {
    const server = this.#server;
    const stored = context.cursors.get(threadId);
    const thread = await server.thread(threadId);
    if (!thread) {
      this.#listed.delete(threadId);
      this.#outlines.delete(threadId);
      return deletedThreads(this.#url, new Map([[threadId, stored ?? null]]), new Set());
    }
    this.#listed.set(threadId, { thread_id: threadId, updated_at: thread.updated_at, status: thread.status });

    const cursor = readCursor(stored);
    const kept =
      cursor?.scope && cursor.fingerprint ? context.kept(refOf(this.#url, threadId, cursor.scope)) : null;
    const known = kept
      ? (this.#outlines.get(threadId) ??
        kept.checkpoints().map(({ nativeId }) => entryOf(keptStep(kept, nativeId))))
      : [];
    const oldestFirst = known.toSorted((left, right) => (left.id < right.id ? -1 : 1));
    const fetched = await fetchStates(
      server,
      threadId,
      new Map(oldestFirst.map((entry) => [entry.namespace, entry])),
    );
    const states = [...fetched.graphs.values()].flat();
    const hasAsked = states.some(({ tasks }) => tasks.some(({ interrupts }) => interrupts.length > 0));
    const runs = hasAsked ? await server.runs(threadId) : [];
    const steps = new Map(withAnswers(states, runs).map((step) => [step.id, step]));

    // A step that is newer than the oldest one fetched, and was not fetched, has been rolled back or lost.
    const remaining = known.filter(({ id, namespace }) => {
      const again = fetched.graphs.get(namespace);
      return !steps.has(id) && (!again || id < (again.at(-1)?.id ?? ''));
    });
    const entries = [...remaining, ...[...steps.values()].map(entryOf)];
    this.#outlines.set(threadId, entries);

    const xxh3 = (this.#xxh3 ??= await createXXHash128());
    const stepAt = (id: string): ServerStep => {
      const step = steps.get(id) ?? (kept && keptStep(kept, id));
      if (!step) throw new Error(`Step ${id} was neither fetched nor kept.`);
      return step;
    };
    return serverBatches({
      store: this.#url,
      threadId,
      metadata: thread.metadata,
      entries,
      stepAt,
      parts: sessionParts(thread, await this.#graphOf(assistantOf(thread))),
      statusOf: (snapshots) =>
        statusOnServer({ thread, fetched, runs, readerId: this.#id }, { snapshots, xxh3 }),
      skipped: fetched.isCut ? [CUT] : [],
      fingerprint: fingerprintOf(thread),
      cursor,
      xxh3,
    });
  }

  async #graphOf(assistant: string | undefined): Promise<Json> {
    if (assistant === undefined) return null;
    const graph = this.#graphs.get(assistant) ?? this.#server.graph(assistant).catch(() => null);
    this.#graphs.set(assistant, graph);
    return graph;
  }
}
