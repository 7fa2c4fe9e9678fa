import { z } from 'zod';
import type { CheckpointUpdate, SessionFacts } from '#core/library/contract/updates.ts';
import { asObject, asString, type Json } from '#shared/json.ts';
import type { Field } from '#shared/model/field.ts';
import type { Item } from '#shared/model/item.ts';
import type { FolderFormat, Run, DocumentStep } from '../kit/json-folder/format.ts';
import { digestOf, listMark, markList } from '../kit/json-folder/growth.ts';
import { firstPrompt, messageGrowth, titleFrom } from '../kit/json-folder/plain-messages.ts';
import { documentPart } from '../kit/json-folder/source.ts';
import {
  checkpointSchema,
  isGeneratedRunId,
  LINEAGE_KEY,
  refOf,
  toMicroseconds,
  type EnactCheckpoint,
} from './checkpoint.ts';

const summarySchema = z.object({
  at: z.number(),
  graph: z.string().nullable(),
  node: z.string().nullable(),
  agent: z.string().nullable(),
  prompt: z.string().nullable(),
  messages: listMark,
  /** A digest of each tool's name and result. */
  results: z.array(z.string()),
  forkedFrom: z.object({ run: z.string(), checkpoint: z.string() }).nullable(),
});

type Summary = z.output<typeof summarySchema>;

/** By name, because enact writes them in an order that changes from one checkpoint to the next. */
export function resultsOf({
  tool_results,
}: EnactCheckpoint): { name: string; value: Json; digest: string }[] {
  return Object.entries(tool_results)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([name, value]) => ({ name, value, digest: digestOf([name, value]) }));
}

/** A graph without messages has its request in its state. */
function requestIn(state: Json): string | null {
  const { input, prompt, question, query, task } = asObject(state);
  return titleFrom([input, prompt, question, query, task].map(asString).find(Boolean));
}

function summarize(checkpoint: EnactCheckpoint): Summary {
  const { created_at, graph_id, current_node, metadata, messages } = checkpoint;
  const lineage = asObject(metadata[LINEAGE_KEY]);
  const [run, from] = [asString(lineage.run_id), asString(lineage.checkpoint_id)];
  return {
    at: Math.floor(toMicroseconds(created_at) / 1000),
    graph: graph_id,
    node: current_node,
    agent: asString(metadata.agent_name) ?? null,
    prompt: firstPrompt(messages) ?? requestIn(checkpoint.state),
    messages: markList(messages),
    results: resultsOf(checkpoint).map(({ digest }) => digest),
    forkedFrom: run && from ? { run, checkpoint: from } : null,
  };
}

function runFields(runId: string, { graph, node }: Summary, group: string): Field[] {
  return [
    { name: 'run_id', label: 'Run id', group, value: runId, format: 'code' },
    { name: 'graph_id', label: 'Graph id', group, value: graph, format: 'code' },
    { name: 'current_node', label: 'Current node', group, value: node, format: 'code' },
  ];
}

function checkpointFields(checkpoint: EnactCheckpoint, summary: Summary): Field[] {
  const { id, run_id, messages, tool_results, metadata } = checkpoint;
  const group = 'Checkpoint';
  return [
    { name: 'id', label: 'Id', group, value: id, format: 'code' },
    ...runFields(run_id, summary, group),
    { name: 'created_at', label: 'Created at', group, value: summary.at, format: 'time' },
    { name: 'metadata', label: 'Metadata', group, value: metadata, format: 'json' },
    { name: 'messages', label: 'Messages', group: 'So far', value: messages.length, format: 'count' },
    {
      name: 'tool_results',
      label: 'Tool results',
      group: 'So far',
      value: Object.keys(tool_results).sort(),
      format: 'list',
    },
  ];
}

function checkpointUpdate({
  document,
  bytes,
  seen,
  previous,
}: DocumentStep<EnactCheckpoint, Summary>): CheckpointUpdate {
  const earlier = previous?.summary;
  const messages = messageGrowth(document.messages, earlier?.messages);
  const results = resultsOf(document);
  const added = results
    .filter(({ digest }) => !earlier?.results.includes(digest))
    .map(({ name, value, digest }): Item => ({
      kind: 'tool-result',
      key: `result-${digest}`,
      callId: `result-${digest}`,
      name,
      // enact keeps neither the call nor whether it succeeded.
      outcome: 'unknown',
      ...(typeof value === 'string' ? { text: value } : { text: JSON.stringify(value), data: value }),
    }));
  const context = [...messages.keys, ...results.map(({ digest }) => `result-${digest}`)];
  // An assistant's closing words are about what the tools gave.
  const closing =
    messages.items.findLastIndex((item) => item.kind !== 'message' || item.role !== 'assistant') + 1;
  const items = messages.items.toSpliced(closing, 0, ...added);
  // enact's own loop saves a node's output as the whole state, and no messages.
  const output = items.length === 0 ? titleFrom(asString(document.state)) : null;

  return {
    nativeId: seen.nativeId,
    parent: previous?.nativeId ?? null,
    order: seen.order,
    at: seen.summary.at,
    durationMs: earlier ? seen.summary.at - earlier.at : null,
    origin: 'stored',
    node: document.current_node,
    kind: messages.shrank ? 'compaction' : null,
    preview: output,
    body: {
      state: document.state,
      fields: checkpointFields(document, seen.summary),
      ...(messages.rewritten && { context }),
    },
    parts: [documentPart(bytes, items)],
  };
}

function session({ steps, first, last, folder }: Run<Summary>): SessionFacts {
  const { agent, forkedFrom } = first.summary;
  const prompt = steps.find(({ summary }) => summary.prompt)?.summary.prompt;
  const parent =
    forkedFrom && isGeneratedRunId(forkedFrom.run) && forkedFrom.run !== first.run ? forkedFrom : null;
  return {
    title: prompt ?? (agent ? `${agent}: ${first.run}` : first.run),
    // enact records no status, so only recent activity says anything.
    status: last.summary.forkedFrom && steps.length === 1 ? 'idle' : 'running',
    startedAt: first.summary.at,
    lastActivityAt: last.summary.at,
    head: last.nativeId,
    ...(parent && {
      parent: { session: { nativeId: parent.run }, relation: 'fork', checkpoint: parent.checkpoint },
    }),
    fields: [
      ...runFields(first.run, last.summary, 'Run'),
      { name: 'agent_name', label: 'Agent name', group: 'Run', value: last.summary.agent, format: 'text' },
    ],
    address: { folder },
  };
}

export const enactFormat: FolderFormat<typeof checkpointSchema, Summary> = {
  what: 'an enact checkpoint',
  textKeys: ['prompt'],
  schema: checkpointSchema,
  summary: summarySchema,
  collections: true,
  mark: (checkpoint) => ({
    run: checkpoint.run_id,
    ref: refOf(checkpoint),
    nativeId: checkpoint.id,
    order: toMicroseconds(checkpoint.created_at),
    summary: summarize(checkpoint),
  }),
  step: (step) => ({ checkpoints: [checkpointUpdate(step)] }),
  session,
};
