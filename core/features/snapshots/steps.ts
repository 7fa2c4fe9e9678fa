// Ties a session's snapshots to its steps.
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findSession, type SessionStep } from '#core/library/read/lookup.ts';
import { placeAttempts, type Attempt } from './placing.ts';
import { readRows, type Snapshot } from './snapshot.ts';

export interface StepSnapshots {
  checkpointId: string;
  nativeId: string;
  position: number;
  /** What the step before it left. For a session's first snapshot, that snapshot itself. */
  before: Snapshot | null;
  after: Snapshot | null;
  /** Whose the changes between the two are. Where no tool ran, as between turns, they are the user's. */
  by: 'agent' | 'user';
  /** A fork has it, and its snapshots, from the session that it was forked from. */
  inherited: boolean;
  /** Why its own snapshot was missed, where one was tried. */
  problem: string | null;
}

/** By the name of their moment, oldest first. */
function attemptsOf(library: Library, sessionId: string): Map<string, Attempt[]> {
  const attempts = new Map<string, Attempt[]>();
  for (const { row, snapshot } of readRows(library, 'sessionId', sessionId)) {
    const attempt = { id: row.id, snapshot, problem: row.problem };
    for (const name of JSON.parse(row.moments) as string[])
      attempts.set(name, [...(attempts.get(name) ?? []), attempt]);
  }
  return attempts;
}

function inheritance(library: Library, session: SessionRow, seen: string[]): Map<string, StepSnapshots> {
  const parent = session.relation === 'fork' ? findSession(library, session.parentId) : undefined;
  if (!parent || seen.includes(parent.id)) return new Map();
  return new Map(stepsOf(library, parent, [...seen, parent.id]).map((step) => [step.nativeId, step]));
}

function stepsOf(library: Library, session: SessionRow, seen: string[]): StepSnapshots[] {
  const attempts = session.imported ? new Map<string, Attempt[]>() : attemptsOf(library, session.id);
  const inherited = session.imported ? new Map<string, StepSnapshots>() : inheritance(library, session, seen);
  if (attempts.size + inherited.size === 0) return [];

  const steps = new Map<string | null, StepSnapshots>();
  /** The steps up to which nothing has happened that could have had a snapshot. */
  const untouched = new Set<string | null>([null]);
  for (const { row, ranTools, opensTurn, attempt } of placeAttempts(library, session, attempts)) {
    const own = { checkpointId: row.id, nativeId: row.nativeId, position: row.position };
    const original = attempt ? undefined : inherited.get(row.nativeId);
    const isStill = !attempt && !ranTools && !opensTurn;
    const last = steps.get(row.parent)?.after ?? null;
    const after = isStill ? last : (attempt?.snapshot ?? null);
    const isFirst = untouched.has(row.parent);
    if (isFirst && isStill) untouched.add(row.nativeId);
    const by = ranTools || row.kind === 'state' ? 'agent' : 'user';
    // What a tool did cannot be told from two different folders.
    const hasMoved = ranTools && after !== null && last?.root !== after.root;
    const before = isFirst && !ranTools ? after : hasMoved ? null : last;
    steps.set(
      row.nativeId,
      original
        ? { ...original, ...own, inherited: true }
        : { ...own, before, after, by, inherited: false, problem: attempt?.problem ?? null },
    );
  }
  return [...steps.values()];
}

/** Every step in timeline order, or none if the session has no snapshots. A missing one is null. */
export function snapshotsBySteps(library: Library, session: SessionRow): StepSnapshots[] {
  return stepsOf(library, session, [session.id]);
}

export function snapshotsOfStep(library: Library, { session, checkpoint }: SessionStep): StepSnapshots {
  const { id, nativeId, position } = checkpoint;
  const none = { before: null, after: null, by: 'agent', inherited: false, problem: null } as const;
  const found = snapshotsBySteps(library, session).find(({ checkpointId }) => checkpointId === id);
  return found ?? { checkpointId: id, nativeId, position, ...none };
}
