import type { EngineContext } from '#core/features/context.ts';
import { requireApproval } from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { EngineMethod, Handlers } from '#shared/api.ts';
import type { APPROVAL_METHODS } from '#shared/api/approvals.ts';
import { combine } from '#shared/combine.ts';
import type { Approval } from '#shared/model/approval.ts';
import { agentHandlers } from './agent-handlers.ts';
import { answer, decide, handBack, retry, withdraw } from './decide.ts';
import { checkUnchanged, previewApproval, previewOutside } from './files/preview.ts';
import { listApprovals, listAudit, readInbox, toApproval } from './list.ts';
import { ruleHandlers } from './rules/handlers.ts';
import { readTrail } from './trail.ts';

function requestHandlers(
  context: EngineContext,
): Handlers<Extract<EngineMethod, `${'approvals' | 'audit'}.${string}`>> {
  const { library } = context;
  /** A refusal can change the approval too, when it turns out to have been resolved elsewhere. */
  const announced = async (id: string, change: () => Promise<ApprovalRow>): Promise<Approval> => {
    const { sessionId } = requireApproval(library, id);
    try {
      return toApproval(library, await change());
    } finally {
      context.announce([sessionId]);
    }
  };
  return {
    'approvals.inbox': ({ limit }) => readInbox(library, limit),
    'approvals.list': (query) => listApprovals(library, query),
    'approvals.get': ({ id }) => toApproval(library, requireApproval(library, id)),
    'approvals.audit': ({ id }) => readTrail(library, requireApproval(library, id).id),
    'approvals.preview': ({ id }) => previewApproval(context, id),
    'approvals.previewOutside': ({ id, call, file }) => previewOutside(context, id, call, file),
    'approvals.decide': ({ id, decision, call, seen }) => {
      checkUnchanged(context, { id, seen, decision });
      return announced(id, () => decide(context, id, decision, call));
    },
    'approvals.answer': ({ id, value, fixedOrder }) =>
      announced(id, () => answer(context, id, value, fixedOrder)),
    'approvals.retry': ({ id, seen }) => {
      checkUnchanged(context, { id, seen });
      return announced(id, () => retry(context, id));
    },
    'approvals.withdraw': ({ id }) => announced(id, () => withdraw(context, id)),
    'approvals.handBack': ({ id }) => announced(id, () => handBack(context, id)),
    'audit.list': (query) => listAudit(library, query),
  };
}

export function approvalHandlers(context: EngineContext): Handlers<keyof typeof APPROVAL_METHODS> {
  return combine(requestHandlers(context), ruleHandlers(context), agentHandlers(context));
}
