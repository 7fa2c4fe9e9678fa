import { StepbackError } from '#shared/errors.ts';
import { asArray, asObject, asString, isJsonObject, type Json, type JsonObject } from '#shared/json.ts';
import type { Answer, Decision, DecisionType, RequestedCall } from '#shared/model/approval.ts';
import type { Interrupt } from '../decode/outcomes.ts';
import { inboxCalls, inboxDecisions, inboxResponse } from './agent-inbox.ts';

/** Who asked, which decides the shape of the answer. */
export const DIALECTS = ['js-batch', 'python-batch', 'per-call', 'inbox', 'free-form'] as const;
export type Dialect = (typeof DIALECTS)[number];

export interface Payload {
  dialect: Dialect;
  calls: RequestedCall[];
}

const DECISIONS = ['approve', 'edit', 'reject', 'respond'] as const;

function knownDecisions(allowed: (Json | undefined)[]): DecisionType[] {
  return DECISIONS.filter((decision) => allowed.includes(decision));
}

function asCall(value: Json | undefined): RequestedCall | null {
  const call = asObject(value);
  const name = asString(call.name);
  const args = call.args ?? call.arguments;
  if (name === undefined || !isJsonObject(args)) return null;
  const callId = asString(call.tool_call_id ?? call.id);
  return { name, arguments: args, callId, description: ownWords(call.description, name), choices: [] };
}

function batchCalls(requests: Json | undefined, reviews: Json | undefined): RequestedCall[] | null {
  const configs = asArray(reviews).map(asObject);
  const calls = asArray(requests).map((request, index) => {
    const call = asCall(request);
    const config = [configs[index] ?? {}, ...configs].find(
      (entry) => (entry.actionName ?? entry.action_name) === call?.name,
    );
    const choices = knownDecisions(asArray(config?.allowedDecisions ?? config?.allowed_decisions));
    return call && choices.length > 0 ? { ...call, choices } : null;
  });
  return calls.length > 0 && calls.every((call) => call !== null) ? calls : null;
}

function schemaDecisions(schema: JsonObject): DecisionType[] {
  const options = asArray(schema.oneOf ?? schema.anyOf ?? [schema]);
  return knownDecisions(options.map((option) => asObject(asObject(asObject(option).properties).type).const));
}

export function readPayload({ value, responseSchema }: Interrupt): Payload {
  const payload = asObject(value);
  const js = batchCalls(payload.actionRequests, payload.reviewConfigs);
  if (js) return { dialect: 'js-batch', calls: js };
  const python = batchCalls(payload.action_requests, payload.review_configs);
  if (python) return { dialect: 'python-batch', calls: python };
  const inbox = inboxCalls(value);
  if (inbox) return { dialect: 'inbox', calls: inbox };

  const call = asCall(payload);
  const choices = schemaDecisions(asObject(responseSchema));
  if (call && payload.type === 'tool_approval' && choices.length > 0) {
    return { dialect: 'per-call', calls: [{ ...call, choices }] };
  }
  // The node's own code reads the answer, so these calls are shown and offer no choices.
  const carried = [
    payload,
    payload.tool_call,
    payload.toolCall,
    ...asArray(payload.tool_calls ?? payload.toolCalls),
  ];
  return { dialect: 'free-form', calls: carried.flatMap((entry) => asCall(entry) ?? []) };
}

function decisionValue(dialect: Dialect, decision: Decision, call: RequestedCall | undefined): Json {
  if (!call?.choices.includes(decision.type)) {
    throw new StepbackError('invalid', `The agent does not accept "${decision.type}" for this call.`);
  }
  if (decision.type === 'edit' && !isJsonObject(decision.arguments)) {
    throw new StepbackError('invalid', `The arguments of ${call.name} must be a JSON object.`);
  }
  if (dialect === 'inbox') return inboxResponse(decision, call);
  switch (decision.type) {
    case 'edit':
      return {
        type: 'edit',
        [dialect === 'js-batch' ? 'editedAction' : 'edited_action']: {
          name: call.name,
          args: decision.arguments,
        },
      };
    case 'reject':
      return decision.reason ? { type: 'reject', message: decision.reason } : { type: 'reject' };
    case 'respond':
      return { type: 'respond', message: decision.message };
    default:
      return { type: decision.type };
  }
}

/** The value that the node's `interrupt()` will return. */
export function answerValue({ dialect, calls }: Payload, answer: Answer): Json {
  if ((dialect === 'free-form' || dialect === 'inbox') && answer.type === 'value') return answer.value;
  if (dialect === 'free-form' || answer.type === 'value' || answer.decisions.length !== calls.length) {
    const wanted = dialect === 'free-form' ? 'a value' : 'one decision for each call';
    throw new StepbackError('invalid', `This interrupt takes ${wanted}.`);
  }
  const decisions = answer.decisions.map((decision, index) => decisionValue(dialect, decision, calls[index]));
  if (dialect === 'inbox') return decisions;
  return dialect === 'per-call' ? (decisions[0] ?? null) : { decisions };
}

/** The decisions in a stored answer, if it is the approval middleware's or Agent Inbox's. */
export function decisionsIn(answer: Json): DecisionType[] {
  if (Array.isArray(answer)) return inboxDecisions(answer);
  const entries = asArray(asObject(answer).decisions ?? [answer]);
  return entries.flatMap((entry) => knownDecisions([asObject(entry).type]));
}

/** A description without what the middleware adds by default, which only repeats the call. */
function ownWords(description: Json | undefined, name: string): string | undefined {
  const [words] = asString(description)?.split(`\n\nTool: ${name}\nArgs: `) ?? [];
  return words === 'Tool execution requires approval' ? undefined : words;
}
