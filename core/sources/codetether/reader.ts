import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { causeOf, isTemporary, problemCodeOf, problemFrom } from '#core/io/file-errors.ts';
import { ForeignDatabase } from '#core/io/foreign-sqlite.ts';
import { readWholeFile } from '#core/io/json-file.ts';
import type { Earlier } from '#core/library/contract/history.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import type { Problem } from '#shared/model/store.ts';
import { checked } from '../kit/cursors.ts';
import { inBatches } from '../kit/in-batches.ts';
import type { ReadContext, StoreReader } from '../source.ts';
import { APPROVAL_LOG, openRequest, type Approvals } from './approvals/log.ts';
import { strayRequests } from './approvals/requests.ts';
import {
  logCursor,
  sessionCursor,
  sessionIdentity,
  type KnownSession,
  type SessionCursor,
} from './cursors.ts';
import { assembleSession, revisionsOf } from './database.ts';
import { follow, type FollowedLog, type LogFormat } from './followed-log.ts';
import { approvalLogOf, DATABASE, layoutOf, listUnits, sessionsFile, unitOf, type Layout } from './layout.ts';
import { replaySession } from './replay.ts';
import { sessionUpdate, workspaceOf, type UnitContent } from './session-update.ts';
import { THREAD_LOG, type Thread } from './thread.ts';
import { documentsOf, filesOf, type Row } from './unit-files.ts';

// No file name has a slash, so these never meet a session's unit.
const LOG_UNIT = '/approvals';
const DATABASE_UNIT = '/database';

const THREADS_KEPT = 16;
/** A request reaches the approval log a moment before the thread log that says whose it is. */
const STRAY_AFTER_MS = 200;

/** A log that cannot be read is a fault like a bad line, and hides nothing else. */
async function followSafely<State>(
  format: LogFormat<State>,
  path: string | undefined,
  earlier: FollowedLog<State> | undefined,
): Promise<FollowedLog<State>> {
  try {
    return await follow(format, path, earlier);
  } catch (error) {
    return { ...(await follow(format, undefined)), faults: [causeOf(error)], code: problemCodeOf(error) };
  }
}

function problemsOf(path: string | undefined, { faults, code = 'other' }: FollowedLog<unknown>): Problem[] {
  return faults.map((message) => ({ path: path ?? '', code, message }));
}

export class CodetetherReader implements StoreReader {
  readonly #store: string;
  readonly #threads = new LRUCache<string, FollowedLog<Thread>>({ max: THREADS_KEPT });
  #approvals: FollowedLog<Approvals> | undefined;
  #database: { path: string; connection: ForeignDatabase } | null = null;
  /** Null while the database cannot be read. */
  #revisions: Map<string, number> | null = null;

  constructor(store: string) {
    this.#store = store;
  }

  async *read({ cursors, changed, progress, kept }: ReadContext): AsyncGenerator<Batch> {
    const layout = layoutOf(this.#store);
    const cursorOf = (unit: string): SessionCursor | undefined => checked(sessionCursor, cursors.get(unit));
    const logPath = approvalLogOf(layout)?.path;
    const log = (this.#approvals = await followSafely(APPROVAL_LOG, logPath, this.#approvals));
    yield* this.#readRevisions(layout, cursors.get(DATABASE_UNIT) ?? null);

    // A change to a file that all sessions share can concern any of them.
    const isLocal = (path: string): boolean => !/^(approvals\.jsonl$|sessions\.sqlite3)/.test(basename(path));
    const sessionUnits = (): string[] => [...cursors.keys()].filter((unit) => !unit.startsWith('/'));
    const units = new Set(
      layout.kind !== 'file' && changed?.every(isLocal)
        ? changed.map(unitOf)
        : [...listUnits(layout), ...(this.#revisions?.keys() ?? []), ...sessionUnits()],
    );
    let done = 0;
    for (const unit of units) {
      yield* this.#readUnit(layout, unit, cursorOf(unit), { approvals: log.state, kept });
      progress(++done, units.size);
    }

    const newest = openRequest(log.state, log.state.newest);
    const isStray =
      newest &&
      Math.abs(Date.now() - newest.requested_at) >= STRAY_AFTER_MS &&
      !sessionUnits().some((unit) => cursorOf(unit)?.known?.named.includes(newest.id));
    const earlier = checked(logCursor, cursors.get(LOG_UNIT)) ?? { faults: '', stray: null };
    const problems = problemsOf(logPath, log);
    const cursor = {
      faults: problems.map(({ message }) => message).join(),
      stray: isStray ? newest.id : null,
    };
    if (cursor.faults === earlier.faults && cursor.stray === earlier.stray) return;
    const strays = strayRequests(isStray ? newest : undefined, layout.store, workspaceOf(layout));
    const sessions = cursor.stray === earlier.stray ? [] : [strays];
    yield { unit: LOG_UNIT, cursor, sessions, problems, clearProblems: true };
  }

  async *replay({ cursors, progress, kept }: ReadContext, earlier: Earlier): AsyncGenerator<Batch> {
    const layout = layoutOf(this.#store);
    const approvals = APPROVAL_LOG.empty();
    for (const [index, [unit, cursor]] of [...earlier.cursors].entries()) {
      // It says which request has been shown without a session, and so which to take back.
      if (unit === LOG_UNIT && !cursors.has(unit))
        yield { unit, cursor: { faults: '', stray: checked(logCursor, cursor)?.stray ?? null } };
      const before = cursors.has(unit) ? null : checked(sessionIdentity, cursor)?.known;
      const history = before && kept(before.ref);
      if (!history) continue;
      const { updates, known } = replaySession(layout, { unit, approvals, kept }, history, before);
      for (const update of updates) yield* inBatches(update, { unit });
      yield {
        unit,
        cursor: { stamp: 'kept', threadStamp: '', threadVersion: '', known } satisfies SessionCursor,
      };
      progress(index + 1, earlier.cursors.size);
    }
  }

  *#readRevisions(layout: Layout, earlierFault: unknown): Generator<Batch> {
    const path = sessionsFile(layout, DATABASE)?.path;
    const problems: Problem[] = [];
    try {
      if (path === undefined) {
        this.close();
        this.#revisions = new Map();
      } else {
        this.#database ??= { path, connection: new ForeignDatabase(path) };
        for (const revisions of this.#database.connection.readIfChanged((db) => [revisionsOf(db)])) {
          this.#revisions = revisions;
        }
      }
    } catch (error) {
      this.close();
      this.#revisions = null;
      problems.push(problemFrom(path ?? this.#store, error));
    }
    const fault = problems[0]?.message ?? null;
    if (fault === earlierFault) return;
    yield { unit: DATABASE_UNIT, cursor: fault, problems, clearProblems: true };
  }

  async #followThread(unit: string, path: string | undefined): Promise<FollowedLog<Thread>> {
    const thread = await followSafely(THREAD_LOG, path, this.#threads.get(unit));
    if (thread.position.offset > 0) this.#threads.set(unit, thread);
    else this.#threads.delete(unit);
    return thread;
  }

  #rowOf(unit: string): Row | null {
    if (!this.#database || !this.#revisions?.has(unit)) return null;
    const { path, connection } = this.#database;
    return { path, read: () => connection.read((db) => assembleSession(db, unit)) };
  }

  async *#readUnit(
    layout: Layout,
    unit: string,
    earlier: SessionCursor | undefined,
    { approvals, kept }: Pick<UnitContent, 'approvals' | 'kept'>,
  ): AsyncGenerator<Batch> {
    const files = filesOf(layout, unit);
    const row = this.#rowOf(unit);
    const isGone = !files.main && !files.sidecar && !files.thread && !row;
    if (isGone && (!earlier || !this.#revisions)) return;
    const stampOf = (known: KnownSession | null | undefined): string =>
      [files.main?.stamp, files.sidecar?.stamp, this.#revisions?.get(unit)]
        .concat(known?.named.filter((id) => openRequest(approvals, id)))
        .join(' ')
        .trimEnd();
    const isSameStamp = earlier?.stamp === stampOf(earlier?.known);
    const threadStamp = files.thread?.stamp ?? '';
    if (isSameStamp && earlier.threadStamp === threadStamp) return;
    const thread = await this.#followThread(unit, files.thread?.path);
    const threadVersion = [thread.state.version, thread.state.lastAt, thread.faults.length].join();
    if (isSameStamp && earlier.threadVersion === threadVersion) return;

    const { documents, problems } = documentsOf(layout, files, row);
    // The database's own fault has been reported, and the session is read once that is over.
    if (!this.#revisions && documents.at(-1)?.kind === 'locator') return;
    const isUnreadable = problems.some(({ path }) => path !== files.sidecar?.path);
    const readThreadLog = (): Uint8Array => readWholeFile(files.thread?.path ?? '');
    const content = { unit, documents, thread: thread.state, readThreadLog, approvals, kept };
    const result = isUnreadable ? null : sessionUpdate(layout, content, earlier?.known ?? null);
    const known = result?.known ?? earlier?.known ?? null;
    const allProblems = [...problems, ...problemsOf(files.thread?.path, thread)];
    const stamp = allProblems.some(({ code }) => isTemporary(code)) ? 'to be read again' : stampOf(known);
    const last = {
      unit,
      cursor: { stamp, threadStamp, threadVersion, known } satisfies SessionCursor,
      problems: allProblems,
      clearProblems: true,
    };
    if (!result) {
      const isMissing = known && problems.length === 0 && !isUnreadable;
      return yield { ...last, sessions: isMissing ? [{ ref: known.ref, missing: true, requests: [] }] : [] };
    }
    yield* inBatches(result.update, last);
  }

  close(): void {
    this.#database?.connection.close();
    this.#database = null;
  }
}
