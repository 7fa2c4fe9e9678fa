import type { JsonLine } from '#core/io/json-lines.ts';
import { asNumber, asObject, asString, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { agentMessageOf, contentOf, errorText } from './content.ts';
import { eventOf, isBookkeeping, speechIn } from './events.ts';
import { enveloped } from './first-format.ts';
import { readHeader, timeOf } from './header.ts';
import { toolDefinitions } from './injected.ts';
import { isBareHeader, nameTime, type RolloutName } from './layout.ts';
import { readCompaction, readMessage, readPrompt, readReasoning } from './messages.ts';
import { isReport } from './results.ts';
import type { Steps } from './steps.ts';
import { noteSubagent, readCall, readOutput, readReport } from './tools.ts';
import {
  abortTurn,
  applySettings,
  completeTurn,
  endInheritance,
  failTurn,
  followsCopy,
  readTurnContext,
  rollBack,
  startTurn,
} from './turns.ts';
import { readTokenCount, readUsageRecord } from './usage.ts';

/** Events that repeat, for the screen, the model's output that comes next. */
const ECHOES = new Set([
  'AgentMessage',
  'Reasoning',
  'WebSearch',
  'ImageGeneration',
  'agent_message',
  'agent_reasoning',
  'agent_reasoning_raw_content',
  'web_search_end',
  'image_generation_end',
]);

function readResponseItem(steps: Steps, payload: JsonObject, record: JsonObject): Item[] {
  const type = asString(payload.type) ?? 'response_item';
  if (type === 'message' || type === 'agent_message')
    return readMessage(steps, payload, asObject(record.metadata).compaction_output === true);
  if (type === 'reasoning') return readReasoning(steps, payload);
  if (type.endsWith('_call')) return readCall(steps, payload);
  if (type.endsWith('_output')) return readOutput(steps, payload);
  if (type === 'additional_tools') return toolDefinitions(payload.tools);
  return isBookkeeping(type) ? [] : [eventOf(type, payload)];
}

/** A paginated file's item, or the legacy event that stands for one. */
function readDisplayed(steps: Steps, item: JsonObject): Item[] {
  const type = asString(item.type) ?? 'event_msg';
  const id = asString(item.call_id ?? item.id ?? item.event_id);
  if (isBookkeeping(type) || steps.inParentHistory) return [];
  if (type === 'UserMessage' || type === 'user_message')
    return readPrompt(steps, contentOf(item.content ?? item.message).text);
  if (ECHOES.has(type) && !id?.startsWith('exec-')) {
    steps.endBatch();
    steps.response();
    return [];
  }
  if (type === 'SubAgentActivity' || type === 'sub_agent_activity') {
    if (item.kind === 'started' && id) noteSubagent(steps, asString(item.agent_thread_id), id);
    return [];
  }
  if (item.tool === 'spawn_agent' && id && Array.isArray(item.receiver_thread_ids))
    noteSubagent(steps, asString(item.receiver_thread_ids[0]), id);
  return id && isReport(type) ? readReport(steps, item, id) : [eventOf(type, item)];
}

function readEvent(steps: Steps, payload: JsonObject): Item[] {
  switch (payload.type) {
    case 'item_completed':
      return readDisplayed(steps, asObject(payload.item));
    case 'token_count':
      readTokenCount(steps, payload);
      return [];
    case 'task_started':
      return startTurn(steps, payload);
    case 'task_complete':
      return completeTurn(steps, payload);
    case 'turn_aborted':
      return abortTurn(steps, payload);
    case 'thread_rolled_back':
      return rollBack(steps, payload);
    case 'thread_settings_applied':
      return applySettings(steps, payload);
    case 'thread_name_updated':
      if (!steps.state.inherited) steps.state.title = asString(payload.thread_name) ?? steps.state.title;
      return [];
    case 'error':
      failTurn(steps, errorText(payload));
      return [];
    default:
      return readDisplayed(steps, payload);
  }
}

function itemsOf(steps: Steps, type: string, record: JsonObject): Item[] {
  const payload = asObject(record.payload);
  switch (type) {
    case 'response_item':
      return readResponseItem(steps, payload, record);
    case 'event_msg':
      return readEvent(steps, payload);
    case 'token_usage_record':
      readUsageRecord(steps, payload);
      return [];
    case 'turn_context':
      return readTurnContext(steps, payload);
    case 'compacted':
      return readCompaction(steps, payload);
    case 'state':
      steps.endBatch();
      return [];
    case 'inter_agent_communication':
      return [agentMessageOf(payload)];
    case 'realtime_item':
      return speechIn(payload);
    case 'session_meta':
      steps.state.lastHeader = asString(payload.id) ?? null;
      return [];
    default:
      return isBookkeeping(type) ? [] : [eventOf(type, record.payload ?? record)];
  }
}

/** The first line names the thread. If it is damaged, the file's name does, and a later header is an ancestor's. */
function identify({ state, at }: Steps, line: JsonLine, record: JsonObject, named: RolloutName | null): void {
  const meta = record.type === 'session_meta' ? asObject(record.payload) : {};
  const thread = asString(meta.id);
  if (!thread || (named && line.number > 1 && thread !== named.thread)) {
    state.name = named;
    return;
  }
  const header = { ...readHeader(meta, state.order, named), bare: meta === line.value };
  const time = named?.time ?? nameTime(new Date(header.at ?? at ?? 0));
  state.name = { time, thread, rollout: named?.rollout ?? thread };
  state.header = header;
  if (!header.base) state.instructions = asString(asObject(meta.base_instructions).text) ?? null;
  state.inherited = header.base === null && (header.forkedFrom !== null || Boolean(header.subagent?.ownFrom));
}

/** Reads one line into `steps`. Gives the reason if it cannot be used. */
export function readLine(steps: Steps, line: JsonLine, named: RolloutName | null): string | null {
  const { state } = steps;
  const written = asObject(line.value);
  const isBare = state.name ? state.header?.bare : isBareHeader(written);
  const record = isBare ? enveloped(written) : written;
  const { type } = record;
  if (typeof type !== 'string') return 'It is not a record with a "type".';

  // A legacy line has no ordinal. Counting records leaves blank lines without effect.
  state.order = Math.max(state.order + 1, asNumber(record.ordinal) ?? 0);
  steps.at = timeOf(record.timestamp) ?? state.at;
  if (!state.name) identify(steps, line, record, named);
  if (!state.name) return 'No "session_meta" line before it names the thread.';
  const ownFrom = state.header?.subagent?.ownFrom ?? Infinity;
  if (state.inherited && (state.order >= ownFrom || followsCopy(steps))) endInheritance(steps);

  steps.keep(line.bytes, itemsOf(steps, type, record));
  state.at = steps.at;
  return null;
}
