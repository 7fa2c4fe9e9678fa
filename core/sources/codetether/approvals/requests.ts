import { z } from 'zod';
import type { ApprovalRequest, SessionUpdate } from '#core/library/contract/updates.ts';
import { asObject, asString, isJsonObject, parseJsonOrText } from '#shared/json.ts';
import type { DecisionType } from '#shared/model/approval.ts';
import type { Snippet } from '#shared/model/field.ts';
import type { ToolResultItem } from '#shared/model/item.ts';
import { actionOf } from '../actions.ts';
import type { Run } from '../facts.ts';
import type { SessionValue } from '../format.ts';
import { structuredError } from '../items.ts';
import { codetetherCommand, continuation, type Place } from '../resume.ts';
import { exchangesOf, type Exchange } from '../steps.ts';
import { currentTurn, type LoggedCall } from '../thread.ts';
import { resourceOf } from './fingerprint.ts';
import { openRequest, type Approvals, type LoggedRequest } from './log.ts';

export const addressSchema = z.object({
  /** `returned`: the call came back unapproved, and nothing waits. `waiting`: an agent waits in memory. */
  situation: z.enum(['returned', 'waiting']),
  id: z.string(),
  resource: z.string(),
  session: z.string(),
});
export type Address = z.output<typeof addressSchema>;

const CHOICES: DecisionType[] = ['approve', 'reject'];
const PATCH_TOOLS = ['apply_patch', 'patch'];
const PATCH_SCOPE =
  'codetether approves the files of a patch, not its text: any patch to them can use this approval.';
const UNPROVEN =
  'The call’s result names this request, but its arguments could not be checked against the request’s hash.';

/** The request that a call came back with in place of running. */
export function requestNamedBy(result: ToolResultItem | undefined): string | undefined {
  const error = result?.outcome === 'error' ? structuredError(result.text) : {};
  if (!/^(TOOL|PATCH)_APPROVAL_REQUIRED$/.test(asString(error.code) ?? '')) return undefined;
  return asString(error.approval_request_id ?? asObject(error.example).approval_id);
}

function clearRequestSnippet({ id }: LoggedRequest, place: Place): Snippet {
  return codetetherCommand('If that agent has gone, clear the request', ['approval', 'deny', id], place);
}

function returnedRequest(
  logged: LoggedRequest,
  { step, call }: Exchange,
  session: SessionValue,
  place: Place,
): ApprovalRequest {
  const { id, resource } = logged;
  const isProven = resourceOf(call, session) === resource;
  const warning = PATCH_TOOLS.includes(call.name) ? PATCH_SCOPE : isProven ? undefined : UNPROVEN;
  const { name, callId, action } = call;
  return {
    key: id,
    checkpoint: step.id,
    at: logged.requested_at,
    calls: [{ name, arguments: call.arguments, callId, action, choices: CHOICES }],
    ...(warning && { onlyDenyRules: true }),
    guidance: {
      text: 'This call came back without running. Once approved, it runs when the agent tries it again.',
      warning,
    },
    afterwards: {
      text: 'codetether does not try again by itself. If you approved, tell the session so.',
      snippets: [
        continuation(session.id, place, `Request ${id} is approved. Repeat the call with that approval_id.`),
      ],
    },
    address: { situation: 'returned', id, resource, session: session.id } satisfies Address,
  };
}

function waitingRequest(
  logged: LoggedRequest,
  call: LoggedCall,
  { id: session, place, steps }: Run,
): ApprovalRequest {
  const { id, resource } = logged;
  const args = parseJsonOrText(call.arguments ?? '');
  const isWhole = isJsonObject(args);
  const isPatch = PATCH_TOOLS.includes(call.name);
  const reach =
    'Only the process that waits can release it, and `codetether run` 4.7.4 has no way to be answered.';
  const cut = 'The thread log holds only the start of these arguments, so it cannot be decided here.';
  return {
    key: id,
    checkpoint: steps.at(-1)?.id ?? null,
    at: logged.requested_at,
    calls: [
      {
        name: call.name,
        arguments: args,
        callId: call.id,
        action: actionOf(call.name, args),
        choices: isWhole ? CHOICES : [],
      },
    ],
    ...(isPatch && { onlyDenyRules: true }),
    guidance: {
      text: isWhole
        ? 'The decision goes to the paired codetether server, and wakes an agent that runs inside it.'
        : cut,
      warning: isPatch ? `${reach} ${PATCH_SCOPE}` : reach,
      snippets: [clearRequestSnippet(logged, place)],
    },
    address: { situation: 'waiting', id, resource, session } satisfies Address,
  };
}

/** `named` has every request that the session's own records name, so that none is taken for a stray. */
export function requestsOf(run: Run, approvals: Approvals): { requests: ApprovalRequest[]; named: string[] } {
  const { session, thread } = run;
  const requests: ApprovalRequest[] = [];
  const named = new Set(thread.turns.flatMap(({ calls }) => calls.flatMap((call) => call.approvalId ?? [])));

  for (const exchange of run.steps.flatMap(exchangesOf)) {
    const id = requestNamedBy(exchange.result);
    if (id === undefined || named.has(id) || !session) continue;
    const logged = openRequest(approvals, id);
    // A copy of a session repeats results from before it was made.
    if (logged && (logged.tool !== exchange.call.name || logged.requested_at < session.created_at)) continue;
    named.add(id);
    if (logged) requests.push(returnedRequest(logged, exchange, session, run.place));
  }

  const turn = currentTurn(thread, session?.updated_at);
  for (const call of turn && !turn.end ? turn.calls : []) {
    const logged = call.endedAt === undefined && openRequest(approvals, call.approvalId ?? null);
    if (logged) requests.push(waitingRequest(logged, call, run));
  }
  return { requests, named: [...named] };
}

/** A request holds neither session nor arguments, and the terminal app saves nothing while it waits. */
export function strayRequests(
  logged: LoggedRequest | undefined,
  data: string,
  cwd: string | null,
): SessionUpdate {
  const ref = { nativeId: 'approval-log', scope: data };
  if (!logged) return { ref, requests: [] };
  const { id, tool, action, resource, reason, requested_at: at } = logged;
  const request: ApprovalRequest = {
    key: id,
    checkpoint: null,
    at,
    calls: [{ name: tool, arguments: null, description: 'Its arguments are not recorded.', choices: [] }],
    question: { action, resource, reason },
    guidance: {
      text: 'Answer in the codetether terminal that asks. A decision from outside would leave it stuck.',
      snippets: [
        { label: 'To approve, type there', language: 'text', code: `/approve ${id}` },
        { label: 'To reject', language: 'text', code: `/deny ${id}` },
        clearRequestSnippet(logged, { cwd, data }),
      ],
    },
    address: null,
  };
  const text = 'codetether logs a request without its session. One that no session names is listed here.';
  return {
    ref,
    title: 'Requests from a codetether terminal',
    cwd,
    status: 'idle',
    lastActivityAt: at,
    notices: [{ tone: 'info', title: 'Not a run', text }],
    requests: [request],
  };
}
