// The records of Codex's protocol that neither the model reads nor make a step. Most are never written to a
// rollout, or only by clients that ask for its extended history.
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { EventItem } from '#shared/model/item.ts';
import { commandOf } from './actions.ts';

/** Kept with their step, and seen only in its raw records: settings, or what another record shows. */
const BOOKKEEPING = new Set(
  `world_state retained_context security_risk_score dynamic_tools_updated session_configured
  inter_agent_communication_metadata configuration_update compaction_trigger ghost_snapshot
  context_compacted context_compaction ContextCompaction compaction compaction_summary
  Plan HookPrompt FunctionCallOutput item_started raw_response_item raw_response_completed
  agent_reasoning_section_break terminal_interaction patch_apply_updated turn_diff dynamic_tool_call_request
  hook_started undo_started auth_recovery_started mcp_startup_update thread_queue_changed shutdown_complete
  turn_moderation_metadata safety_buffering model_verification realtime_conversation_sdp
  realtime_conversation_realtime realtime_conversation_list_voices_response`.split(/\s+/),
);
/** What only announces or streams another record. */
const ANNOUNCES_ANOTHER = /_(begin|delta)$/;

export function isBookkeeping(type: string): boolean {
  return BOOKKEEPING.has(type) || ANNOUNCES_ANOTHER.test(type);
}

type Words = (event: JsonObject) => (Json | undefined)[];

const message: Words = (event) => [event.message];
const each = (list: Json | undefined, words: Words): (Json | undefined)[] =>
  asArray(list).map(asObject).flatMap(words);

const reviewStart: Words = ({ user_facing_hint, prompt }) => [user_facing_hint ?? prompt];
const reviewEnd: Words = ({ review_output }) => {
  const { overall_explanation, findings } = asObject(review_output);
  return [overall_explanation, ...each(findings, ({ title }) => [title])];
};

const WORDINGS = new Map<string, [name: string, level: EventItem['level'], words: Words]>(
  Object.entries({
    warning: ['Warning', 'warning', message],
    guardian_warning: ['Warning from the automatic reviewer', 'warning', message],
    stream_error: ['Request sent again', 'warning', (event) => [event.message, event.additional_details]],
    deprecation_notice: ['Deprecation notice', 'info', ({ summary, details }) => [summary, details]],
    background_event: ['Notice', 'info', message],
    model_reroute: [
      'Model changed by the provider',
      'warning',
      ({ from_model, to_model }) => [`${asString(from_model)} → ${asString(to_model)}`],
    ],
    entered_review_mode: ['Review started', 'info', reviewStart],
    EnteredReviewMode: ['Review started', 'info', reviewStart],
    exited_review_mode: ['Review ended', 'info', reviewEnd],
    ExitedReviewMode: ['Review ended', 'info', reviewEnd],
    undo_completed: ['File changes undone', 'info', message],
    thread_goal_updated: ['Goal', 'info', ({ goal }) => [asObject(goal).objective, asObject(goal).status]],
    plan_update: ['Plan', 'info', (event) => [event.explanation, ...each(event.plan, ({ step }) => [step])]],
    guardian_assessment: ['Automatic review', 'info', ({ status, rationale }) => [status, rationale]],
    exec_approval_request: ['Approval asked', 'info', ({ command, reason }) => [commandOf(command), reason]],
    apply_patch_approval_request: [
      'Approval asked',
      'info',
      ({ changes, reason }) => [...Object.keys(asObject(changes)), reason],
    ],
    request_permissions: ['Permissions asked', 'info', ({ reason }) => [reason]],
    request_user_input: ['Question', 'info', (event) => each(event.questions, ({ question }) => [question])],
    elicitation_request: [
      'Question from an MCP server',
      'info',
      (event) => [event.server_name, event.message ?? asObject(event.request).message],
    ],
    elicitation_abandoned: ['Question withdrawn', 'info', ({ server_name }) => [server_name]],
    hook_completed: [
      'Hook ran',
      'info',
      ({ run }) => [asObject(run).event_name, ...each(asObject(run).entries, ({ text }) => [text])],
    ],
    mcp_startup_complete: [
      'MCP servers started',
      'info',
      ({ ready, failed }) => [...asArray(ready), ...each(failed, ({ error }) => [error])],
    ],
    auth_recovery_completed: ['Signed in again', 'info', message],
    environment_connected: ['Environment connected', 'info', ({ environment_id }) => [environment_id]],
    environment_disconnected: ['Environment lost', 'warning', ({ environment_id }) => [environment_id]],
    realtime_conversation_started: ['Voice conversation started', 'info', () => []],
    realtime_conversation_closed: ['Voice conversation ended', 'info', ({ reason }) => [reason]],
  } satisfies Record<string, [string, EventItem['level'], Words]>),
);

/** Only a record of an unknown type is shown as it is. */
export function eventOf(type: string, record: Json): EventItem {
  const [name, level, words] = WORDINGS.get(type) ?? [];
  if (!name || !level || !words) return { kind: 'event', name: type, level: 'info', data: record };
  const lines = words(asObject(record)).filter((line) => typeof line === 'string' && line !== '');
  return {
    kind: 'event',
    name,
    level,
    text: lines.join('\n') || name,
    retry: type === 'stream_error' || undefined,
  };
}

/** Of a voice conversation's items, those that hold speech. */
export function speechIn(item: JsonObject): EventItem[] {
  const { role, text } = asObject(asObject(item.channels).voice_transcript ?? item);
  if (typeof text !== 'string' || !role) return [];
  return [{ kind: 'event', name: `Spoken by the ${asString(role)}`, level: 'info', text }];
}
