import { formatDuration, plural } from '#shared/format.ts';
import { asArray, asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { EventItem } from '#shared/model/item.ts';
import { callIdOf, isCall, isCompactionMark, isResult } from '../conversation.ts';

function isResponse(item: Json): boolean {
  const { role, type } = asObject(item);
  return role === 'assistant' || type === 'reasoning' || isCall(item);
}

/** How to know the transcript row that was saved with an event, or null if the event comes with none. */
export function rowMatcherFor(event: JsonObject): ((items: Json[], sequence: number) => boolean) | null {
  const target = asNumber(asObject(event.message_target).checkpoint_sequence);
  if (target !== undefined) return (_, sequence) => sequence === target;
  if (event.type === 'context_compacted') return (items) => items.some(isCompactionMark);
  if (event.type === 'tool_call_end') {
    return (items) => items.some((item) => isResult(item) && callIdOf(item) === event.call_id);
  }
  const outcome = asObject(event.outcome);
  if (event.type !== 'model_step_completed' || outcome.status !== 'completed') return null;
  const [callId] = asArray(outcome.tool_call_ids);
  return (items) =>
    items.some((item) => (callId ? isCall(item) && callIdOf(item) === callId : isResponse(item)));
}

/** The transcript, the step's figures or the approval already show these. */
const SHOWN_ELSEWHERE = new Set([
  'message',
  'user_message',
  'assistant_message',
  'agent_message',
  'tool_call_begin',
  'tool_call_end',
  'tool_load',
  'context_compacted',
  'exec_approval_request',
  'session_configured',
  'web_search_begin',
  'web_search_end',
  'turn_complete',
  'task_complete',
]);

export function eventItems(event: JsonObject, at: number): EventItem[] {
  const type = asString(event.type) ?? 'event';
  const item = (name: string, level: EventItem['level'], text: Json | undefined): EventItem[] => [
    { kind: 'event', name, level, text: asString(text), at },
  ];
  if (SHOWN_ELSEWHERE.has(type)) return [];
  switch (type) {
    case 'error':
      return item('Error', 'error', event.message);
    case 'warning':
      return item('Warning', 'warning', event.message);
    case 'submission_rejected':
      return item('Message rejected', 'warning', event.message);
    case 'turn_aborted':
      return item('Turn aborted', 'warning', event.reason);
    case 'model_changed':
      return item('Model changed', 'info', event.model);
    case 'model_step_completed': {
      const { status } = asObject(event.outcome);
      if (status === 'retrying')
        return [{ kind: 'event', name: 'Request sent again', level: 'warning', retry: true, at }];
      return status === 'completed' ? [] : item('Model call not completed', 'warning', status);
    }
    default:
      return [{ kind: 'event', name: type, level: 'info', data: event, at }];
  }
}

/** From a row of `execution_journal`. */
export function turnItem(record: JsonObject): EventItem {
  const count = (key: string): number => asNumber(record[key]) ?? 0;
  const failed = count('failed_tool_calls') > 0 ? ` (${count('failed_tool_calls')} failed)` : '';
  return {
    kind: 'event',
    name: 'Turn ended',
    level: record.outcome === 'failed' ? 'error' : 'info',
    text: `${asString(record.outcome)} after ${formatDuration(count('elapsed_ms'))}, ${plural(count('model_calls'), 'model call')} and ${plural(count('tool_calls'), 'tool call')}${failed}`,
    at: asNumber(record.finished_at_ms),
  };
}
