// Which node led to which. Only the tasks' writes say so: a checkpoint holds just what they add up to.
import type { IHasher } from 'hash-wasm';
import { asObject, asString, sameJson } from '#shared/json.ts';
import { GRAPH_END, type GraphStep, type Route } from '#shared/model/graph.ts';
import { isFinished, outcomesOf, type TaskOutcome } from '../decode/outcomes.ts';
import { SENDS, type WriteRow } from '../decode/rows.ts';
import type { Snapshot } from '../decode/snapshots.ts';
import { taskNames } from '../decode/tasks.ts';
import { decodeValue } from '../decode/values.ts';

const TRIGGER = /^(?:branch:to|join:.+):([^:]+)$/s;

function namedOutcomes(snapshot: Snapshot, xxh3: IHasher): (TaskOutcome & { node: string })[] {
  const names = taskNames(snapshot, xxh3);
  return outcomesOf(snapshot.row.writes).flatMap((outcome) => {
    const node = names.get(outcome.taskId);
    return node === undefined ? [] : { ...outcome, node };
  });
}

/** Undefined for a write that leads nowhere. Null for one that did not make this step, but a sibling of it. */
function targetOf(write: WriteRow, snapshot: Snapshot, parent: Snapshot): string | null | undefined {
  const { channel } = write;
  if (channel !== SENDS) {
    const target = TRIGGER.exec(channel)?.[1];
    return target && sameJson(snapshot.versions[channel], parent.versions[channel]) ? null : target;
  }
  const sent = new Set(
    snapshot.tasks.flatMap(({ node, trigger }) => (typeof trigger === 'number' ? node : [])),
  );
  // A `Send` may carry the whole state, so it is decoded only where there is a choice.
  const [only] = sent;
  const target = sent.size > 1 ? asString(asObject(decodeValue(write).value).node) : only;
  return target !== undefined && sent.has(target) ? target : null;
}

function producedBy(snapshot: Snapshot, parent: Snapshot, xxh3: IHasher): Pick<GraphStep, 'ran' | 'routes'> {
  const finished = namedOutcomes(parent, xxh3).filter(isFinished);
  if (finished.length === 0) return {};
  const ran = finished.map(({ node }) => node).sort();
  const routes: Route[] = [];
  for (const { node, outputs } of finished) {
    const targets = outputs
      .map((write) => targetOf(write, snapshot, parent))
      .filter((to) => to !== undefined);
    if (targets.includes(null)) return { ran };
    routes.push(...(targets.length > 0 ? targets : [GRAPH_END]).map((target): Route => [node, target ?? '']));
  }
  // A deferred node was led to in an earlier step.
  const deferred = parent.tasks.map(({ node }) => node).filter((node) => !ran.includes(node));
  const reached = new Set([...routes.map(([, target]) => target), ...deferred]);
  return snapshot.tasks.every(({ node }) => reached.has(node)) ? { ran, routes: routes.sort() } : { ran };
}

export function graphStepOf(snapshot: Snapshot, parent: Snapshot | null, xxh3: IHasher): GraphStep {
  const isProduced = snapshot.metadata.source === 'loop' && parent?.step === snapshot.step - 1;
  const outcomes = namedOutcomes(snapshot, xxh3);
  const nodesOf = (some: typeof outcomes): string[] => some.map(({ node }) => node).sort();
  const finished = nodesOf(outcomes.filter(isFinished));
  const stopped = outcomes.filter((outcome) => !isFinished(outcome));
  return {
    ...(isProduced && producedBy(snapshot, parent, xxh3)),
    waiting: nodesOf(stopped.filter(({ interrupts, error }) => error === null && interrupts.length > 0)),
    ...(stopped.length > 0 && finished.length > 0 && { finished }),
  };
}
