import { isFinished, outcomesOf } from '../decode/outcomes.ts';
import type { Outline } from '../decode/outline.ts';
import { NO_TASK, RESUME, type CheckpointEntry, type Thread, type WriteRow } from '../decode/rows.ts';
import type { ThreadView } from '../decode/snapshots.ts';
import { endsInOurAnswer } from './answer-list.ts';
import { possibleAskers, type InterruptCopy } from './askers.ts';

/** An interrupt that the thread stands at, on the task that raised it. */
export interface Question extends InterruptCopy {
  /**
   * `saved`: our answer waits for the program. `taken`: the program has answered, or has thrown on an answer.
   * `unplaced`: it is open, but the store does not say which of several tasks raised it.
   */
  state: 'open' | 'saved' | 'taken' | 'unplaced';
  /** The other tasks that hold a copy of it. */
  relays: InterruptCopy[];
}

export type QuestionView = Omit<ThreadView, 'scope'>;

/** The root graph's head, and the checkpoints of the subgraphs that run from it. */
function currentEntries(thread: Thread, outline: Outline): CheckpointEntry[] {
  const head = outline.tips.get('');
  return head ? thread.entries.filter(({ id }) => id >= head.id) : [];
}

/** What the program passed in `Command({ resume })`: for any interrupt, or for this one by its id. */
function isCallersAnswer({ channel, taskId }: WriteRow, interruptId: string): boolean {
  return channel === RESUME && (taskId === NO_TASK || taskId === interruptId);
}

function stateOf({ outcome, interrupt }: InterruptCopy, writes: WriteRow[]): Question['state'] {
  if (outcome.error !== null && outcome.resume) return 'taken';
  if (endsInOurAnswer(outcome.resume)) return 'saved';
  const answered = writes.some(
    (write) => isCallersAnswer(write, interrupt.id) && write.sequence > interrupt.row.sequence,
  );
  return answered ? 'taken' : 'open';
}

/** Old savers overwrite an answered interrupt, which leaves only its copy on the graph around it. */
function wasOverwrittenInside(
  { outcome, interrupt }: InterruptCopy,
  thread: Thread,
  outline: Outline,
): boolean {
  if (interrupt.row.idx < 0) return false;
  const inside = outline.inTask(outcome.taskId).filter(({ id }) => outline.asked(id));
  return inside.some(({ id }) => thread.writes(id).some(({ sequence }) => sequence > interrupt.row.sequence));
}

export function questionsOf(thread: Thread, { outline, snapshots, xxh3 }: QuestionView): Question[] {
  const entries = currentEntries(thread, outline).filter(({ asked }) => asked);
  const writes = new Map(entries.map((entry) => [entry, thread.writes(entry.id)]));
  const asked: InterruptCopy[] = [...writes].flatMap(([entry, rows]) =>
    outcomesOf(rows).flatMap((outcome) =>
      outcome.interrupts.map((interrupt) => ({ entry, outcome, interrupt })),
    ),
  );
  const allWrites = [...writes.values()].flat();

  return [...Map.groupBy(asked, ({ interrupt }) => interrupt.id).values()].flatMap((copies) => {
    const reachesRoot = copies.some(({ entry, outcome }) => entry.namespace === '' && !isFinished(outcome));
    const { entry: innermost } = copies.reduce((best, copy) => (copy.entry.id > best.entry.id ? copy : best));
    if (!reachesRoot || outline.tips.get(innermost.namespace) !== innermost) return [];
    const snapshot = snapshots.get(innermost.id);
    const inner = copies.filter(({ entry }) => entry === innermost);
    const askers = snapshot ? possibleAskers(inner, snapshot, xxh3) : [];
    const [origin] = askers;
    const isOver = (asker: InterruptCopy): boolean =>
      isFinished(asker.outcome) || wasOverwrittenInside(asker, thread, outline);
    if (!origin || askers.some(isOver)) return [];
    const states = askers.map((asker) => stateOf(asker, allWrites));
    const state = states.find((each) => each !== 'open') ?? (askers.length > 1 ? 'unplaced' : 'open');
    return [{ ...origin, state, relays: copies.filter((copy) => !askers.includes(copy)) }];
  });
}
