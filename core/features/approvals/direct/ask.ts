import { randomUUID } from 'node:crypto';
import { openBeacon } from '#core/ipc/beacon.ts';
import { orphanedApprovals } from '#core/library/approvals/queries.ts';
import {
  answerOf,
  changeApproval,
  findApproval,
  insertApproval,
  requestOf,
  requireApproval,
} from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { ApprovalRequest, SessionRef } from '#core/library/contract/updates.ts';
import { approvalIdOf, checkpointIdOf, sessionIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import { sendSignal } from '#core/library/signal.ts';
import { projectOf } from '#core/library/write/project.ts';
import { sameJson, type Json } from '#shared/json.ts';
import type { Decision, RequestedCall } from '#shared/model/approval.ts';
import type { Guidance } from '#shared/model/field.ts';
import { applyRules } from '../rules/apply.ts';
import { checkAskers, noteGone } from './askers.ts';
import { linkToSteps } from './link.ts';

/** A question from a process that waits for the answer itself: a gate, a hook, the agent client. */
export interface Question {
  /** The run that asks. The library need not have it. */
  source: string;
  session: SessionRef;
  /** Stands in for the run's own until the library has the run. */
  title?: string;
  cwd?: string;
  call: RequestedCall;
  /** The agent's reason for asking. */
  reason?: Json;
  /** The native id of its step. Without it, the step is found by the call. */
  checkpoint?: string;
  guidance?: Guidance;
  /** It outlives its asker, and the next to ask exactly the same in this run and folder takes it over. */
  durable?: boolean;
  /** The agent's own terminal can answer too, and the question can be handed back to it. */
  terminal?: boolean;
}

/** The reason to abort `ask` with, which says how the approval ends. Any other reason counts as the asker's death. */
export class GiveUp extends Error {
  readonly state: 'expired' | 'resolved-elsewhere';

  constructor(state: GiveUp['state'], detail: string) {
    super(detail);
    this.state = state;
  }
}

export interface AskOptions {
  /** Who the audit names as the asker. */
  actor: string;
  signal?: AbortSignal;
  /** Runs once the request is in the library and a person has to answer it. */
  onWaiting?(id: string): void;
}

export interface Outcome {
  id: string;
  /** Null when it ended without one. `detail` then says why. */
  decision: Decision | null;
  detail: string | null;
}

/** Of the durable requests that nobody waits on, takes the one for this call, and ends any that it outdates. */
function takeOver(
  library: Library,
  sessionId: string,
  { call, cwd }: Question,
  actor: string,
): ApprovalRow | undefined {
  const orphans = orphanedApprovals(library, sessionId)
    .map((row) => ({ row, request: requestOf(row) }))
    // Runs in two projects may share a name, and the same call does something else in each.
    .filter(({ request }) => request.direct?.cwd === (cwd ?? null))
    .filter(({ request }) => request.direct?.durable && request.calls[0]?.name === call.name);
  const same = orphans.find(({ request }) => sameJson(request.calls[0]?.arguments, call.arguments));
  if (same) return same.row;
  for (const { row } of orphans.filter(({ request }) => request.calls[0]?.callId === call.callId)) {
    changeApproval(library, row, actor, {
      state: 'expired',
      detail: 'The agent asked again with other arguments.',
    });
  }
  return undefined;
}

function record(library: Library, question: Question, asker: string, actor: string): ApprovalRow {
  const { source, session, call, cwd, checkpoint = null, durable = false, terminal = false } = question;
  const sessionId = sessionIdOf(source, session);
  const orphan = durable ? takeOver(library, sessionId, question, actor) : undefined;
  if (orphan) {
    const state = orphan.state === 'pending' ? 'pending' : 'decided';
    return changeApproval(library, orphan, actor, { state, asker, detail: null });
  }
  const title = question.title ?? session.nativeId;
  const request: ApprovalRequest = {
    key: randomUUID(),
    checkpoint,
    at: null,
    calls: [call],
    question: question.reason,
    guidance: question.guidance,
    address: null,
    direct: {
      source,
      title,
      cwd: cwd ?? null,
      project: cwd ? projectOf(cwd).project : null,
      durable,
      terminal,
    },
  };
  const row = insertApproval(library, request, actor, {
    id: approvalIdOf(sessionId, request),
    sessionId,
    asker,
    checkpointId: checkpoint === null ? null : checkpointIdOf(sessionId, checkpoint),
    callId: call.callId ?? null,
    withdrawable: Number(durable),
  });
  return applyRules(library, row);
}

/** Takes the decision, or gives up if `signal` says so. Returns null while there is reason to wait. */
function settle(library: Library, id: string, { actor, signal }: AskOptions): Outcome | null {
  const state = findApproval(library, id)?.state;
  if (!state) return { id, decision: null, detail: 'Its session was deleted.' };
  if (state === 'pending' && !signal?.aborted) return null;
  return library.writeApprovals(() => {
    const row = requireApproval(library, id);
    if (row.state !== 'pending' && row.state !== 'decided') return { id, decision: null, detail: row.detail };
    const answer = answerOf(row);
    const ending = signal?.reason instanceof GiveUp ? signal.reason : undefined;
    // A decision that beat the timeout stands. One that nobody is left to act on does not.
    if (answer?.type === 'decisions' && (!signal?.aborted || ending?.state === 'expired')) {
      const taken = requestOf(row).direct?.durable ? 'applied' : 'delivered';
      changeApproval(library, row, actor, { state: taken, asker: null, handedOver: 1 });
      return { id, decision: answer.decisions[0] ?? null, detail: row.detail };
    }
    if (!signal?.aborted) return null;
    const { detail } = ending
      ? changeApproval(library, row, actor, { state: ending.state, asker: null, detail: ending.message })
      : noteGone(library, id, row.asker);
    return { id, decision: null, detail };
  });
}

/** Records a request, applies the rules, and waits, without using the processor, until it has an outcome. */
export async function ask(library: Library, question: Question, options: AskOptions): Promise<Outcome> {
  const announce = (): void => sendSignal(library.path, randomUUID());
  let wakeUp = Promise.withResolvers<void>();
  const wake = (): void => wakeUp.resolve();
  const beacon = await openBeacon(wake);
  options.signal?.addEventListener('abort', wake);
  try {
    if (question.durable) await checkAskers(library);
    const { id, sessionId, state } = library.writeApprovals(() =>
      record(library, question, beacon.address, options.actor),
    );
    linkToSteps(library, sessionId);
    if (state === 'pending') {
      announce();
      options.onWaiting?.(id);
    }
    for (; ; wakeUp = Promise.withResolvers()) {
      const outcome = settle(library, id, options);
      if (outcome) return outcome;
      await wakeUp.promise;
    }
  } finally {
    options.signal?.removeEventListener('abort', wake);
    beacon.close();
    announce();
  }
}

/** For a decision that was taken and then could not be passed on to the agent. */
export function reportLost(library: Library, id: string, actor: string, detail: string): void {
  changeApproval(library, requireApproval(library, id), actor, { state: 'abandoned', handedOver: 0, detail });
  sendSignal(library.path, randomUUID());
}
