import { messageOf, StepbackError } from '#shared/errors.ts';
import { asObject } from '#shared/json.ts';
import type { Answer } from '#shared/model/approval.ts';
import type { ApprovalChannel, Confirmation, Delivery } from '../../source.ts';
import { follow, type FollowedLog } from '../followed-log.ts';
import { approvalLogOf, dataFile, layoutOf, type Layout } from '../layout.ts';
import { exchangesOf, stepsOf } from '../steps.ts';
import { THREAD_LOG } from '../thread.ts';
import { readSessionNow } from '../unit-files.ts';
import { ACTOR, appendDecision, APPROVAL_LOG, type Approvals, type Verdict } from './log.ts';
import { addressSchema, requestNamedBy, type Address } from './requests.ts';
import { sendDecision, serverSchema } from './server.ts';

const RECORDED = 'Recorded. An approved call runs when the agent tries it again.';
const NOT_WOKEN =
  'The server recorded it, but the agent does not run inside that server and was not woken. ' +
  'If it is `codetether run` 4.7.4, stop it and ask again in `codetether tui`.';

function verdictOf(answer: Answer): Verdict {
  const [decision] = answer.type === 'decisions' ? answer.decisions : [];
  if (decision?.type === 'approve') return { status: 'approved', reason: 'approved in Stepback' };
  if (decision?.type === 'reject')
    return { status: 'denied', reason: decision.reason || 'rejected in Stepback' };
  throw new StepbackError('unsupported', 'codetether takes only an approval or a rejection.');
}

interface LoggedStatus {
  path: string;
  log: FollowedLog<Approvals>;
  /** `absent` while the request is open, and `delivered` when the log has this very answer. */
  confirmation: Confirmation;
}

async function readLoggedStatus({ store, request, answer }: Delivery): Promise<LoggedStatus> {
  const { id, resource } = addressSchema.parse(request.address);
  const path = approvalLogOf(layoutOf(store.path))?.path;
  const log = await follow(APPROVAL_LOG, path);
  const [decision, later] = log.state.decisions.get(id) ?? [];
  let confirmation: Confirmation = { state: later?.reason.includes('consumed') ? 'applied' : 'delivered' };
  if (log.state.requests.get(id)?.resource !== resource) {
    confirmation = { state: 'abandoned', detail: 'The request is no longer in codetether’s approval log.' };
  } else if (!decision) {
    confirmation = { state: 'absent' };
  } else if (decision.decided_by !== ACTOR || decision.status !== verdictOf(answer).status) {
    confirmation = {
      state: 'resolved-elsewhere',
      detail: `It was ${decision.status} by ${decision.decided_by}.`,
    };
  }
  return { path: path ?? store.path, log, confirmation };
}

/** False when the log already has this answer. */
function isOpen({ confirmation }: LoggedStatus): boolean {
  if ('detail' in confirmation) throw new StepbackError('conflict', confirmation.detail);
  return confirmation.state === 'absent';
}

async function deliver(delivery: Delivery): Promise<{ detail?: string }> {
  const { situation, id } = addressSchema.parse(delivery.request.address);
  const verdict = verdictOf(delivery.answer);
  const server = serverSchema.safeParse(delivery.store.secret).data;
  let logged = await readLoggedStatus(delivery);
  if (!isOpen(logged)) return {};

  let serverTrouble = '';
  if (server) {
    try {
      const woke = await sendDecision(server, id, verdict);
      return {
        detail: woke ? 'The server woke the agent.' : situation === 'returned' ? RECORDED : NOT_WOKEN,
      };
    } catch (error) {
      // Somebody else may have decided, or only the reply was lost.
      logged = await readLoggedStatus(delivery);
      if (!isOpen(logged)) return {};
      if (situation === 'waiting') throw error;
      serverTrouble = ` It went straight to the log. ${messageOf(error)}`;
    }
  }
  if (situation === 'waiting') {
    // After an append the server would refuse the request as decided, and never wake the agent.
    throw new StepbackError(
      'failed',
      'A waiting agent can only be reached through its server. Pair this store with it.',
    );
  }
  appendDecision(logged.path, logged.log, id, verdict);
  return { detail: RECORDED + serverTrouble };
}

async function progressOfWait(
  layout: Layout,
  { id, session }: Address,
  logged: Confirmation,
): Promise<Confirmation> {
  const { turns } = (await follow(THREAD_LOG, dataFile(layout, 'threads', `${session}.jsonl`)?.path)).state;
  for (const turn of turns) {
    const call = turn.calls.find(({ approvalId }) => approvalId === id);
    if (!call) continue;
    if (call.endedAt !== undefined && logged.state === 'delivered') return { state: 'applied' };
    if (call.endedAt !== undefined)
      return { state: 'resolved-elsewhere', detail: 'The run went on without this decision.' };
    if (turn.end || turn !== turns.at(-1))
      return { state: 'abandoned', detail: 'The run that asked has ended.' };
  }
  return logged;
}

/** Applied once the agent has come back with the request's id, and got what was decided. */
function progressOfRetry(layout: Layout, { id, session }: Address, { status }: Verdict): Confirmation {
  const retries = stepsOf(readSessionNow(layout, session)?.messages ?? [], [])
    .flatMap(exchangesOf)
    .filter(({ call, result }) => result && asObject(call.arguments).approval_id === id);
  const isApplied = retries.some(({ result }) => status === 'denied' || requestNamedBy(result) === undefined);
  return { state: isApplied ? 'applied' : 'delivered' };
}

async function confirm(delivery: Delivery): Promise<Confirmation> {
  const address = addressSchema.parse(delivery.request.address);
  const layout = layoutOf(delivery.store.path);
  const { confirmation } = await readLoggedStatus(delivery);
  if (confirmation.state !== 'absent' && confirmation.state !== 'delivered') return confirmation;
  if (address.situation === 'waiting') return progressOfWait(layout, address, confirmation);
  return confirmation.state === 'absent'
    ? confirmation
    : progressOfRetry(layout, address, verdictOf(delivery.answer));
}

export const approvalChannel: ApprovalChannel = { deliver, confirm };
