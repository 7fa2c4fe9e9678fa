// Which steps have snapshots on both sides, and which have not.
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';
import { snapshotsBySteps, type StepSnapshots } from '#core/features/snapshots/steps.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { stepOutlines, type Place } from '#core/library/read/files.ts';
import type { ToolMark } from '#shared/model/checkpoint.ts';
import { isInScope, type Scope } from './scope.ts';
import type { SnapshotPair } from './tree-changes.ts';

export interface SnapshotStep extends StepSnapshots, Place {
  isPrompt: boolean;
  /** Its tools have run, and there are no two snapshots to show what they did. */
  isUnseen: boolean;
}

/** From one snapshot to the next. */
export interface Interval extends SnapshotPair {
  by: StepSnapshots['by'];
  /** Of the step that ends it. */
  position: number;
  /** It spans a missed snapshot, so it is not that one step's. */
  isBridge: boolean;
}

export interface Coverage {
  intervals: Interval[];
  /** The positions of the steps whose tools' work no interval has. */
  gaps: Set<number>;
  /** How many steps lack a snapshot, bridged or not. */
  unseen: number;
  last: Snapshot | null;
  complete: boolean;
}

function spanOf(before: Snapshot | null, after: Snapshot | null): SnapshotPair | null {
  return before && after && before.gitDir === after.gitDir ? { before, after } : null;
}

/** Each is at the index of its position. There are none in a session without snapshots. */
export function readSnapshotSteps(library: Library, session: SessionRow): SnapshotStep[] {
  return library.read(() => {
    const steps = snapshotsBySteps(library, session);
    const outlines = steps.length > 0 ? stepOutlines(library, session) : [];
    return steps.map((step) => {
      const { branch = 0, kind, tools = '[]' } = outlines[step.position] ?? {};
      // The last step's calls may still be waiting, or running.
      const hasRun = ({ outcome }: ToolMark): boolean =>
        outcome === null ? step !== steps.at(-1) : outcome !== 'denied';
      const isUnseen = !spanOf(step.before, step.after) && (JSON.parse(tools) as ToolMark[]).some(hasRun);
      return { ...step, branch, isPrompt: kind === 'prompt', isUnseen };
    });
  });
}

export function intervalOf({ before, after, by, position }: SnapshotStep): Interval | null {
  const span = spanOf(before, after);
  return span && { ...span, by, position, isBridge: false };
}

/** A missed snapshot is bridged by the ones on either side, if both are among these steps and in one turn. */
export function coverageOf(all: SnapshotStep[], scope: Scope): Coverage {
  const steps = all.slice(scope.first, scope.last + 1).filter((step) => isInScope(scope, step));
  const [intervals, gaps]: [Interval[], Set<number>] = [[], new Set()];
  let open: { before: Snapshot; positions: number[] } | null = null;
  for (const step of steps) {
    const { before, after, position, isUnseen } = step;
    if (step.isPrompt) open = null;
    if (isUnseen && before) open = { before, positions: [] };
    if (isUnseen) gaps.add(position);
    open?.positions.push(position);
    const bridge = open && open.before.root === after?.root && spanOf(open.before, after);
    if (bridge) for (const each of open?.positions ?? []) gaps.delete(each);
    const interval = bridge
      ? { ...bridge, by: 'agent' as const, position, isBridge: true }
      : intervalOf(step);
    if (interval) intervals.push(interval);
    if (after) open = null;
  }
  const unseen = steps.filter(({ isUnseen }) => isUnseen).length;
  const last = steps.findLast(({ after }) => after)?.after ?? null;
  const complete = all.length > 0 && unseen === 0 && (last !== null || steps.length === 0);
  return { intervals, gaps, unseen, last, complete };
}
