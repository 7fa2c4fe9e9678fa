import type { History, KeptCheckpoint } from '#core/library/contract/history.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Slots } from '../../slots.ts';
import { endsInOurAnswer } from '../answers/answer-list.ts';
import { decisionsIn, readPayload } from '../answers/payloads.ts';
import { withCallIds } from '../answers/requests.ts';
import { openCalls, type ToolCall } from '../decode/messages.ts';
import { enclosingIds, levelsOf } from '../decode/nesting.ts';
import { finishedMessages, isFinished, outcomesOf, type TaskOutcome } from '../decode/outcomes.ts';
import { keptRows } from '../decode/records.ts';
import {
  INTERRUPT,
  isQuestionOrAnswer,
  NO_TASK,
  RESUME,
  RETURN,
  type CheckpointRow,
  type Rows,
  type WriteRow,
} from '../decode/rows.ts';
import { metadataOf, Snapshots, type Snapshot } from '../decode/snapshots.ts';
import { Draft } from '../edit/draft.ts';
import { withEnclosingSteps, type ForkStart } from './enclosing-steps.ts';
import { UNKNOWN_HOST } from './obstacles.ts';
import { outdatedQuestions } from './outdated-questions.ts';

export const SUBGRAPH_RESTARTS =
  'The subgraph in this step starts again from its beginning, and runs its tools again as it reaches them.';

/** What a new thread needs to continue from a checkpoint. Ids stay as they are: task ids derive from them. */
export interface ForkContent {
  snapshot: Snapshot | null;
  /** Where the graph and its paused subgraphs go on from. */
  starts: Snapshot[];
  /** The first root checkpoint. */
  first: string;
  /** The turn was over at this step, so the fork takes new input. */
  hasFinished: boolean;
  count: number;
  rows(): Iterable<CheckpointRow>;
  slots(): Slots;
  toolsThatRunAgain: string[];
  warnings: string[];
  /** Whether it has a question in it, as it has been edited so far. */
  asksAtOnce(): boolean;
}

/** The ids of the subgraph checkpoints that ran from each checkpoint, at any depth. */
export function subgraphsByRoot(history: History, rows: Rows): Map<string | undefined, string[]> {
  const inside = new Map<string | undefined, string[]>();
  for (const { nativeId, namespace } of history.checkpoints()) {
    const row = namespace === '' ? null : rows.load(nativeId);
    for (const outer of row ? enclosingIds(nativeId, namespace, metadataOf(row)) : [])
      if (!inside.get(outer)?.push(nativeId)) inside.set(outer, [nativeId]);
  }
  return inside;
}

/** A past step keeps its outputs, from which delta channels are rebuilt, and loses its answers. */
function pastWrites(writes: WriteRow[], hostTasks: Set<string | undefined>): WriteRow[] {
  return writes.flatMap((write) => {
    if (write.channel !== RESUME) return [write];
    // An empty list is left to show that this task asked, where its interrupt may have been overwritten: by an
    // old saver, or by the question of its subgraph.
    const isOnlyTrace = (write.idx >= 0 && write.taskId !== NO_TASK) || hostTasks.has(write.taskId);
    return isOnlyTrace ? [{ ...write, type: 'json', bytes: Buffer.from('[]') }] : [];
  });
}

/** Whether the task's stored interrupt is the question that it would ask on starting again. */
function showsFirstQuestion(outcome: TaskOutcome): boolean {
  const answeredLast = isFinished(outcome) || outcome.error !== null || endsInOurAnswer(outcome.resume);
  return outcome.answers.length <= (answeredLast ? 1 : 0);
}

/** The step that continues keeps its questions and, if it was paused, the work that needed no answer. */
function writesToStartWith(writes: WriteRow[], isPaused: boolean): WriteRow[] {
  const outcomes = outcomesOf(writes);
  // A caller's copy of a question goes with it, or the caller would seem to be the one that asks.
  const later = new Set(
    outcomes.flatMap((outcome) =>
      showsFirstQuestion(outcome) ? [] : outcome.interrupts.map(({ id }) => id),
    ),
  );
  // What was asked once a `task` had returned with its answer may not be asked after another answer.
  const followsAnswer = outcomes.some(
    ({ resume, outputs }) => resume && outputs.some(({ channel }) => channel === RETURN),
  );
  const kept = outcomes.flatMap((outcome) => {
    const asked = outcome.interrupts.length > 0 || outcome.resume !== undefined;
    if (!asked) return isPaused && outcome.error === null ? outcome.outputs : [];
    return outcome.interrupts.filter(({ id }) => !followsAnswer && !later.has(id)).map(({ row }) => row);
  });
  return writes.filter((write) => kept.includes(write));
}

/** The open calls that no gate asked about, here or in the steps that the parent took before running them. */
function ungatedCalls(
  start: Snapshot,
  kept: WriteRow[],
  snapshots: Snapshots,
  all: KeptCheckpoint[],
): ToolCall[] {
  if (start.tasks.length === 0 || start.input !== undefined) return [];
  const open = openCalls([...start.messages, ...finishedMessages(outcomesOf(kept), start.channel)]);
  const gated = new Set<string | undefined>();
  for (let step: Snapshot | null = start; step;) {
    const { id, namespace, messages, row }: Snapshot = step;
    if (!openCalls(messages).some((call) => open.some((waiting) => waiting.id === call.id))) break;
    for (const { interrupts, answers } of outcomesOf(row.writes)) {
      for (const call of withCallIds(
        interrupts.flatMap((interrupt) => readPayload(interrupt).calls),
        open,
      ))
        gated.add(call.callId);
      // Where an old saver overwrote the interrupt, only the number of decisions is left.
      if (interrupts.length === 0 && answers.flatMap(decisionsIn).length >= open.length) return [];
    }
    step = snapshots.get(all.find((child) => child.parent === id && child.namespace === namespace)?.nativeId);
  }
  return open.filter((call) => !gated.has(call.id));
}

/** Whether a question was answered between the start of the turn and the end of this path. */
function answeredInTurn(path: string[], subgraphs: Map<string | undefined, string[]>, rows: Rows): boolean {
  for (const id of path.toReversed()) {
    const [row, ...inner] = [id, ...(subgraphs.get(id) ?? [])].flatMap((each) => rows.load(each) ?? []);
    if (!row || metadataOf(row).source === 'input') return false;
    if ([row, ...inner].some(({ writes }) => writes.some(isQuestionOrAnswer))) return true;
  }
  return false;
}

/** Where the fork goes on: its own step, and the subgraphs that are paused in it. */
function ownStartOf(id: string, inner: CheckpointRow[], isPaused: boolean, rows: Rows): ForkStart {
  const tips = new Set(new Map(inner.map((row) => [row.namespace, row.id])).values());
  // A subgraph that is past one of its gates holds that answer in its state.
  const restarts =
    inner.length > 0 &&
    (!isPaused || inner.some((row) => !tips.has(row.id) && row.writes.some(isQuestionOrAnswer)));
  if (restarts) return { writes: new Map([[id, []]]), inner: [], restarts };
  const writes = new Map(
    [id, ...tips].map((each) => [each, writesToStartWith(rows.load(each)?.writes ?? [], isPaused)]),
  );
  return { writes, inner: inner.map((row) => row.id), restarts };
}

export function forkContent(history: History, { nativeId, namespace }: KeptCheckpoint): ForkContent {
  const rows = keptRows(history);
  const snapshots = new Snapshots(rows);
  const all = history.checkpoints();
  const subgraphs = subgraphsByRoot(history, rows);
  const inside = (id: string): CheckpointRow[] =>
    (subgraphs.get(id) ?? []).flatMap((each) => rows.load(each) ?? []);
  const snapshot = snapshots.get(nativeId);
  const outer = enclosingIds(nativeId, namespace, snapshot?.metadata ?? {}).flatMap(
    (id) => snapshots.get(id) ?? [],
  );
  const levels = levelsOf(namespace);
  if (outer.length !== levels.length) throw new StepbackError('unsupported', UNKNOWN_HOST);

  // Each graph goes on from the newest checkpoint of its namespace, so each gets its ancestors and no more.
  const paths = [...outer, { id: nativeId, namespace }].map((end) =>
    history.pathTo(end.id).flatMap((step) => (step.namespace === end.namespace ? step.nativeId : [])),
  );
  const earlier = paths.flatMap((path) => path.slice(0, -1));
  const isPaused = !all.some((step) => step.parent === nativeId && step.namespace === namespace);
  const own = ownStartOf(nativeId, inside(nativeId), isPaused, rows);
  const around = withEnclosingSteps(outer, levels, own.writes, inside);
  const starting = around.writes;
  const past = earlier.flatMap((id) => [id, ...(subgraphs.get(id) ?? [])]);
  const ids = [...new Set([...past, ...around.inner, ...starting.keys(), ...own.inner])].sort();

  const calls = [...starting].flatMap(([id, kept]) => {
    const start = snapshots.get(id);
    const ungated = start ? ungatedCalls(start, kept, snapshots, all) : [];
    // A lone call around the fork's step is the one that it continues.
    return own.writes.has(id) || ungated.length > 1 ? ungated : [];
  });
  const warnings: string[] = [];
  if (own.restarts) warnings.push(SUBGRAPH_RESTARTS);
  if (outer.length > 0)
    warnings.push(
      'Any code that comes before the subgraph in its node runs again, as it does after an interrupt.',
    );
  if (around.restarts)
    warnings.push(
      'What ran beside this subgraph starts again from its beginning, unless it had finished without a question.',
    );
  const hasFinished = outer.length === 0 && snapshot?.tasks.length === 0;
  const startsTurn = outer.length === 0 && snapshot?.input !== undefined;
  if (
    !hasFinished &&
    !startsTurn &&
    paths.some((path) => answeredInTurn(path.slice(0, -1), subgraphs, rows))
  ) {
    warnings.push(
      'A question was answered earlier in this turn. What your graph kept of that answer is in the state, and it will not ask again.',
    );
  }
  const hostTasks = new Set(all.map((step) => levelsOf(step.namespace).at(-1)?.taskId));
  const starts = [...starting.keys()].flatMap((id) => snapshots.get(id) ?? []);
  const startingWrites = (id: string): WriteRow[] | undefined => {
    const writes = starting.get(id);
    const outdated = writes && outdatedQuestions(writes, starts, draft);
    return writes?.filter((write) => !outdated?.has(write));
  };
  const load = (id: string): CheckpointRow | null => {
    const row = rows.load(id);
    return row && { ...row, writes: startingWrites(id) ?? pastWrites(row.writes, hostTasks) };
  };
  const draft: Draft = new Draft(
    { load },
    ids,
    [...own.writes.keys()],
    outer.map(({ id }) => id),
  );
  return {
    snapshot,
    starts,
    first: paths[0]?.[0] ?? nativeId,
    hasFinished,
    count: ids.length,
    *rows() {
      for (const id of ids) {
        const row = draft.load(id);
        if (row) yield row;
      }
    },
    slots: () => draft.slots(),
    toolsThatRunAgain: [...new Set(calls.map(({ name }) => name))],
    warnings,
    asksAtOnce: () =>
      starts.some(({ id }) => startingWrites(id)?.some(({ channel }) => channel === INTERRUPT)),
  };
}
