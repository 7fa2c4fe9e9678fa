import type { CheckpointUpdate, UsageUpdate } from '#core/library/contract/updates.ts';
import { asObject, type Json } from '#shared/json.ts';
import type { Field } from '#shared/model/field.ts';
import type { Item } from '#shared/model/item.ts';
import { conversationOf, isSubagent } from '../decode/injected.ts';
import type { Message } from '../decode/messages.ts';
import { enclosingIds, hostsOf, subgraphName } from '../decode/nesting.ts';
import { finishedMessages, isFinished, outcomesOf, type TaskOutcome } from '../decode/outcomes.ts';
import { recordParts } from '../decode/records.ts';
import { isQuestionOrAnswer, SENDS, timeOfId } from '../decode/rows.ts';
import { decodeMetadata, type Snapshot, type Snapshots, type ThreadView } from '../decode/snapshots.ts';
import { taskNames } from '../decode/tasks.ts';
import { decodeValue } from '../decode/values.ts';
import { forkObstacleOf } from '../fork/obstacles.ts';
import { usageUpdates } from '../usage/responses.ts';
import { graphStepOf } from './graph-step.ts';
import { itemsOf } from './items.ts';
import { answerEvents, event, headline, messageChanges, rejectedCalls, removalEvent } from './step-items.ts';
import { describeInput, titleIn } from './titles.ts';

export interface DecodedStep {
  checkpoint: CheckpointUpdate;
  usage: UsageUpdate[];
  /** A sentence for each row that cannot be read. */
  problems: string[];
}

const SOURCES = new Map<unknown, string>([
  ['input', 'input (a new turn)'],
  ['loop', 'loop (a step of the graph)'],
  ['update', 'update (updateState)'],
  ['fork', 'fork (a copy of an earlier checkpoint)'],
]);

function nearestReadable(snapshot: Snapshot | null, snapshots: Snapshots): Snapshot | null {
  while (snapshot && snapshot.unreadable !== null) snapshot = snapshots.get(snapshot.parent);
  return snapshot;
}

function producer({ metadata, step }: Snapshot, parent: Snapshot | null): string | null {
  // With `durability: "exit"`, many steps lie between two checkpoints.
  if (metadata.source !== 'loop' || parent?.step !== step - 1) return null;
  return [...new Set(parent.tasks.map(({ node }) => node))].join(', ') || null;
}

export function errorsOf(outcomes: TaskOutcome[], names: Map<string, string>): string[] {
  // When a task throws, asyncio cancels those beside it, and they are saved as errors too.
  const thrown = outcomes.filter(({ error }) => error !== null && !error.startsWith('CancelledError('));
  return (thrown.length > 0 ? thrown : outcomes).flatMap(({ taskId, error }) =>
    error === null ? [] : [names.has(taskId) ? `${names.get(taskId)}: ${error}` : error],
  );
}

function taskState(outcome: TaskOutcome | undefined): string {
  if (!outcome) return 'no result';
  if (outcome.error !== null) return 'failed';
  return isFinished(outcome) ? 'finished' : 'interrupted';
}

function fieldsOf(snapshot: Snapshot, outcomes: TaskOutcome[], names: Map<string, string>): Field[] {
  const { source = null, step: _step, parents: _parents, ...other } = snapshot.metadata;
  const byTask = new Map(outcomes.map((outcome) => [outcome.taskId, outcome]));
  const ran = outcomes.filter(
    (outcome) => isFinished(outcome) || outcome.interrupts.length > 0 || outcome.error !== null,
  );
  const tasks = [...new Set([...names.keys(), ...ran.map(({ taskId }) => taskId)])].map(
    (taskId) => `${names.get(taskId) ?? 'unnamed task'}: ${taskState(byTask.get(taskId))} (${taskId})`,
  );
  const group = 'LangGraph';
  const fields: Field[] = [
    { name: 'source', label: 'Written by', group, value: SOURCES.get(source) ?? source, format: 'text' },
    { name: 'tasks', label: 'Tasks from here', group, value: tasks, format: 'list' },
  ];
  if (Object.keys(other).length > 0)
    fields.push({ name: 'metadata', label: 'Metadata', group, value: other, format: 'json' });
  return fields;
}

function unreadableRows({ row, unreadable }: Snapshot): string[] {
  if (unreadable !== null) return [`Checkpoint ${row.id} cannot be read: ${unreadable}.`];
  const problems = row.writes.flatMap((write) => {
    const cause = write.channel === SENDS ? undefined : decodeValue(write).unreadable;
    return cause === undefined
      ? []
      : [`The write to "${write.channel}" on checkpoint ${row.id} cannot be read: ${cause}.`];
  });
  const metadata = decodeMetadata(row).unreadable;
  if (metadata && row.metadata.length > 0)
    problems.push(`The metadata of checkpoint ${row.id} cannot be read: ${metadata}.`);
  return problems;
}

/** What the library runs around the user's own nodes: taking in the input, and the hooks of middleware. */
const LIBRARY_NODE = /^__start__$|\.(before|after)_(agent|model)$/;

function isBookkeeping({ input, namespace, row }: Snapshot, node: string | null, items: Item[]): boolean {
  if (row.writes.some(isQuestionOrAnswer)) return false;
  // An input of messages is shown again by the next step. Any other input is shown only here, so it is not folded.
  const isLibraryWork =
    input !== undefined
      ? namespace !== '' || 'messages' in asObject(input)
      : node?.split(', ').every((name) => LIBRARY_NODE.test(name));
  return (
    isLibraryWork === true &&
    items.every((item) => item.carried || (item.kind === 'event' && item.name === 'Input'))
  );
}

function messageItems(messages: Message[], rejected: Set<Json | undefined>): Item[] {
  return messages.flatMap((message) => itemsOf(message, rejected.has(message.fields.tool_call_id)));
}

export function stepOf(snapshot: Snapshot, view: ThreadView): DecodedStep {
  const { outline, snapshots } = view;
  const { id, row, channel, unreadable } = snapshot;
  const parent = snapshots.get(snapshot.parent);
  const outer = snapshots.get(
    enclosingIds(id, snapshot.namespace, snapshot.metadata).findLast((each) => outline.get(each)),
  );
  const hosts = hostsOf(snapshot, snapshots, view.xxh3);
  const before = unreadable === null ? nearestReadable(parent, snapshots) : null;
  const conversation = conversationOf(snapshot);
  const { changed, removed, inPlace } = messageChanges(before ? conversationOf(before) : [], conversation);
  const names = taskNames(snapshot, view.xxh3);
  const outcomes = outcomesOf(row.writes);
  const producing = snapshot.metadata.source === 'loop' ? outcomesOf(parent?.row.writes ?? []) : [];
  const problems = unreadableRows(snapshot);

  const inherited = new Set(outer?.messages.map(({ key }) => key));
  const isPrompted = isSubagent(snapshot) && !before?.messages.length;
  const items: Item[] = [
    ...(snapshot.input === undefined || outer
      ? []
      : [
          event('Input', {
            text: describeInput(snapshot.input) ?? titleIn({ ...snapshot, messages: [] }) ?? undefined,
            data: snapshot.input,
          }),
        ]),
    ...answerEvents(producing),
    ...(removed > 0 ? [removalEvent(removed)] : []),
    ...messageItems(changed, rejectedCalls(producing, channel)).map((item) => {
      if (inherited.has(item.key ?? '')) return { ...item, carried: true };
      return isPrompted && item.kind === 'message' && item.role === 'user'
        ? { ...item, injected: true }
        : item;
    }),
    ...problems.map((text) => event('Unreadable', { level: 'warning', text })),
  ];
  const isPaused =
    outline.childrenOf(id).length === 0 &&
    outcomes.filter(isFinished).length < Math.max(names.size, outcomes.length);
  const finished = isPaused
    ? messageChanges(snapshot.messages, [...snapshot.messages, ...finishedMessages(outcomes, channel)])
        .changed
    : [];
  const held = new Set(finished.length > 0 ? snapshot.messages.map(({ key }) => key) : []);
  const early = messageItems(
    finished.filter(({ key }) => !held.has(key)),
    rejectedCalls(outcomes, channel),
  );

  const followsParent =
    unreadable !== null ||
    (inPlace && early.length === 0 && (before !== null || (row.parent === null && !outer)));
  const node = producer(snapshot, parent);
  const since = parent?.at ?? null;
  return {
    checkpoint: {
      nativeId: id,
      parent: snapshot.parent ?? outer?.id ?? null,
      order: timeOfId(id) ?? 0,
      step: snapshot.step,
      namespace: snapshot.namespace,
      at: snapshot.at,
      // Before a new turn or an edit, the time passed outside the graph.
      durationMs:
        snapshot.metadata.source === 'loop' && since !== null && snapshot.at !== null
          ? Math.max(0, snapshot.at - since)
          : null,
      origin: 'stored',
      node,
      subgraph: subgraphName(snapshot, hosts),
      bookkeeping: isBookkeeping(snapshot, node, [...items, ...early]),
      next: snapshot.tasks.map(({ node }) => node),
      graph: graphStepOf(snapshot, parent, view.xxh3),
      error: errorsOf(outcomes, names).join('\n') || null,
      ...headline(snapshot, before, items, removed),
      forkObstacle: forkObstacleOf(snapshot, hosts, view),
      body: {
        state: Object.keys(snapshot.state).length > 0 ? snapshot.state : null,
        fields: fieldsOf(snapshot, outcomes, names),
        context: followsParent ? undefined : conversation.map(({ key }) => key),
      },
      parts: [...recordParts(row), { key: 'items', order: 4, items: [...items, ...early] }],
      dropOtherParts: true,
    },
    usage: usageUpdates(
      snapshot,
      changed,
      [before, outer].filter((holder) => holder !== null),
      view,
    ),
    problems,
  };
}
