// Agent Inbox's `HumanInterrupt`, alone or in a list. Its answer is always a list of `HumanResponse`.
import { asObject, asString, isJsonObject, type Json } from '#shared/json.ts';
import type { Decision, DecisionType, RequestedCall } from '#shared/model/approval.ts';

const RESPONSES = [
  { decision: 'approve', flag: 'allow_accept', type: 'accept' },
  { decision: 'edit', flag: 'allow_edit', type: 'edit' },
  { decision: 'reject', flag: 'allow_ignore', type: 'ignore' },
  { decision: 'respond', flag: 'allow_respond', type: 'response' },
] as const;

function asCall(request: Json): RequestedCall | null {
  const { action_request: action, config, description } = asObject(request);
  const { action: name, args } = asObject(action);
  const choices = RESPONSES.flatMap(({ decision, flag }) =>
    asObject(config)[flag] === true ? decision : [],
  );
  if (typeof name !== 'string' || !isJsonObject(args) || choices.length === 0) return null;
  const wording = { approve: 'Accept', reject: 'Ignore' };
  return { name, arguments: args, description: asString(description), choices, reasonless: true, wording };
}

export function inboxCalls(value: Json): RequestedCall[] | null {
  const calls = (Array.isArray(value) ? value : [value]).map(asCall);
  return calls.length > 0 && calls.every((call) => call !== null) ? calls : null;
}

/** Agent Inbox sends the request back with an acceptance too, and graphs read their arguments from it. */
export function inboxResponse(decision: Decision, { name, arguments: asked }: RequestedCall): Json {
  const type = RESPONSES.find((response) => response.decision === decision.type)?.type ?? null;
  if (decision.type === 'respond') return { type, args: decision.message };
  if (decision.type === 'reject') return { type, args: null };
  return { type, args: { action: name, args: decision.type === 'edit' ? decision.arguments : asked } };
}

export function inboxDecisions(responses: Json[]): DecisionType[] {
  return responses.flatMap(
    (response) => RESPONSES.find(({ type }) => type === asObject(response).type)?.decision ?? [],
  );
}
