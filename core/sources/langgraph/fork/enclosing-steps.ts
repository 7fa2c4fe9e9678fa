// A fork from inside a subgraph leaves each graph around it in the middle of the step that runs it. On resuming,
// LangGraph starts that task again, and the subgraph takes up its newest checkpoint.
import { levelsOf, type NamespaceLevel } from '../decode/nesting.ts';
import { isFinished, outcomesOf, type Interrupt, type TaskOutcome } from '../decode/outcomes.ts';
import { INTERRUPT, isQuestionOrAnswer, RETURN, type CheckpointRow, type WriteRow } from '../decode/rows.ts';
import type { Snapshot } from '../decode/snapshots.ts';

export interface ForkStart {
  /** The checkpoints that the fork goes on from, with the writes that each keeps. */
  writes: Map<string, WriteRow[]>;
  /** The checkpoints of their subgraphs that it keeps. */
  inner: string[];
  /** Some work in them starts again. */
  restarts: boolean;
}

function interruptsIn(writes: WriteRow[]): Interrupt[] {
  return outcomesOf(writes).flatMap(({ interrupts }) => interrupts);
}

/** What one enclosing step keeps of the tasks beside the one that runs the subgraph. */
function workBeside(
  { row, tasks }: Snapshot,
  depth: number,
  host: NamespaceLevel | undefined,
  inside: CheckpointRow[],
): { outputs: WriteRow[]; inner: CheckpointRow[]; restarts: boolean } {
  const levelOf = ({ namespace }: CheckpointRow): NamespaceLevel | undefined => levelsOf(namespace)[depth];
  const byTask = Map.groupBy(inside, (each) => levelOf(each)?.taskId);
  const isDone = (outcome: TaskOutcome): boolean =>
    outcome.taskId !== host?.taskId &&
    isFinished(outcome) &&
    // A function's `task` may have been called after the subgraph, with its result.
    !outcome.outputs.some(({ channel }) => channel === RETURN) &&
    !row.writes.some((write) => write.taskId === outcome.taskId && isQuestionOrAnswer(write)) &&
    !byTask.get(outcome.taskId)?.some(({ writes }) => writes.some(isQuestionOrAnswer));
  // Of a namespace that names no task, it is not known whose work it is.
  const done = byTask.has(undefined) ? [] : outcomesOf(row.writes).filter(isDone);
  const before = (byTask.get(host?.taskId) ?? []).filter(
    (each) => (levelOf(each)?.count ?? 0) < (host?.count ?? 0),
  );
  return {
    outputs: done.flatMap(({ outputs }) => outputs),
    inner: [...before, ...done.flatMap(({ taskId }) => byTask.get(taskId) ?? [])],
    restarts: done.length < tasks.length - 1,
  };
}

/** Adds the enclosing steps to `own`, the writes that the fork's own step and its paused subgraphs keep. */
export function withEnclosingSteps(
  outer: Snapshot[],
  levels: NamespaceLevel[],
  own: ForkStart['writes'],
  inside: (id: string) => CheckpointRow[],
): ForkStart {
  const asked = new Set(interruptsIn([...own.values()].flat()).map(({ id }) => id));
  const around = outer.map((step, depth) => {
    const interrupts = interruptsIn(step.row.writes);
    const others = new Set(interrupts.flatMap(({ id, row }) => (asked.has(id) ? [] : row)));
    const copies = interrupts.flatMap(({ row }) => (others.has(row) ? [] : row));
    return { step, copies, ...workBeside(step, depth, levels[depth], inside(step.id)) };
  });
  // A question waits only if every level has its copy. Otherwise the fork asks it when it runs.
  const waits = around.every(({ copies }) => copies.length > 0);
  const writes = new Map(own);
  for (const { step, copies, outputs } of around) {
    const kept = new Set([...copies, ...outputs]);
    writes.set(
      step.id,
      step.row.writes.filter((write) => kept.has(write)),
    );
  }
  if (!waits)
    for (const [id, kept] of writes)
      writes.set(
        id,
        kept.filter(({ channel }) => channel !== INTERRUPT),
      );
  return {
    writes,
    inner: around.flatMap(({ inner }) => inner.map(({ id }) => id)),
    restarts: around.some(({ restarts }) => restarts),
  };
}
