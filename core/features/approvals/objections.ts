// When a request comes back, it must be approved anew. A refusal or an edit stands until it is withdrawn.
import { approvalsNaming } from '#core/library/approvals/queries.ts';
import {
  decisionsOf,
  requestOf,
  SYNC_ACTOR,
  withDecisions,
  type ApprovalChange,
} from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import type { Library } from '#core/library/library.ts';
import { sameJson } from '#shared/json.ts';
import type { Decision, DecisionType, RequestedCall } from '#shared/model/approval.ts';
import { decidersOf } from './trail.ts';

const OBJECTIONS: DecisionType[] = ['reject', 'abort', 'respond', 'edit'];

interface Objection {
  decision: Decision;
  decider: string | null;
}

/** Whether it keeps the call from running as the agent asked. */
export function isObjection(decision: Decision | null | undefined): decision is Decision {
  return decision != null && OBJECTIONS.includes(decision.type);
}

function objectionIn(library: Library, row: ApprovalRow, index: number): Objection | null {
  const decision = decisionsOf(row, requestOf(row))[index];
  // An edit also approves, and so is good for one run.
  if (!isObjection(decision) || (decision.type === 'edit' && row.state === 'applied')) return null;
  return { decision, decider: decidersOf(library, row.id)[index] ?? null };
}

/** A call returns under another approval when the agent regroups its batch, or asks from a copy of the step. */
function objectionElsewhere(library: Library, row: ApprovalRow, call: RequestedCall): Objection | null {
  if (call.callId === undefined) return null;
  for (const other of approvalsNaming(library, row, call.callId)) {
    const index = requestOf(other).calls.findIndex(
      (each) =>
        each.callId === call.callId && each.name === call.name && sameJson(each.arguments, call.arguments),
    );
    // Once the agent has heard it, a like call in a new request is a new try: some models repeat their ids.
    if (index >= 0) return other.state === 'applied' ? null : objectionIn(library, other, index);
  }
  return null;
}

/** What restores the objections to the calls of a request that has just been found, or null if there are none. */
export function standingObjections(
  library: Library,
  row: ApprovalRow,
  { calls, together }: ApprovalRequest,
): ApprovalChange | null {
  const found = calls.map(
    (call, index) => objectionIn(library, row, index) ?? objectionElsewhere(library, row, call),
  );
  const standing = calls.map((call, index) => {
    const objection = together ? found.find(Boolean) : found[index];
    return objection && call.choices.includes(objection.decision.type) ? objection : null;
  });
  const first = standing.find(Boolean);
  if (!first) return null;
  const decisions = standing.map((objection) => objection?.decision ?? null);
  const change = {
    ...withDecisions(decisions, first.decider ?? SYNC_ACTOR),
    deciders: standing.map((objection) => objection?.decider ?? null),
  };
  if (change.state === 'pending')
    return {
      ...change,
      detail: 'The agent is asking again. The calls that you rejected or edited keep that decision.',
    };
  // Sending it again unasked might loop with an agent that keeps asking.
  const detail =
    'The agent is asking again, and no longer has your answer. Retry to send it again, or withdraw it.';
  return { ...change, state: 'failed', deliverer: null, detail };
}
