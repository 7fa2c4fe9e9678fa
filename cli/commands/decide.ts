import type { Engine } from '#core/host/engine.ts';
import { StepbackError } from '#shared/errors.ts';
import { parseJsonOrText } from '#shared/json.ts';
import type { Approval, ApprovalState, Decision } from '#shared/model/approval.ts';
import type { JsonArgument } from '../definitions/define.ts';
import type { Invoked, Report } from '../run.ts';
import { progressText } from '../text/approval.ts';
import { continueAfter, isHosted, requireLaunch } from './resume.ts';

/** A batch that is only partly decided is still `pending`. */
const SUCCESSES: ApprovalState[] = ['pending', 'delivered', 'applied'];

function reportOf(approval: Approval): Report {
  const failed = !SUCCESSES.includes(approval.state);
  const notes = failed ? ['stepback: The answer did not reach the agent.'] : [];
  return { json: approval, text: () => progressText(approval), notes, failed };
}

async function decide(
  engine: Engine,
  id: string,
  call: number | undefined,
  decision: Decision,
  seen?: string,
): Promise<Report> {
  return reportOf(await engine.call('approvals.decide', { id, call, decision, seen }));
}

export async function approve(
  engine: Engine,
  id: string,
  options: {
    call?: number;
    arguments?: JsonArgument;
    forSession?: boolean;
    suggestion?: number;
    continue?: boolean;
    seen?: string;
  },
  invoked: Invoked,
): Promise<Report> {
  const decision: Decision = options.arguments
    ? { type: 'edit', arguments: options.arguments.json }
    : options.forSession
      ? { type: 'approve-for-session' }
      : { type: 'approve', suggestion: options.suggestion };
  if (!options.continue) return decide(engine, id, options.call, decision, options.seen);

  const { sessionId, direct } = await engine.call('approvals.get', { id });
  if (direct) throw new StepbackError('invalid', 'This agent is still running, so it needs no --continue.');
  if (await isHosted(engine, sessionId)) return decide(engine, id, options.call, decision, options.seen);
  await requireLaunch(engine, sessionId);
  const approval = await engine.call('approvals.decide', {
    id,
    call: options.call,
    decision,
    seen: options.seen,
  });
  const report = reportOf(approval);
  if (approval.state === 'delivered') return continueAfter(engine, sessionId, invoked, report);
  const note = `stepback: The resume command was not started, because the approval is ${approval.state}.`;
  return { ...report, notes: [...(report.notes ?? []), note] };
}

export function reject(
  engine: Engine,
  id: string,
  { call, reason, abort }: { call?: number; reason?: string; abort?: boolean },
): Promise<Report> {
  return decide(engine, id, call, abort ? { type: 'abort' } : { type: 'reject', ...(reason && { reason }) });
}

export function respond(
  engine: Engine,
  id: string,
  { call, message }: { call?: number; message: string },
): Promise<Report> {
  return decide(engine, id, call, { type: 'respond', message });
}

export async function answer(
  engine: Engine,
  id: string,
  { value, fixedOrder }: { value: JsonArgument; fixedOrder?: boolean },
): Promise<Report> {
  return reportOf(await engine.call('approvals.answer', { id, value: value.json, fixedOrder }));
}

export async function retry(engine: Engine, id: string, { seen }: { seen?: string }): Promise<Report> {
  return reportOf(await engine.call('approvals.retry', { id, seen }));
}

export async function withdraw(engine: Engine, id: string): Promise<Report> {
  const approval = await engine.call('approvals.withdraw', { id });
  return { json: approval, text: () => `Withdrawn. ${progressText(approval)}` };
}

/** Each answer is a label or free text, or a JSON list of them where a question takes several. */
export function choose(engine: Engine, id: string, given: string[]): Promise<Report> {
  const answers = given.map((text) => {
    const list = parseJsonOrText(text);
    return Array.isArray(list) && list.every((each) => typeof each === 'string') ? list : [text];
  });
  return decide(engine, id, undefined, { type: 'choose', answers });
}

export async function handBack(engine: Engine, id: string): Promise<Report> {
  const approval = await engine.call('approvals.handBack', { id });
  return { json: approval, text: () => progressText(approval) };
}
