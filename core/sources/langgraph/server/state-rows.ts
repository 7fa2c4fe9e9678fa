// The decoder reads a saver's rows, so each state is given to it as the rows that a saver would have.
import { hash } from 'node:crypto';
import {
  asArray,
  asObject,
  isJsonObject,
  parseJsonOrText,
  type Json,
  type JsonObject,
} from '#shared/json.ts';
import { asConversation, openCalls } from '../decode/messages.ts';
import {
  ERROR,
  INTERRUPT,
  RESUME,
  RETURN,
  SENDS,
  START,
  type CheckpointEntry,
  type CheckpointRow,
  type WriteRow,
} from '../decode/rows.ts';
import type { ServerTask, State } from './shapes.ts';

/** A state, with what only the thread's runs tell. */
export interface ServerStep extends State {
  /** The last answer of each task that asked, by the task's id. */
  answers: JsonObject;
}

export interface ServerEntry extends CheckpointEntry {
  /** A run made it, so every task of its parent had finished. */
  followsTasks: boolean;
}

export function entryOf({ id, namespace, parent, tasks, metadata, bytes, answers }: ServerStep): ServerEntry {
  return {
    id,
    namespace,
    parent,
    taskIds: new Set(tasks.map((task) => task.id)),
    asked: tasks.some(({ interrupts }) => interrupts.length > 0),
    stamp: `${hash('sha1', bytes)} ${JSON.stringify(answers)}`,
    followsTasks: metadata.source === 'loop',
  };
}

/** The state of an `entrypoint` is any value. */
export function channelsOf({ values }: State): JsonObject {
  return isJsonObject(values) ? values : values === null ? {} : { value: values };
}

/** The server does not say what a `Send` carries. With one for each open call, each is taken to have its own. */
function sendsOf(state: State, sent: ServerTask[]): Json[] {
  const calls = openCalls(asConversation(channelsOf(state).messages) ?? []);
  const isOneEach = sent.length === calls.length && sent.every(({ name }) => name === sent[0]?.name);
  return sent.map(({ id, name }, index) => ({
    node: name,
    task_id: id,
    ...(isOneEach && { args: { lg_tool_call: { ...calls[index] } } }),
  }));
}

function isSent({ path }: ServerTask): boolean {
  return asArray(path)[0] === '__pregel_push';
}

function triggersOf(state: State): JsonObject {
  const pulled = state.tasks
    .filter((task) => !isSent(task))
    .map(({ id, name, result }) =>
      name === START ? [START, result] : [`branch:to:${name}`, { task_id: id }],
    );
  return { ...Object.fromEntries(pulled), [SENDS]: sendsOf(state, state.tasks.filter(isSent)) };
}

function outputsOf({ result }: ServerTask): [string, Json][] {
  const written = Object.entries(isJsonObject(result) ? result : { [RETURN]: result }).flatMap(
    ([channel, value]) =>
      asArray(asObject(value).$writes ?? [value]).map((each): [string, Json] => [channel, each]),
  );
  return result !== null && written.length > 0 ? written : [['__no_writes__', null]];
}

function encode(value: Json): Buffer {
  return Buffer.from(JSON.stringify(value));
}

/** JS gives no result for a task that wrote nothing, so `isPast` says that all have finished. */
export function rowOf(step: ServerStep, isPast: boolean): CheckpointRow {
  const { id, namespace, parent, tasks, answers } = step;
  const writes: WriteRow[] = [];
  for (const task of tasks) {
    const write = (idx: number, channel: string, value: Json): number =>
      writes.push({
        taskId: task.id,
        idx,
        channel,
        type: 'json',
        bytes: encode(value),
        sequence: writes.length,
        extra: {},
      });
    if (task.interrupts.length > 0)
      write(
        -3,
        INTERRUPT,
        task.interrupts.map((interrupt) => ({ ...interrupt, id: interrupt.id ?? null })),
      );
    if (isPast || task.result !== null) {
      if (Object.hasOwn(answers, task.id)) write(-4, RESUME, [answers[task.id] ?? null]);
      for (const [idx, output] of outputsOf(task).entries()) write(idx, ...output);
    } else if (task.error !== null) write(-1, ERROR, errorOf(task));
  }
  const body = { ts: step.at, channel_values: { ...channelsOf(step), ...triggersOf(step) } };
  return {
    id,
    namespace,
    parent,
    type: 'json',
    bytes: encode(body),
    metadata: encode(step.metadata),
    writes,
    extra: {},
  };
}

/** JS sends an error's fields as JSON inside a string. */
export function errorOf({ error }: ServerTask): string {
  const { name, message } = asObject(typeof error === 'string' ? parseJsonOrText(error) : error);
  if (typeof message === 'string') return typeof name === 'string' ? `${name}: ${message}` : message;
  return typeof error === 'string' ? error : JSON.stringify(error);
}
