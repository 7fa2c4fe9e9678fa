import type { CheckpointUpdate } from '#core/library/contract/updates.ts';
import { raisedIn } from '../answers/askers.ts';
import { callsGiven } from '../answers/race.ts';
import { openCalls } from '../decode/messages.ts';
import { levelsOf, type HostTask } from '../decode/nesting.ts';
import { outcomeOf } from '../decode/outcomes.ts';
import type { Outline } from '../decode/outline.ts';
import type { Snapshot, Snapshots, ThreadView } from '../decode/snapshots.ts';

type Obstacle = NonNullable<CheckpointUpdate['forkObstacle']>;

export const UNKNOWN_HOST =
  'The store does not show which task runs this subgraph, as when an entrypoint or a task calls it, so a fork might not come back to this step.';

function hasNewResult({ messages }: Snapshot, earlier: Snapshot | null): boolean {
  const before = new Set(earlier?.messages.map(({ key }) => key));
  return messages.some(({ key, role }) => role === 'tool' && !before.has(key));
}

/**
 * The checkpoint whose answer this one would act on without asking again, if there is one. A gate's decision
 * lives on in the state, as the tool calls that it let through or the node that it chose. `asksItself` is false for a fork
 * that starts part of the way through the step.
 */
function gateBehind(
  snapshot: Snapshot,
  snapshots: Snapshots,
  outline: Outline,
  asksItself = outline.asked(snapshot.id),
): string | null {
  const { parent, metadata, tasks } = snapshot;
  if (tasks.length === 0 || metadata.source === 'input') return null;
  if (metadata.source !== 'loop') {
    if (asksItself) return null;
    // A copy or an edit runs no node, so it stands where its parent does.
    const original = snapshots.get(parent);
    const inherited = original && gateBehind(original, snapshots, outline);
    if (inherited) return inherited;
  }

  const open = new Set(openCalls(snapshot.messages).map((call) => call.id));
  let gate: string | null = null;
  for (
    let earlier = snapshots.get(parent);
    earlier && open.size > 0;
    earlier = snapshots.get(earlier.parent)
  ) {
    if (earlier.metadata.source === 'input' || !openCalls(earlier.messages).some((call) => open.has(call.id)))
      break;
    if (outline.asked(earlier.id)) gate = earlier.id;
  }
  if (gate !== null || parent === null || asksItself || !outline.asked(parent)) return gate;

  // No call waits. Unless the gate ran its tool itself, the next node may be what it guarded.
  return hasNewResult(snapshot, snapshots.get(parent)) ? null : parent;
}

/**
 * The last gate in this run of a subgraph, unless a tool has had its result since. What such a gate guards may
 * be in the graph around it, however many steps away.
 */
function gateInSubgraph(
  snapshot: Snapshot,
  since: string,
  snapshots: Snapshots,
  outline: Outline,
): string | null {
  const gate = outline.lastAskedBefore(snapshot.id);
  return gate === null || gate < since || hasNewResult(snapshot, snapshots.get(gate)) ? null : gate;
}

/** Whether the task asked before it ran its subgraph. It also holds a copy of each question from inside. */
function askedItself({ snapshot, taskId, task }: HostTask, { xxh3 }: ThreadView): boolean {
  const outcome = outcomeOf(taskId, snapshot.row.writes);
  const raised = outcome.interrupts.some((interrupt) =>
    raisedIn(task.node, { entry: snapshot, outcome, interrupt }, xxh3),
  );
  return raised || outcome.resume !== undefined;
}

/** Why a fork inside this task is unsafe: LangGraph would resume another subgraph, or reuse the parent's approval. */
function hostObstacle(host: HostTask, inner: Snapshot, view: ThreadView): Obstacle | null {
  const { snapshots, outline } = view;
  const { snapshot, task, taskId, namespace } = host;
  if (callsGiven(task, snapshot.messages) > 1)
    return {
      reason: `The node ${task.node} has several tool calls at once, and LangGraph could hand this subgraph to another of them.`,
    };
  const count = levelsOf(namespace).at(-1)?.count ?? 0;
  const earlier = outline
    .inTask(taskId)
    .filter((entry) => (levelsOf(entry.namespace).at(-1)?.count ?? 0) < count);
  const asked = askedItself(host, view) || earlier.some(({ id }) => outline.asked(id));
  const gate = gateBehind(snapshot, snapshots, outline, false) ?? (asked ? snapshot.id : null);
  if (gate !== null)
    return {
      reason:
        'This subgraph runs on an approval, which a fork from inside it would act on without asking again.',
      instead: gate,
    };
  const overlaps = [...new Set(earlier.map((entry) => outline.tips.get(entry.namespace)?.id ?? ''))].some(
    (tip) => tip > inner.id || snapshots.get(tip)?.tasks.length !== 0,
  );
  if (!overlaps) return null;
  return {
    reason: `The node ${task.node} began this subgraph before another had finished, and LangGraph tells them apart only by their order.`,
  };
}

/** A subgraph with `checkpointer=True` that has run before takes a resumed step for the end of that run. */
function rememberingObstacle({ id, namespace, tasks }: Snapshot, { outline }: ThreadView): Obstacle | null {
  const path = levelsOf(namespace)
    .map(({ node }) => `${node}|`)
    .join('');
  const task = tasks.find(({ node }) => (outline.firsts.get(path + node)?.id ?? id) < id);
  if (!task) return null;
  const tip = outline.tips.get(path + task.node)?.id ?? id;
  return {
    reason: `The subgraph ${task.node} remembers its earlier runs, and in a fork from here LangGraph would skip this one.`,
    ...(tip > id && outline.childrenOf(id).length === 0 && { instead: tip }),
  };
}

export function forkObstacleOf(
  snapshot: Snapshot,
  hosts: HostTask[] | null,
  view: ThreadView,
): Obstacle | null {
  const { snapshots, outline } = view;
  if (snapshot.unreadable !== null)
    return { reason: `This checkpoint cannot be read: ${snapshot.unreadable}.` };
  if (hosts === null) return { reason: UNKNOWN_HOST };
  let instead: string | null = null;
  for (const [index, host] of hosts.entries()) {
    const inner = hosts[index + 1]?.snapshot ?? snapshot;
    const obstacle = hostObstacle(host, inner, view);
    if (obstacle) return obstacle;
    const asksAgain = inner === snapshot && outline.asked(inner.id);
    if (!asksAgain) instead ??= gateInSubgraph(inner, host.snapshot.id, snapshots, outline);
  }
  instead ??= gateBehind(snapshot, snapshots, outline);
  if (instead === null) return rememberingObstacle(snapshot, view);
  return {
    reason: 'This step comes straight after an approval, which a fork would act on without asking again.',
    instead,
  };
}
