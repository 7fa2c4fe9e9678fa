import type { Counterpart } from '../model/checkpoint.ts';
import type {
  EventItem,
  Item,
  MessageItem,
  ReasoningItem,
  ToolCallItem,
  ToolResultItem,
} from '../model/item.ts';

/** A tool call with its results and the calls that ran inside it. Either half may be missing. */
export interface ToolUse {
  kind: 'tool-use';
  call: ToolCallItem | null;
  results: ToolResultItem[];
  nested: ToolUse[];
  /** The step that holds the other half. */
  elsewhere: { checkpointId: string; half: 'call' | 'result' } | null;
}

export type StepEntry = MessageItem | ReasoningItem | EventItem | ToolUse;

/** Lays a step's items out in order, with each result moved up beside its call. */
export function toEntries(items: Item[], counterparts: Counterpart[]): StepEntry[] {
  const entries: StepEntry[] = [];
  const uses = new Map<string, ToolUse>();
  for (const item of items) {
    if (item.kind !== 'tool-call' && item.kind !== 'tool-result') {
      entries.push(item);
      continue;
    }
    let use = uses.get(item.callId);
    // Some models reuse a call id, and a second call is still a second call.
    if (!use || (item.kind === 'tool-call' && use.call)) {
      use = { kind: 'tool-use', call: null, results: [], nested: [], elsewhere: null };
      const parent = item.kind === 'tool-call' && item.parentCallId ? uses.get(item.parentCallId) : undefined;
      (parent?.nested ?? entries).push(use);
      uses.set(item.callId, use);
    }
    if (item.kind === 'tool-call') use.call = item;
    else use.results.push(item);
  }
  for (const { checkpointId, item } of counterparts) {
    const use = uses.get(item.callId);
    if (!use) continue;
    if (item.kind === 'tool-call') use.call ??= item;
    else use.results.push(item);
    use.elsewhere = { checkpointId, half: item.kind === 'tool-call' ? 'call' : 'result' };
  }
  return entries;
}
