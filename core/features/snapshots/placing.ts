// Finds the snapshot that was taken for each step of a session.
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { readJsonRecords, readStepRows, type StepRow } from '#core/library/read/snapshot-steps.ts';
import { SNAPSHOT_HOOKS } from '#core/sources/snapshot-hooks.ts';
import type { ToolMark } from '#shared/model/checkpoint.ts';
import { momentName } from './moments.ts';
import type { Snapshot } from './snapshot.ts';

/** A snapshot, or a miss. Ids rise with time. */
export interface Attempt {
  id: number;
  snapshot: Snapshot | null;
  problem: string | null;
}

export interface Placed {
  row: StepRow;
  ranTools: boolean;
  turn: string | null;
  /** The user may have changed files since the step before it. */
  opensTurn: boolean;
  attempt: Attempt | undefined;
  /** One that was taken before any of its tools began. */
  opening: Attempt | undefined;
}

function inOrder(attempts: Attempt[]): Attempt[] {
  return attempts.toSorted((left, right) => left.id - right.id);
}

function ownAttempts(library: Library, session: SessionRow, attempts: Map<string, Attempt[]>): Placed[] {
  const hook = SNAPSHOT_HOOKS.get(session.source);
  const named = (name: string): Attempt[] => attempts.get(name) ?? [];
  const [placed, lastOfTurn] = [new Map<string | null, Placed>(), new Map<string | null, Placed>()];
  for (const row of readStepRows(library, session)) {
    const parent = placed.get(row.parent);
    const isPrompt = row.kind === 'prompt';
    const turn = isPrompt
      ? (hook?.turnOf({ nativeId: row.nativeId, records: readJsonRecords(library, row) }) ?? null)
      : (parent?.turn ?? null);
    const calls = (JSON.parse(row.tools) as ToolMark[]).map(({ callId, outcome }) => ({
      starts: named(momentName.callStart(callId)),
      ends: named(momentName.call(callId)),
      ran: outcome !== 'denied',
    }));
    const ran = calls.filter((call) => call.ran);
    const isOpen = ran.some(({ starts, ends }) => starts.length > ends.length);
    const ends = inOrder([...named(momentName.step(row.nativeId)), ...ran.flatMap((call) => call.ends)]);
    let attempt = isOpen ? undefined : ends.at(-1);
    // A turn may have several prompts, and each takes the next of its snapshots.
    if (isPrompt) attempt ??= named(momentName.prompt(turn)).shift();
    if (!parent && session.relation === 'subagent') attempt ??= named(momentName.prompt(null)).shift();
    const [opening] = inOrder(calls.flatMap(({ starts }) => starts));
    const opensTurn = isPrompt && (turn === null || turn !== parent?.turn);
    const step = { row, ranTools: ran.length > 0, turn, opensTurn, attempt, opening };
    placed.set(row.nativeId, step);
    if (row.kind === 'response') lastOfTurn.set(turn, step);
  }
  for (const [turn, step] of lastOfTurn) {
    if (turn === null || step.ranTools) continue;
    step.attempt ??= named(momentName.stop(turn)).at(-1);
    if (hook?.skipsSomeCalls) step.opening ??= step.attempt;
  }
  return [...placed.values()];
}

/**
 * A step may end without calling the hook, or while its command runs on. The files that it left are then those
 * that the next step began with.
 */
function closeOpenSteps(placed: Placed[], skipsSomeCalls: boolean): void {
  const following = new Map<string | null, { opening: Attempt | undefined; firstId: number }>();
  for (const step of placed.toReversed()) {
    const { opening, firstId = Infinity } = following.get(step.row.nativeId) ?? {};
    // It cannot have touched a file, or a call's start would have been reported.
    const isInert = !step.attempt && !step.opensTurn && (!step.ranTools || (skipsSomeCalls && !step.opening));
    const ownId = step.opening?.id ?? step.attempt?.id ?? Infinity;
    if (step.ranTools && (step.attempt?.id ?? Infinity) > firstId) step.attempt = opening;
    following.set(step.row.parent, {
      opening: step.opening ?? (isInert ? opening : undefined),
      firstId: Math.min(firstId, ownId),
    });
  }
}

export function placeAttempts(
  library: Library,
  session: SessionRow,
  attempts: Map<string, Attempt[]>,
): Placed[] {
  const placed = ownAttempts(library, session, attempts);
  closeOpenSteps(placed, SNAPSHOT_HOOKS.get(session.source)?.skipsSomeCalls ?? false);
  return placed;
}
