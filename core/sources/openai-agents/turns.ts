import type { JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { digestOf } from '../kit/json-folder/growth.ts';
import { recordsOf } from './approvals/sdks.ts';
import { itemsOf } from './items.ts';
import {
  agentNameOf,
  callIdOf,
  forwardedInputs,
  member,
  objectsIn,
  rawItemOf,
  type RunState,
} from './state.ts';

export interface TurnEntry {
  /** The same in every save, unless a call's arguments are edited. */
  mark: string;
  items: Item[];
}

/** A model response with all that followed it. */
export interface Turn {
  agent: string | null;
  entries: TurnEntry[];
  compacts: boolean;
}

/** The SDK reorders keys and adds some when it loads a state, so only these tell items apart. */
function markOf(raw: JsonObject): string {
  return digestOf([raw.type ?? null, callIdOf(raw) ?? null, raw.arguments ?? null, raw.content ?? null]);
}

/** Python also keeps the items that a handoff took from the model, in a list that may lack the latest. */
function historyOf({ document, generatedItems }: RunState): JsonObject[] {
  const whole = objectsIn(document.session_items);
  const marks = new Set(whole.map((item) => markOf(rawItemOf(item))));
  return [...whole, ...generatedItems.filter((item) => !marks.has(markOf(rawItemOf(item))))].filter(
    ({ type }) => type !== 'tool_approval_item',
  );
}

function inputOf(state: RunState): JsonObject[] {
  const { originalInput } = state;
  if (typeof originalInput === 'string') return [{ role: 'user', content: originalInput }];
  const forwarded = forwardedInputs(state);
  return originalInput.filter((_raw, index) => !forwarded.has(index));
}

/** The prompt of an agent that is used as a tool was written by the agent that called it. */
function asDelegated(item: Item): Item {
  return item.kind === 'message' && item.role === 'user' ? { ...item, injected: true } : item;
}

/**
 * The prompt, then one turn per response. Items do not name their response, so they are found in its output.
 * A response whose items a handoff has filtered out keeps those of its output.
 */
export function turnsOf(state: RunState, isNested: boolean): Turn[] {
  const rejected = recordsOf(state).refusedCallIds(state);
  const outputs = [[], ...state.modelResponses.map(({ output }) => output)];
  const turns = outputs.map((): Turn => ({ agent: null, entries: [], compacts: false }));
  // Python's results do not name their tool.
  const toolNames = new Map<string, string>();
  function add(index: number, raw: JsonObject, agent?: string, extra: Item[] = []): void {
    const turn = turns[index];
    if (!turn) return;
    const items = itemsOf(raw, agent, rejected).map((item): Item => {
      if (item.kind === 'tool-result') return { ...item, name: item.name ?? toolNames.get(item.callId) };
      if (item.kind !== 'tool-call') return isNested ? asDelegated(item) : item;
      toolNames.set(item.callId, item.name);
      // With a key, an edited call takes the place of the first in the context.
      return { ...item, key: `call ${index} ${item.callId}` };
    });
    turn.entries.push({
      mark: markOf(raw),
      items: [...items, ...extra],
    });
    turn.agent ??= agent ?? null;
    turn.compacts ||= index > 0 && raw.type === 'compaction';
  }

  for (const raw of inputOf(state)) add(0, raw);

  const unclaimed = Map.groupBy(
    outputs.flatMap((output, index) => output.map((raw) => ({ index, mark: markOf(raw) }))),
    ({ mark }) => mark,
  );
  let current = 0;
  for (const item of historyOf(state)) {
    const { type, agent } = item;
    const [raw, sourceAgent, targetAgent] = [
      rawItemOf(item),
      member(item, 'sourceAgent'),
      member(item, 'targetAgent'),
    ];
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
