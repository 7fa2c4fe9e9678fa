// What one step did in its graph.
import type { CheckpointRow } from '#core/library/history-schema.ts';
import { failedNodes } from '#shared/failed-nodes.ts';
import type { GraphStep, Route } from '#shared/model/graph.ts';

export type StepColumns = Pick<CheckpointRow, 'node' | 'next' | 'graph'>;

export interface Nesting {
  /** The subgraphs around a step, the outermost first. */
  within: string[];
  /** The last of them is a subagent. It is drawn inside the node that called it, and is no task of its own. */
  inSubagent: boolean;
}

export interface Move {
  within: string[];
  /** These three are as in `GraphStep`. `routes` is null where the step does not say. */
  ran: string[];
  routes: Route[] | null;
  finished: string[];
  next: string[];
  endsSubagent: boolean;
}

/** A namespace is `node:task`, with a bar between levels. A bare number counts the calls of one task. */
export function nestingOf({ namespace, subgraph }: Pick<CheckpointRow, 'namespace' | 'subgraph'>): Nesting {
  const names = subgraph?.replaceAll(':', ' ').split(' › ') ?? [];
  const levels = namespace
    .split('|')
    .filter((level) => !/^\d*$/.test(level))
    .map((level) => level.replace(/:.*/s, ''))
    .map((node, depth) => [...new Set([node, names[depth] ?? node])]);
  return { within: levels.flat(), inSubagent: levels.at(-1)?.length === 2 };
}

export function nodeId(within: string[], name: string): string {
  return [...within, name].join(':');
}

const nextOf = ({ next }: StepColumns): string[] => JSON.parse(next) as string[];
const graphStepOf = ({ graph }: StepColumns): GraphStep | null =>
  JSON.parse(graph ?? 'null') as GraphStep | null;

/** `parent` is the step before it in the same run of the same graph. */
export function moveOf(
  { within, inSubagent }: Nesting,
  step: StepColumns,
  parent: StepColumns | undefined,
): Move {
  const [told, next, planned] = [graphStepOf(step), nextOf(step), parent ? nextOf(parent) : []];
  const move = { within, next, finished: told?.finished ?? [], endsSubagent: false };
  if (step.node === null) return { ...move, ran: [], routes: [] };
  // A format that does not say what runs next runs one node after another.
  if (!told && planned.length + next.length === 0)
    return { ...move, ran: [step.node], routes: parent?.node ? [[parent.node, step.node]] : [] };
  return {
    ...move,
    ran: told?.ran ?? (planned.length > 0 ? planned : [step.node]),
    routes: told?.routes ?? null,
    endsSubagent: inSubagent && next.length === 0,
  };
}

/** The nodes that wait or have failed at a step that does. */
export function stoppedAt(step: CheckpointRow, state: 'waiting' | 'failed'): string[] {
  const next = nextOf(step);
  const named =
    state === 'failed' ? failedNodes({ error: step.error, next }) : (graphStepOf(step)?.waiting ?? []);
  if (named.length > 0) return named;
  const [only, another] = new Set(next.length > 0 ? next : [step.node]);
  return only && another === undefined ? [only] : [];
}
