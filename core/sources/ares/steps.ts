import { z } from 'zod';
import type { CheckpointUpdate } from '#core/library/contract/updates.ts';
import { parseJsonOrText, type Json } from '#shared/json.ts';
import type { Item, ToolCallItem, ToolResultItem } from '#shared/model/item.ts';
import type { DocumentStep } from '../kit/json-folder/format.ts';
import { digestOf, keptCount, listMark, markList } from '../kit/json-folder/growth.ts';
import { firstPrompt, messageGrowth } from '../kit/json-folder/plain-messages.ts';
import { documentPart } from '../kit/json-folder/source.ts';
import { planOf } from '../kit/plans.ts';
import { usualEdit } from '../kit/usual-tools.ts';
import { headerSchema, stoppage, toMilliseconds, type AresCheckpoint } from './checkpoint.ts';
import { checkpointFields } from './fields.ts';

type Call = AresCheckpoint['tool_calls'][number];

export const summarySchema = z.object({
  header: headerSchema,
  title: z.string().nullable(),
  messages: listMark,
  calls: listMark,
  /** The positions of the calls that have no result yet. */
  open: z.array(z.number()),
  partialResults: listMark,
});

export type Summary = z.output<typeof summarySchema>;

/** A result that arrives for an open call adds to the list, and does not rewrite it. */
function ignoringResults(calls: Call[], open: number[]): Json[] {
  return calls.map((call, index) => (open.includes(index) ? [call.tool_name, call.arguments] : call));
}

export function summarize({ messages, tool_calls, partial_results, ...header }: AresCheckpoint): Summary {
  const open = tool_calls.flatMap(({ result }, index) => (result === null ? index : []));
  return {
    header,
    title: firstPrompt(messages),
    messages: markList(messages),
    calls: markList(ignoringResults(tool_calls, open)),
    open,
    partialResults: markList(partial_results),
  };
}

export function callIdOf(call: Call, index: number): string {
  return `call-${index + 1}-${digestOf([call.tool_name, call.arguments]).slice(0, 6)}`;
}

function callItems(call: Call, index: number): [ToolCallItem] | [ToolCallItem, ToolResultItem] {
  const { tool_name: name, result, success } = call;
  const callId = callIdOf(call, index);
  const input = parseJsonOrText(call.arguments);
  const called: ToolCallItem = {
    kind: 'tool-call',
    key: callId,
    callId,
    name,
    arguments: input,
    action: usualEdit(name, input),
    plan: planOf(name, input),
  };
  if (result === null) return [called];
  const outcome = success ? 'ok' : 'error';
  return [called, { kind: 'tool-result', key: `${callId}-result`, callId, name, outcome, text: result }];
}

export function checkpointUpdate({
  document,
  bytes,
  seen,
  previous,
}: DocumentStep<AresCheckpoint, Summary>): CheckpointUpdate {
  const earlier = previous?.summary;
  const messages = messageGrowth(document.messages, earlier?.messages);
  const calls = document.tool_calls.map(callItems);
  const open = earlier?.open ?? [];
  const keptCalls = keptCount(ignoringResults(document.tool_calls, open), earlier?.calls);
  const lateResults = keptCalls === null ? [] : open.flatMap((index) => calls[index]?.[1] ?? []);
  const partialResults = document.partial_results.slice(
    keptCount(document.partial_results, earlier?.partialResults) ?? 0,
  );
  const stop = stoppage(document.status);

  const items: Item[] = [
    ...lateResults,
    ...messages.items,
    ...calls.slice(keptCalls ?? 0).flat(),
    ...partialResults.map((text): Item => ({ kind: 'event', name: 'Partial result', level: 'info', text })),
  ];
  if (stop?.name === 'Halted')
    items.push({ kind: 'event', name: 'Halted', level: 'warning', text: stop.reason });
  const context = [...messages.keys, ...calls.flat().flatMap(({ key }) => key ?? [])];

  const at = toMilliseconds(document.timestamp);
  const since = earlier ? toMilliseconds(earlier.header.timestamp) : null;
  return {
    nativeId: seen.nativeId,
    parent: previous?.nativeId ?? null,
    order: seen.order,
    step: Number(document.step),
    at,
    durationMs: at !== null && since !== null && at >= since ? at - since : null,
    origin: 'stored',
    kind: messages.shrank ? 'compaction' : null,
    error: stop?.name === 'Failed' ? stop.reason : null,
    body: {
      fields: checkpointFields(document),
      ...((messages.rewritten || keptCalls === null) && { context }),
    },
    parts: [documentPart(bytes, items)],
  };
}
