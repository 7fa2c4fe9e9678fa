import { endsInOurAnswer } from './answer-list.ts';
import { isFinished, outcomesOf, type Interrupt, type Outcome } from './outcomes.ts';
import type { Outline } from './outline.ts';
import { NO_TASK, RESUME, type Entry, type Thread, type WriteRow } from './rows.ts';

/** An interrupt that the thread stands at, on the task that raised it. */
export interface Question {
  entry: Entry;
  outcome: Outcome;
  interrupt: Interrupt;
  /** `saved`: our answer waits for the program. `taken`: the program has answered, or has thrown on an answer. */
  state: 'open' | 'saved' | 'taken';
}

type Asked = Omit<Question, 'state'>;

/** The root graph's head, and the checkpoints of the subgraphs that run from it. */
function currentEntries(thread: Thread, outline: Outline): Entry[] {
  const head = outline.tips.get('');
  return head ? thread.entries.filter(({ id }) => id >= head.id) : [];
}

/** What the program passed in `Command({ resume })`: for any interrupt, or for this one by its id. */
function isCallersAnswer({ channel, taskId }: WriteRow, interruptId: string): boolean {
  return channel === RESUME && (taskId === NO_TASK || taskId === interruptId);
}

function stateOf({ outcome, interrupt }: Asked, writes: WriteRow[]): Question['state'] {
  if (outcome.error !== null && outcome.resume) return 'taken';
  if (endsInOurAnswer(outcome.resume)) return 'saved';
  const answered = writes.some(
    (write) => isCallersAnswer(write, interrupt.id) && write.sequence > interrupt.row.sequence,
  );
  return answered ? 'taken' : 'open';
}

/** Old savers overwrite an answered interrupt, which leaves only its copy on the graph around it. */
function wasOverwrittenInside({ outcome, interrupt }: Asked, thread: Thread, outline: Outline): boolean {
  if (interrupt.row.idx < 0) return false;
  const inside = outline.inTask(outcome.taskId).filter(({ id }) => outline.asked(id));
  return inside.some(({ id }) => thread.writes(id).some(({ sequence }) => sequence > interrupt.row.sequence));
}

export function questionsOf(thread: Thread, outline: Outline): Question[] {
  const entries = currentEntries(thread, outline).filter(({ asked }) => asked);
  const writes = new Map(entries.map((entry) => [entry, thread.writes(entry.id)]));
  const asked: Asked[] = [...writes].flatMap(([entry, rows]) =>
    outcomesOf(rows).flatMap((outcome) =>
      outcome.interrupts.map((interrupt) => ({ entry, outcome, interrupt })),
    ),
  );
  const allWrites = [...writes.values()].flat();

  // An interrupt is copied to each task that it passes through. Only the innermost takes an answer.
  return [...Map.groupBy(asked, ({ interrupt }) => interrupt.id).values()].flatMap((copies) => {
    const reachesRoot = copies.some(({ entry, outcome }) => entry.namespace === '' && !isFinished(outcome));
    const origin = copies.reduce((best, copy) => (copy.entry.id > best.entry.id ? copy : best));
    const isCurrent =
      outline.tips.get(origin.entry.namespace) === origin.entry && !isFinished(origin.outcome);
    if (!reachesRoot || !isCurrent || wasOverwrittenInside(origin, thread, outline)) return [];
    return [{ ...origin, state: stateOf(origin, allWrites) }];
  });
}
