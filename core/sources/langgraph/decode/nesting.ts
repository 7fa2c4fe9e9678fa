// A subgraph runs inside one task of the graph around it, and its namespace names that task.
import type { IHasher } from 'hash-wasm';
import { asArray, asObject, asString, type JsonObject } from '#shared/json.ts';
import { openCalls, type ToolCall } from './messages.ts';
import type { Snapshot, Snapshots } from './snapshots.ts';
import { tasksById, type Task } from './tasks.ts';

/** The checkpoints around a subgraph's, outermost first. `parents` names one for each level, and ids are times. */
export function enclosingIds(id: string, namespace: string, metadata: JsonObject): string[] {
  return Object.entries(asObject(metadata.parents))
    .flatMap(([level, parent]) =>
      level !== namespace && typeof parent === 'string' && parent < id ? parent : [],
    )
    .sort();
}

/** One level of a namespace. */
export interface NamespaceLevel {
  node: string;
  /** Absent for a subgraph with `checkpointer=True`, which has one namespace for all its runs. */
  taskId: string | undefined;
  /** How many subgraphs the task ran before this one. */
  count: number;
}

export function levelsOf(namespace: string): NamespaceLevel[] {
  return [...namespace.matchAll(/([^:|]+)(?::([^|]+))?(?:\|(\d+)(?=\||$))?/g)].map(
    ([, node = '', taskId, count = 0]) => ({ node, taskId, count: Number(count) }),
  );
}

/** The task that runs a subgraph, and the checkpoint that it runs from. */
export interface HostTask {
  snapshot: Snapshot;
  taskId: string;
  task: Task;
  /** The subgraph's. */
  namespace: string;
}

/** Null where the store does not say, as for a function's `task` or `entrypoint`. */
function hostOf(inner: Snapshot, snapshots: Snapshots, xxh3: IHasher): HostTask | null {
  const { id, namespace, metadata } = inner;
  const snapshot = snapshots.get(enclosingIds(id, namespace, metadata).at(-1));
  if (!snapshot) return null;
  const levels = levelsOf(namespace);
  const level = levels.at(-1);
  const [found, another] = [...tasksById(snapshot, xxh3)].filter(([taskId, { node }]) =>
    level?.taskId === undefined ? node === level?.node : taskId === level.taskId,
  );
  if (!found || another || levelsOf(snapshot.namespace).length !== levels.length - 1) return null;
  return { snapshot, taskId: found[0], task: found[1], namespace };
}

/** Outermost first: none for the root graph, and null if any is not known. */
export function hostsOf(inner: Snapshot, snapshots: Snapshots, xxh3: IHasher): HostTask[] | null {
  if (inner.namespace === '') return [];
  const host = hostOf(inner, snapshots, xxh3);
  const outer = host && hostsOf(host.snapshot, snapshots, xxh3);
  return outer && [...outer, host];
}

/** The one tool call that a task runs, if it has just one. */
function callRunBy({ snapshot, task }: HostTask): ToolCall | undefined {
  const open = openCalls(snapshot.messages);
  const { lg_tool_call: inJs, tool_call: inPython } = asObject(task.sent);
  const sent = asArray(task.sent).length > 0 ? asArray(task.sent) : [inJs ?? inPython];
  const named = open.filter(({ id }) => sent.some((call) => asObject(call).id === id));
  const [call, another] = named.length === 0 && task.node === 'tools' ? open : named;
  return another ? undefined : call;
}

/** A subgraph's path in words. One that a tool runs is a subagent, which has a better name than its node. */
export function subgraphName(inner: Snapshot, hosts: HostTask[] | null): string | null {
  const names = levelsOf(inner.namespace).map(({ node }, index) => {
    const host = hosts?.[index];
    const call = host && callRunBy(host);
    if (!call && node !== 'tools') return node;
    const agent = asString((hosts?.[index + 1]?.snapshot ?? inner).metadata.lc_agent_name);
    // An agent without a name of its own inherits its caller's metadata.
    const own = agent === host?.snapshot.metadata.lc_agent_name ? undefined : agent;
    return asString(asObject(call?.args).subagent_type) ?? own ?? call?.name ?? node;
  });
  return names.join(' › ') || null;
}
