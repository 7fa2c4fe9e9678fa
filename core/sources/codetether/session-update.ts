import { basename, dirname } from 'node:path';
import type { Part, SessionRef, SessionUpdate } from '#core/library/contract/updates.ts';
import type { ReadContext } from '../source.ts';
import type { Approvals } from './approvals/log.ts';
import { requestsOf } from './approvals/requests.ts';
import type { KnownSession } from './cursors.ts';
import { factsOf, usageOf, type Run } from './facts.ts';
import { exactPieces, SESSION_ID, type DocumentFile, type SessionValue } from './format.ts';
import { DATA_FOLDER, type Layout } from './layout.ts';
import type { StoredCheckpoint } from './run-checkpoint.ts';
import { loggedPrompt, stepsOf } from './steps.ts';
import type { Thread } from './thread.ts';
import { NOTHING_YIELDED, timelineChanges } from './timeline.ts';
import { clockOf, keptClockOf } from './times.ts';

/** The key of the part that holds the whole session file. */
export const SESSION_PART = 'session';
/** Stands in for it until codetether first saves the session, which a failed or waiting run never does. */
export const THREAD_PART = 'thread log';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A remote caller may name a session itself, so only a UUID is unique as it is. */
export function refOf({ id, created_at }: Pick<SessionValue, 'id' | 'created_at'>): SessionRef {
  return UUID.test(id) ? { nativeId: id } : { nativeId: id, scope: String(created_at) };
}

export function workspaceOf({ store }: Layout): string | null {
  return basename(store) === DATA_FOLDER ? dirname(store) : null;
}

export interface UnitContent {
  unit: string;
  documents: DocumentFile[];
  thread: Thread;
  readThreadLog(): Uint8Array;
  approvals: Approvals;
  kept: ReadContext['kept'];
  /** RunCheckpoints that only the library may still have. */
  former?: StoredCheckpoint[];
}

/** What changed in a unit's session since `earlier`, or null if the unit holds none now. */
export function sessionUpdate(
  layout: Layout,
  { unit, documents, thread, readThreadLog, approvals, kept, former = [] }: UnitContent,
  earlier: KnownSession | null,
): { update: SessionUpdate; known: KnownSession } | null {
  const file = documents.findLast((document) => document.kind === 'session');
  if (!file && earlier?.saved) return null;
  const session = file?.value;
  const pieces = file && exactPieces(file);
  const stored = documents.flatMap((document): StoredCheckpoint[] =>
    document.kind === 'run-checkpoint'
      ? [{ value: document.value, copy: 'file', bytes: document.bytes }]
      : [],
  );
  if (session?.metadata.run_checkpoint) {
    stored.push({
      value: session.metadata.run_checkpoint,
      copy: 'metadata',
      bytes: Buffer.from(pieces?.runCheckpoint ?? ''),
    });
  }
  const checkpoint = (stored.at(-1) ?? former.at(-1))?.value;

  let ref: SessionRef;
  if (session) ref = refOf(session);
  // Without its messages it must not take the place of the session, which another store may hold.
  else if (checkpoint) ref = { nativeId: checkpoint.session_id, scope: 'run checkpoint' };
  else if (thread.turns.length > 0 && SESSION_ID.test(unit)) ref = { nativeId: unit };
  else return null;

  const cwd = session?.metadata.directory ?? checkpoint?.workspace ?? workspaceOf(layout);
  const place = { cwd, data: layout.kind === 'data' ? layout.store : null };
  const isOnlyLogged = !session && !checkpoint;
  const steps = isOnlyLogged
    ? [loggedPrompt(thread.turns[0]?.prompt ?? '')]
    : stepsOf(session?.messages ?? [], pieces?.messages ?? []);
  const parts: Part[] = file ? [{ key: SESSION_PART, native: { type: 'json', bytes: file.bytes } }] : [];
  if (isOnlyLogged) parts.push({ key: THREAD_PART, native: { type: 'text', bytes: readThreadLog() } });
  const run: Run = { id: ref.nativeId, place, session, steps, checkpoint, thread };
  const isSame = earlier?.ref.nativeId === ref.nativeId && earlier.ref.scope === ref.scope;
  const history = thread.turns.length === 0 ? kept(ref) : null;
  const { checkpoints, head, yielded } = timelineChanges(
    steps,
    [...former, ...stored],
    history ? keptClockOf(history) : clockOf(thread),
    isSame ? earlier.yielded : NOTHING_YIELDED,
  );
  const { requests, named } = requestsOf(run, approvals);
  const update: SessionUpdate = {
    ref,
    ...factsOf(run),
    head,
    missing: false,
    parts,
    checkpoints,
    usage: session && usageOf(session),
    requests: layout.kind === 'data' ? requests : undefined,
  };
  return { update, known: { ref: { ...ref }, yielded, saved: file !== undefined, named } };
}
