import { asObject, asString, parseJsonOrText, type JsonObject } from '#shared/json.ts';
import type { Item, ToolResultItem } from '#shared/model/item.ts';
import { fileReadBy } from './actions.ts';
import { callOf, unknownRecord } from './content.ts';
import { isUuid } from './layout.ts';
import { reportOf, resultOfOutput } from './results.ts';
import type { OpenCall, RolloutState } from './state.ts';
import type { Steps } from './steps.ts';

const MAX_OPEN_CALLS = 200;
const SCRIPT_CALL_PREFIX = 'exec-';
/** The model's server runs these, so no output follows. */
const HOSTED_CALLS = new Set<unknown>(['web_search_call', 'image_generation_call']);

function close(state: RolloutState, call: OpenCall): void {
  state.calls.splice(state.calls.indexOf(call), 1);
}

export function readCall(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  const step = steps.response();
  const call = callOf(payload, `${step.id}/${state.order}`);
  const { callId, name, action } = call;
  step.output = 'other';
  steps.extend(step);
  if (HOSTED_CALLS.has(payload.type)) {
    const base64 = asString(payload.result);
    const attachments = base64 ? [{ type: 'image' as const, mediaType: 'image/png', base64 }] : undefined;
    const outcome = payload.status === 'failed' ? 'error' : 'ok';
    return [
      call,
      { kind: 'tool-result', callId, outcome, text: asString(payload.revised_prompt) ?? '', attachments },
    ];
  }
  if (action?.type === 'script') state.lastScript = callId;
  if (!steps.carrying) step.unanswered += 1;
  const reads = action?.type === 'shell' ? fileReadBy(action.command) : null;
  state.calls.push({ id: callId, name, step: step.id, reads, reported: false, running: null, outcome: null });
  if (state.calls.length > MAX_OPEN_CALLS) state.calls.shift();
  return [call];
}

export function noteSubagent({ state }: Steps, thread: string | undefined, callId: string): void {
  if (thread && isUuid(thread) && !state.inherited) state.spawned[thread] ??= callId;
}

export function readOutput(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  const step = steps.current();
  const callId = asString(payload.call_id) ?? `${step.id}/${state.order}`;
  const call = state.calls.find(({ id, running }) => id === callId && !running);
  step.hasResults = true;
  if (call?.step === step.id) {
    step.unanswered = Math.max(0, step.unanswered - 1);
    steps.extend(step);
  }
  if (call?.reported) {
    close(state, call);
    return [];
  }

  const result: ToolResultItem = {
    kind: 'tool-result',
    callId,
    at: steps.at ?? undefined,
    ...resultOfOutput(payload),
  };
  if (!call) return [{ ...result, name: asString(payload.name) }];
  if (result.outcome === 'unknown' && call.name === 'exec_command')
    call.running = { step: step.id, order: state.order };
  else close(state, call);
  if (call.outcome) result.outcome = call.outcome;
  if (call.reads && result.outcome === 'ok') result.action = { type: 'read', path: call.reads };
  if (call.name === 'spawn_agent')
    noteSubagent(steps, asString(asObject(parseJsonOrText(result.text)).agent_id), callId);
  return [result];
}

/** An event that tells how a call went. Inside code mode it is the only trace of the call. */
export function readReport(steps: Steps, item: JsonObject, callId: string): Item[] {
  const { state } = steps;
  const report = reportOf(item, state.header?.cwd ?? null);
  const result: ToolResultItem = { kind: 'tool-result', callId, at: steps.at ?? undefined, ...report.result };
  const call = state.calls.findLast(({ id }) => id === callId);
  if (call?.running) {
    // The process ended steps later, but its result reads best beside its call.
    steps.revise(call.running.step, call.running.order, [result]);
    close(state, call);
    return [];
  }
  if (call) {
    if (result.outcome !== 'ok') call.outcome = result.outcome;
    call.reported = report.replacesOutput;
    return report.replacesOutput ? [result] : [];
  }

  const scripted = callId.startsWith(SCRIPT_CALL_PREFIX);
  if (!scripted && item.source !== 'user_shell')
    return [unknownRecord(asString(item.type) ?? 'unknown', item)];
  const parentCallId = (scripted && state.lastScript) || undefined;
  return [{ kind: 'tool-call', callId, ...report.call, parentCallId }, result];
}
