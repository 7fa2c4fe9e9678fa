import type { IHasher } from 'hash-wasm';
import { v5 as uuidV5, validate as isUuid } from 'uuid';
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { remembered } from './remembered.ts';
import { SENDS, START } from './rows.ts';
import type { Language } from './values.ts';

/** A node that a checkpoint runs next. */
export interface Task {
  node: string;
  /** The channel that starts it or, for a `Send`, its index. */
  trigger: string | number;
  /** What a `Send` gives it in place of the graph's state. */
  sent?: Json;
  /** A server names it. For a saver's rows it is worked out. */
  id?: string;
}

/** The part of a checkpoint from which the ids of its tasks follow. */
export interface Schedule {
  id: string;
  namespace: string;
  language: Language;
  step: number;
  tasks: Task[];
  /** Every channel that has ever been written. */
  versions: JsonObject;
}

const BRANCH = 'branch:to:';
const JOIN = /^join:(.+):([^:]+)$/;

export function isRoutingChannel(channel: string): boolean {
  return channel === START || channel === SENDS || /^(branch|join|start):/.test(channel);
}

function triggeredNode(channel: string, value: Json): string | undefined {
  if (channel === START) return START;
  if (channel.startsWith(BRANCH)) return channel.slice(BRANCH.length);
  const [, sources, node] = JOIN.exec(channel) ?? [];
  // A deferred node's join is stored as `[arrived, finished]`.
  const arrived = asArray(value).flat();
  return sources?.split('+').every((source) => arrived.includes(source)) ? node : undefined;
}

export function tasksOf(channels: JsonObject): Task[] {
  const stored = asArray(channels[SENDS]);
  // Older JS versions store `[seen, sends]`.
  const sends = Array.isArray(stored[1]) ? stored[1] : stored;
  const pushed = sends.map(asObject).map(({ node, args, task_id }, trigger) => ({
    id: asString(task_id),
    node: asString(node) ?? 'unknown',
    trigger,
    sent: args,
  }));
  const pulled = new Map<string, Task>();
  for (const [trigger, value] of Object.entries(channels)) {
    const node = triggeredNode(trigger, value);
    const id = trigger === START ? undefined : asString(asObject(value).task_id);
    if (node !== undefined && !pulled.has(node)) pulled.set(node, { node, trigger, id });
  }
  return [...pushed, ...pulled.values()];
}

/** Python hashes all of a node's triggers, the idle ones too. */
function pythonTriggers({ node, trigger }: Task, versions: JsonObject): string {
  if (typeof trigger === 'number' || trigger === START) return String(trigger);
  const joins = Object.keys(versions).filter((channel) => JOIN.exec(channel)?.[2] === node);
  return [BRANCH + node, ...joins].sort().join('');
}

/** Writes name their task only by its id, so this works out each task's id as the library does. */
export const tasksById = remembered((schedule: Schedule, xxh3: IHasher): ReadonlyMap<string, Task> => {
  const { id, namespace, language, step, tasks, versions } = schedule;
  if (!isUuid(id)) return new Map();
  const idOf = (task: Task): string => {
    const { node, trigger } = task;
    const isSend = typeof trigger === 'number';
    const parts = [
      namespace ? `${namespace}|${node}` : node,
      String(step + 1),
      node,
      isSend ? '__pregel_push' : '__pregel_pull',
    ];
    if (language === 'javascript')
      return uuidV5(JSON.stringify([...parts, isSend ? String(trigger) : [trigger]]), id);
    return xxh3
      .init()
      .update(Buffer.from(id.replaceAll('-', ''), 'hex'))
      .update(parts.join('') + pythonTriggers(task, versions))
      .digest('hex')
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  };
  return new Map(tasks.map((task) => [task.id ?? idOf(task), task]));
});

export function taskNames(schedule: Schedule, xxh3: IHasher): Map<string, string> {
  return new Map([...tasksById(schedule, xxh3)].map(([id, { node }]) => [id, node]));
}
