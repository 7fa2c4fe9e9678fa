import { hash } from 'node:crypto';
import { dirname } from 'node:path';
import type { IHasher } from 'hash-wasm';
import { z } from 'zod';
import type { Batch, SessionUpdate } from '#core/library/contract/updates.ts';
import { plural } from '#shared/format.ts';
import { asObject, sameJson, type Json } from '#shared/json.ts';
import { isUrl } from '#shared/url.ts';
import type { ReadContext } from '../../source.ts';
import { Outline } from '../decode/outline.ts';
import { refOf } from '../decode/ref.ts';
import { isSettled, type CheckpointEntry, type Thread } from '../decode/rows.ts';
import type { Snapshots, ThreadView } from '../decode/snapshots.ts';
import { factsAtHead } from './head-facts.ts';
import { stepOf, type DecodedStep } from './step.ts';
import { provisionalTitle, titleIn } from './titles.ts';
import { unpruned } from './unpruned.ts';

const BATCH_BYTES = 8_000_000;
const BATCH_STEPS = 250;
const PROBLEMS_KEPT = 20;

const threadCursor = z.object({
  /** The id of its first root checkpoint, or null until it has one. It stays when that checkpoint is pruned. */
  scope: z.string().nullable(),
  head: z.string(),
  /** The store's summary of the thread once all of it has been read, and empty before. Null if it was deleted. */
  fingerprint: z.string().nullable(),
  /** A digest of each checkpoint as it was read, separated by spaces. */
  marks: z.string(),
  titled: z.boolean(),
  problems: z.array(z.object({ checkpoint: z.string(), message: z.string() })),
});
export type ThreadCursor = z.infer<typeof threadCursor>;

export const UNREAD: Omit<ThreadCursor, 'scope'> = {
  head: '',
  fingerprint: '',
  marks: '',
  titled: false,
  problems: [],
};

export function readCursor(cursor: Json | undefined): ThreadCursor | null {
  return threadCursor.safeParse(cursor).data ?? null;
}

/** The fingerprint that a thread had when all of it was read. It is asked of every thread, so no schema is run. */
export function fingerprintIn(cursor: Json | undefined): Json | undefined {
  return asObject(cursor).fingerprint;
}

export interface ThreadPass {
  store: string;
  thread: Thread;
  fingerprint: string;
  cursor: ThreadCursor | null;
  snapshots: Snapshots;
  xxh3: IHasher;
  /** For a store that may have been pruned since it was last read. */
  kept?: ReadContext['kept'];
  progress(share: number): void;
}

function deletedThread(store: string, threadId: string, cursor: ThreadCursor): Batch {
  const { scope } = cursor;
  return {
    unit: threadId,
    cursor: { ...cursor, fingerprint: null, marks: '', problems: [] },
    sessions:
      scope === null
        ? []
        : [{ ref: refOf(store, threadId, scope), missing: true, requests: [], notices: [] }],
    clearProblems: true,
  };
}

export function* deletedThreads(
  store: string,
  cursors: ReadonlyMap<string, Json>,
  present: { has(threadId: string): boolean },
): Generator<Batch> {
  for (const [threadId, stored] of cursors) {
    const cursor = present.has(threadId) || fingerprintIn(stored) === null ? null : readCursor(stored);
    if (cursor) yield deletedThread(store, threadId, cursor);
  }
}

/** A step reads differently once it has a child, which takes over its unapplied writes. */
function digestOf(entry: CheckpointEntry, outline: Outline): string {
  return hash('sha1', `${entry.stamp} ${outline.childrenOf(entry.id).length > 0}`, 'base64url').slice(0, 8);
}

/** What changed, and the children of what changed, since a step is read against its parent's writes. */
function staleEntries(marks: Map<CheckpointEntry, string>, cursor: ThreadCursor): CheckpointEntry[] {
  const read = new Set(cursor.marks.split(' '));
  const changed = new Set([...marks].flatMap(([{ id }, mark]) => (read.has(mark) ? [] : [id])));
  return [...marks.keys()].filter(({ id, parent }) => changed.has(id) || changed.has(parent ?? ''));
}

/** Yields what is new in a thread. Each batch's cursor covers exactly the steps yielded so far. */
export function* threadBatches(pass: ThreadPass): Generator<Batch> {
  const { store, thread, snapshots, fingerprint } = pass;
  const outline = new Outline(thread.entries);
  const first = thread.entries.find(({ namespace }) => namespace === '');
  const head = outline.tips.get('');
  let cursor = pass.cursor;

  // A thread that starts afresh under an old name is another run.
  const goesOn = thread.keepsOnlyHead ? cursor?.fingerprint !== null : Boolean(first?.parent);
  const isAnother = cursor !== null && first?.id !== cursor.scope && !goesOn && !outline.get(cursor.head);
  if (cursor?.scope != null && isAnother) {
    if (cursor.fingerprint !== null) yield deletedThread(store, thread.id, cursor);
    cursor = null;
  }
  const scope = cursor?.scope ?? first?.id ?? null;
  cursor = { ...UNREAD, ...cursor, scope };
  const reported = (messages: string[]): Pick<Batch, 'problems' | 'clearProblems'> => ({
    problems: [...thread.skipped, ...messages].map((message) => ({
      path: store,
      message: `Thread "${thread.id}": ${message}`,
    })),
    clearProblems: true,
  });
  if (!first || !head || scope === null) {
    // A subgraph can be saved before its root graph is.
    const stranded = thread.entries.filter(({ id }) => isSettled(id)).length;
    const messages =
      stranded > 0
        ? [`Skipped ${plural(stranded, 'checkpoint')} of subgraphs, since the root graph has none.`]
        : [];
    const next = { ...cursor, fingerprint: `${fingerprint} ${stranded}` };
    if (!sameJson(pass.cursor, next)) yield { unit: thread.id, cursor: next, ...reported(messages) };
    return;
  }

  const marks = new Map(thread.entries.map((entry) => [entry, digestOf(entry, outline)]));
  const stale = new Set(staleEntries(marks, cursor));
  if (stale.size === 0 && cursor.fingerprint === fingerprint) return;
  for (const { id } of stale) snapshots.forget(id);
  const staleIds = new Set([...stale].map(({ id }) => id));
  const problems = cursor.problems.filter(
    ({ checkpoint }) => outline.get(checkpoint) && !staleIds.has(checkpoint),
  );
  const history = cursor.marks === '' ? null : pass.kept?.(refOf(store, thread.id, scope));
  const whole = history && unpruned(thread, head.id, history);
  if (whole) snapshots.rows = whole;
  const view: ThreadView = {
    scope,
    outline: whole ? new Outline(whole.entries) : outline,
    snapshots,
    xxh3: pass.xxh3,
  };

  let titled = cursor.titled;
  const opening = titled || first.id !== scope ? null : snapshots.get(scope);
  let facts: Omit<SessionUpdate, 'ref'> = {
    cwd: isUrl(store) ? null : dirname(store),
    missing: false,
    // A pruned thread keeps the title that its first input gave it.
    ...(opening && { title: provisionalTitle(opening) ?? thread.id }),
  };
  let steps: DecodedStep[] = [];
  let bytes = 0;
  const takeBatch = (covered: string): Batch => {
    const session = {
      ref: refOf(store, thread.id, scope),
      ...facts,
      checkpoints: steps.map((step) => step.checkpoint),
      usage: steps.flatMap((step) => step.usage),
    };
    [facts, steps, bytes] = [{}, [], 0];
    const read = [...marks].flatMap(([entry, mark]) => (stale.has(entry) ? [] : [mark]));
    return {
      unit: thread.id,
      cursor: {
        scope,
        head: head.id,
        fingerprint: covered,
        marks: read.join(' '),
        titled,
        problems: [...problems],
      },
      sessions: [session],
      ...reported([
        ...problems.map(({ message }) => message),
        ...(problems.length < PROBLEMS_KEPT
          ? []
          : ['Any further row that cannot be read is named on its step.']),
      ]),
    };
  };

  for (const entry of stale) {
    if (bytes >= BATCH_BYTES || steps.length >= BATCH_STEPS) {
      pass.progress(1 - stale.size / staleIds.size);
      yield takeBatch('');
    }
    stale.delete(entry);
    const snapshot = snapshots.get(entry.id);
    if (!snapshot) {
      if (problems.length < PROBLEMS_KEPT)
        problems.push({
          checkpoint: entry.id,
          message: `Skipped checkpoint ${entry.id}, whose key is not text.`,
        });
      continue;
    }
    const step = stepOf(snapshot, view);
    steps.push(step);
    bytes += [snapshot.row, ...snapshot.row.writes].reduce((sum, row) => sum + row.bytes.length, 0);
    problems.push(
      ...step.problems
        .slice(0, PROBLEMS_KEPT - problems.length)
        .map((message) => ({ checkpoint: entry.id, message })),
    );
    if (entry.id === scope) facts.startedAt = snapshot.at;
    const title = titled || entry.namespace !== '' ? null : titleIn(snapshot);
    if (title !== null) [facts.title, titled] = [title, true];
  }

  const headSnapshot = snapshots.get(head.id);
  // Only a question that the store still has can be answered.
  if (headSnapshot) facts = { ...facts, ...factsAtHead(thread, headSnapshot, { ...view, outline }) };
  yield takeBatch(fingerprint);
}
