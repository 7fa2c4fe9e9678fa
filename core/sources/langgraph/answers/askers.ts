// An interrupt is copied to each task that it passes through on its way out, and the copies are saved in no
// fixed order. An answer on any but the task that raised it would go to that task's own next question.
import type { IHasher } from 'hash-wasm';
import { asString } from '#shared/json.ts';
import type { Interrupt, TaskOutcome } from '../decode/outcomes.ts';
import { START, type CheckpointEntry } from '../decode/rows.ts';
import type { Snapshot } from '../decode/snapshots.ts';
import { taskNames } from '../decode/tasks.ts';

export interface InterruptCopy {
  entry: CheckpointEntry;
  outcome: TaskOutcome;
  interrupt: Interrupt;
}

const HASHED_ID = /^[\da-f]{32}$/;
const NODE_PATH = /^~__pregel_pull, (.+)$/;
/** JS saves a task before its caller, but its saves can fall out of order when more than this many tasks end together. */
const TASKS_SAVED_IN_ORDER = 5;

/** An interrupt's id is a hash of where it was raised and, in newer releases, of how many answers came before. */
export function raisedIn(
  node: string,
  { entry, outcome, interrupt }: Omit<InterruptCopy, 'entry'> & { entry: { namespace: string } },
  xxh3: IHasher,
): boolean {
  const place = `${entry.namespace && `${entry.namespace}|`}${node}:${outcome.taskId}`;
  return [place, ...outcome.answers.map((_answer, index) => `${place}|${index + 1}`)].some(
    (text) => xxh3.init().update(text).digest('hex') === interrupt.id,
  );
}

/** A task's path holds its caller's. It is empty where the saver keeps none. */
function pathOf({ interrupt }: InterruptCopy): string {
  return asString(interrupt.row.extra.task_path) ?? '';
}

function calls(caller: InterruptCopy, called: InterruptCopy): boolean {
  return pathOf(caller) !== '' && pathOf(called).startsWith(`~__pregel_push, ${pathOf(caller)}, `);
}

/** A caller that has since thrown still has its copy from an earlier run. */
function areInOrder(copies: InterruptCopy[], { language }: Snapshot): boolean {
  return (
    language === 'javascript' &&
    copies.every(({ entry }) => !entry.unordered) &&
    copies.every(({ entry, outcome }) => entry.taskIds.size <= TASKS_SAVED_IN_ORDER && outcome.error === null)
  );
}

/**
 * The copies on one checkpoint whose task may have raised the interrupt: none if its own is not saved yet, and
 * several if the store does not say. No row names a `task`, and an `entrypoint` only by its path or an earlier turn.
 */
export function possibleAskers(copies: InterruptCopy[], snapshot: Snapshot, xxh3: IHasher): InterruptCopy[] {
  const entrypoints = snapshot.startedNodes.map((node) => ({ node, trigger: START }));
  const nodes = taskNames({ ...snapshot, tasks: [...snapshot.tasks, ...entrypoints] }, xxh3);
  const possible = copies.filter((copy) => {
    const { interrupt, outcome } = copy;
    if (interrupt.place !== undefined) return interrupt.place.endsWith(`:${outcome.taskId}`);
    const node = nodes.get(outcome.taskId) ?? NODE_PATH.exec(pathOf(copy))?.[1];
    return node === undefined || !HASHED_ID.test(interrupt.id) || raisedIn(node, copy, xxh3);
  });
  const innermost = possible.filter((copy) => !possible.some((other) => calls(copy, other)));
  if (!areInOrder(innermost, snapshot)) return innermost;
  return innermost
    .sort((left, right) => left.interrupt.row.sequence - right.interrupt.row.sequence)
    .slice(0, 1);
}
