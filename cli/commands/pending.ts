import type { Engine } from '#core/host/engine.ts';
import type { Approval, ApprovalState } from '#shared/model/approval.ts';
import { allPages } from '../all-pages.ts';
import { previewsOf } from '../previews.ts';
import type { Invoked, Report } from '../run.ts';
import { approvalText } from '../text/approval.ts';
import { paragraphs } from '../text/layout.ts';

export const UNDELIVERED: ApprovalState[] = ['pending', 'decided', 'failed'];

/** Leaves out the requests in a recording, such as an example, since no agent waits for their answers. */
export async function liveApprovals(
  engine: Engine,
  states: ApprovalState[],
  sessionId: string | undefined,
): Promise<Approval[]> {
  const rows = await allPages((paging) => engine.call('approvals.list', { states, sessionId, ...paging }));
  return rows.filter((approval) => !approval.snapshot);
}

export async function pending(
  engine: Engine,
  options: { session?: string; all?: boolean },
  invoked: Invoked,
): Promise<Report> {
  const states: ApprovalState[] = options.all ? [...UNDELIVERED, 'delivered'] : ['pending'];
  const approvals = await liveApprovals(engine, states, options.session);
  const previews = await previewsOf(engine, approvals, invoked.optsWithGlobals());
  const text = (): string =>
    paragraphs(...approvals.map((approval) => approvalText(approval, previews.get(approval.id))));
  return { json: approvals, text: () => text() || 'Nothing is waiting.' };
}
