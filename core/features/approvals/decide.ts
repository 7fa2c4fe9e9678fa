import {
  changeApproval,
  decisionsOf,
  requestOf,
  requireApproval,
  UNDECIDED,
  withAnswer,
  withDecisions,
  type ApprovalChange,
} from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import { findStore } from '#core/library/stores.ts';
import { codeOf, messageOf, StepbackError } from '#shared/errors.ts';
import type { Json } from '#shared/json.ts';
import type { ApprovalState, Decision } from '#shared/model/approval.ts';
import { isUrl } from '#shared/url.ts';
import { routeOf, type ApprovalContext } from './channel.ts';
import { confirmApproval, isBeingDelivered, lookAtChannel } from './confirm.ts';
import { afterFailure, checkAnswerable, checkTakesValue, withDecision } from './decision-checks.ts';
import { checkAsker, handOver } from './direct/askers.ts';
import { noteOnSuggestion } from './suggestions/bypasses.ts';

export interface DecisionContext extends ApprovalContext {
  actor: string;
}

const TOO_LATE: Record<ApprovalState, string> = {
  pending: 'It has not been decided.',
  decided: 'It has already been decided, and is being delivered.',
  delivered: 'It has already been decided and delivered.',
  applied: 'It has already been decided, and the agent has used the answer.',
  failed: 'It has already been decided, and the delivery failed.',
  abandoned: 'The agent that asked has gone.',
  expired: 'It has expired.',
  'resolved-elsewhere': 'It has already been resolved outside Stepback.',
};

const AGENT_HAS_IT = 'The agent has the answer, and it cannot be taken back.';

function expectState(row: ApprovalRow, ...states: ApprovalState[]): void {
  if (!states.includes(row.state))
    throw new StepbackError('conflict', `Approval ${row.id}: ${TOO_LATE[row.state]}`);
}

/** The approval as it stands, once an asker's death or a delivery that a crash cut short has been looked into. */
async function recover(context: DecisionContext, id: string): Promise<ApprovalRow> {
  const row = requireApproval(context.library, id);
  if (row.snapshot) checkAnswerable(requestOf(row));
  if (row.storeId === null) return checkAsker(context.library, row);
  return row.state === 'decided' && !isBeingDelivered(row) ? confirmApproval(context, row) : row;
}

export async function deliver(context: DecisionContext, row: ApprovalRow): Promise<ApprovalRow> {
  const { library, actor } = context;
  if (row.storeId === null) return handOver(library, row);
  let detail: string | undefined;
  try {
    const { channel, delivery } = routeOf(context, row);
    ({ detail } = await channel.deliver(delivery));
  } catch (error) {
    const state = codeOf(error) === 'conflict' ? 'resolved-elsewhere' : 'failed';
    // The server may have taken the answer, and only its reply was lost.
    const mayHaveArrived = codeOf(error) === 'unreachable' ? { handedOver: 1 } : {};
    const ended = changeApproval(library, row, actor, { state, detail: messageOf(error), ...mayHaveArrived });
    if (state === 'failed') return ended;
    throw error;
  }
  const delivered = changeApproval(library, row, actor, {
    state: 'delivered',
    handedOver: 1,
    detail: detail ?? null,
  });
  // A quick agent may have gone on already, while no sync would touch an approval that was being delivered.
  return delivered.state === 'delivered' ? confirmApproval(context, delivered) : delivered;
}

/** Makes a change durable under the write lock, so that the first one wins, and then delivers a complete answer. */
async function commitThenDeliver(
  context: DecisionContext,
  id: string,
  changeOf: (row: ApprovalRow) => ApprovalChange,
): Promise<ApprovalRow> {
  const { library, actor } = context;
  await recover(context, id);
  const row = library.writeApprovals(() => {
    const current = requireApproval(library, id);
    expectState(current, 'pending', 'failed');
    checkAnswerable(requestOf(current));
    return changeApproval(library, current, actor, changeOf(current));
  });
  return row.state === 'decided' ? deliver(context, row) : row;
}

/** No new answer takes the place of one that a server may hold. */
async function checkNotArrived(context: DecisionContext, id: string): Promise<void> {
  const row = requireApproval(context.library, id);
  if (row.state !== 'failed' || !row.handedOver) return;
  if (!isUrl(findStore(context.library, row.storeId)?.path ?? '') || (await lookAtChannel(context, row)))
    return;
  throw new StepbackError(
    'failed',
    'The earlier answer may have reached the server, which cannot be asked now. Try again when it is back.',
  );
}

export async function decide(
  context: DecisionContext,
  id: string,
  decision: Decision,
  callNumber?: number,
): Promise<ApprovalRow> {
  await checkNotArrived(context, id);
  return commitThenDeliver(context, id, (row) => {
    const request = requestOf(row);
    const made = decisionsOf(row, request);
    const standing = row.state === 'failed' ? afterFailure(request, made, decision, callNumber) : made;
    return {
      ...withDecisions(withDecision(request, standing, decision, callNumber), context.actor),
      ...noteOnSuggestion(context.library, row, request.calls, decision),
      deciders: standing.map((earlier) => (earlier ? null : context.actor)),
    };
  });
}

export async function answer(
  context: DecisionContext,
  id: string,
  value: Json,
  fixedOrder: boolean,
): Promise<ApprovalRow> {
  await checkNotArrived(context, id);
  return commitThenDeliver(context, id, (row) => {
    checkTakesValue(requestOf(row), fixedOrder);
    return withAnswer({ type: 'value', value }, context.actor);
  });
}

export function retry(context: DecisionContext, id: string): Promise<ApprovalRow> {
  return commitThenDeliver(context, id, (row) => {
    expectState(row, 'failed');
    return { state: 'decided', deliverer: process.pid, detail: null };
  });
}

/** Takes back whatever has been decided, as long as the agent has not used it. */
export async function withdraw(context: DecisionContext, id: string): Promise<ApprovalRow> {
  const { library, actor } = context;
  let row = await recover(context, id);
  if (row.storeId === null && row.handedOver) throw new StepbackError('conflict', AGENT_HAS_IT);
  if (row.state === 'delivered' || row.state === 'failed') row = await confirmApproval(context, row);
  if (row.state !== 'pending' || row.decisions === UNDECIDED.decisions)
    expectState(row, 'delivered', 'failed');

  if (row.handedOver) {
    const { channel, delivery } = routeOf(context, row);
    if ((await channel.confirm(delivery)).state !== 'absent') {
      if (!channel.retract) throw new StepbackError('conflict', AGENT_HAS_IT);
      await channel.retract(delivery);
    }
  }
  return library.writeApprovals(() => {
    // A sync may have noticed the retraction meanwhile. Only a new answer is a reason to stop.
    const current = requireApproval(library, id);
    if (current.answer !== row.answer) expectState(current, 'pending');
    expectState(current, 'pending', 'delivered', 'failed');
    return changeApproval(library, current, actor, UNDECIDED);
  });
}

/** Ends the wait with no decision, so that the agent's own prompt applies. */
export async function handBack(context: DecisionContext, id: string): Promise<ApprovalRow> {
  const ended = await commitThenDeliver(context, id, (row) => {
    if (!requestOf(row).direct?.terminal)
      throw new StepbackError(
        'unsupported',
        'This agent has no terminal prompt to hand the request back to.',
      );
    return { state: 'resolved-elsewhere', detail: 'It was handed back to the terminal.' };
  });
  return checkAsker(context.library, ended);
}
