import { asObject, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { digestOf } from '../kit/json-folder/growth.ts';
import { rejectedCallIds } from './approvals/records.ts';
import { itemsOf } from './items.ts';
import { agentNameOf, callIdOf, minorVersionOf, SINCE, type RunState } from './state.ts';

export interface Entry {
  /** The same in every save, unless a call's arguments are edited. */
  mark: string;
  items: Item[];
}

/** A model response with all that followed it. */
export interface Turn {
  agent: string | null;
  entries: Entry[];
  compacts: boolean;
}

/** The SDK reorders keys and adds some when it loads a state, so only these tell items apart. */
function markOf(raw: JsonObject): string {
  return digestOf([raw.type ?? null, callIdOf(raw) ?? null, raw.arguments ?? null, raw.content ?? null]);
}

/** Calls that got a result without running. This still shows a rejection in a fork, which has no decisions. */
function skippedCallIds(state: RunState): Set<string> {
  const items = (minorVersionOf(state) ?? 0) >= SINCE.executionStatus ? state.generatedItems : [];
  const skipped = items
    .filter(({ type, executionStatus }) => type === 'tool_call_output_item' && !executionStatus)
    .map(({ rawItem }) => asObject(rawItem))
    .filter(({ type }) => type === 'function_call_result');
  return new Set(skipped.flatMap((raw) => callIdOf(raw) ?? []));
}

/**
 * The prompt, then one turn per response. Items do not name their response, so they are found in its output.
 * A response whose items a handoff has filtered out keeps those of its output.
 */
export function turnsOf(state: RunState): Turn[] {
  const rejected = rejectedCallIds(state).union(skippedCallIds(state));
  const outputs = [[], ...state.modelResponses.map(({ output }) => output)];
  const turns = outputs.map((): Turn => ({ agent: null, entries: [], compacts: false }));
  function add(index: number, raw: JsonObject, agent?: string, extra: Item[] = []): void {
    const turn = turns[index];
    if (!turn) return;
    // With a key, an edited call takes the place of the first in the context.
    const items = itemsOf(raw, agent, rejected).map((item) =>
      item.kind === 'tool-call' ? { ...item, key: `call ${index} ${item.callId}` } : item,
    );
    turn.entries.push({ mark: markOf(raw), items: [...items, ...extra] });
    turn.agent ??= agent ?? null;
    turn.compacts ||= index > 0 && raw.type === 'compaction';
  }

  const { originalInput } = state;
  for (const raw of typeof originalInput === 'string'
    ? [{ role: 'user', content: originalInput }]
    : originalInput)
    add(0, raw);

  const unclaimed = Map.groupBy(
    outputs.flatMap((output, index) => output.map((raw) => ({ index, mark: markOf(raw) }))),
    ({ mark }) => mark,
  );
  let current = 0;
  for (const { type, rawItem, agent, sourceAgent, targetAgent } of state.generatedItems) {
    if (type === 'tool_approval_item') continue;
    const raw = asObject(rawItem);
    current = Math.max(current, unclaimed.get(markOf(raw))?.shift()?.index ?? 0);
    const text = `${agentNameOf(sourceAgent)} handed off to ${agentNameOf(targetAgent)}`;
    const handoff: Item[] =
      type === 'handoff_output_item' ? [{ kind: 'event', name: 'handoff', level: 'info', text }] : [];
    add(current, raw, agentNameOf(agent ?? sourceAgent), handoff);
  }

  for (const [index, output] of outputs.entries()) {
    if (turns[index]?.entries.length === 0) for (const raw of output) add(index, raw);
  }
  return turns;
}
