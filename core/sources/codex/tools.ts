import { asObject, asString, parseJsonOrText, type JsonObject } from '#shared/json.ts';
import type { Item, ToolResultItem } from '#shared/model/item.ts';
import { fileReadBy, isSearch } from './actions.ts';
import { callOf } from './content.ts';
import { isUuid } from './layout.ts';
import { foundNothing, reportOf, resultOfOutput, type Report } from './results.ts';
import type { OpenCall, RolloutState } from './state.ts';
import type { Steps } from './steps.ts';
import { countSearch } from './usage.ts';

const MAX_OPEN_CALLS = 200;
const MAX_ANSWERED = 16;
/** The status of a process that Codex itself has ended. */
const STOPPED = -1;
const SCRIPT_CALL_PREFIX = 'exec-';
/** The model's server runs these, so no output follows. */
const HOSTED_CALLS = new Set<unknown>(['web_search_call', 'image_generation_call']);

function close(state: RolloutState, call: OpenCall): void {
  state.calls.splice(state.calls.indexOf(call), 1);
}

export function readCall(steps: Steps, payload: JsonObject): Item[] {
  const { state } = steps;
  const step = steps.response(true);
  const call = callOf(payload, `${step.id}/${state.order}`);
  const { callId, name, action } = call;
  step.output = 'other';
  steps.extend(step);
  if (payload.type === 'web_search_call' && !steps.inParentHistory) countSearch(steps, step, call.arguments);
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
  if (!steps.inParentHistory) step.unanswered += 1;
  const command = action?.type === 'shell' ? action.command : '';
  const does = { reads: fileReadBy(command), searches: isSearch(command) };
  state.calls.push({
    id: callId,
    name,
    step: step.id,
    ...does,
    reported: false,
    running: null,
    outcome: null,
  });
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
  const line = { step: step.id, order: state.order };
  if (result.outcome === 'unknown' && call.name === 'exec_command') call.running = line;
  else {
    close(state, call);
    state.answered = [...state.answered, { id: callId, ...line }].slice(-MAX_ANSWERED);
  }
  if (call.searches && foundNothing(result)) result.outcome = 'ok';
  if (call.outcome) result.outcome = call.outcome;
  if (call.reads && result.outcome === 'ok') result.action = { type: 'read', path: call.reads };
  if (call.name === 'spawn_agent')
    noteSubagent(steps, asString(asObject(parseJsonOrText(result.text)).agent_id), callId);
  return [result];
}

/** For a call that lies too far back, or in another file. */
function loneReport({ call: { name, action }, result }: Report): Item {
  const subject = action?.type === 'shell' ? action.command : name;
  const status = result.exitCode === undefined ? '' : `Exit code ${result.exitCode}`;
  const text = [subject, status, result.text].filter(Boolean).join('\n');
  const level = result.outcome === 'error' ? 'warning' : 'info';
  return { kind: 'event', name: action?.type === 'shell' ? 'Command ended' : 'Tool call ended', level, text };
}

/** An event that tells how a call went. Inside code mode it is the only trace of the call. */
export function readReport(steps: Steps, item: JsonObject, callId: string): Item[] {
  const { state } = steps;
  const report = reportOf(item, state.header?.cwd ?? null);
  const result: ToolResultItem = { kind: 'tool-result', callId, at: steps.at ?? undefined, ...report.result };
  const call = state.calls.findLast(({ id }) => id === callId);
  if (call?.running) {
    // The process ended steps later, but its result reads best beside its call.
    const outcome = result.exitCode === STOPPED ? 'unknown' : result.outcome;
    steps.revise(call.running.step, call.running.order, [{ ...result, outcome }]);
    close(state, call);
    return [];
  }
  if (call) {
    if (result.outcome !== 'ok') call.outcome = result.outcome;
    call.reported = report.replacesOutput;
    return report.replacesOutput ? [result] : [];
  }

  const answered = state.answered.findLast(({ id }) => id === callId);
  if (answered) {
    if (report.replacesOutput) steps.revise(answered.step, answered.order, [result]);
    return [];
  }

  const scripted = callId.startsWith(SCRIPT_CALL_PREFIX);
  if (!scripted && item.source !== 'user_shell') return [loneReport(report)];
  const parentCallId = (scripted && state.lastScript) || undefined;
  return [{ kind: 'tool-call', callId, ...report.call, parentCallId }, result];
}
