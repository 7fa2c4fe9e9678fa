import { requestOf, requireApproval } from '#core/approvals/records.ts';
import { placeOf } from '#core/approvals/rules/apply.ts';
import { draftRule } from '#core/approvals/rules/draft.ts';
import { checkRule, listRules, revokeRule, saveRule } from '#core/approvals/rules/records.ts';
import { matchRule } from '#core/approvals/rules/verdict.ts';
import type { EngineContext } from '#core/context.ts';
import type { ApprovalRow } from '#core/library/approvals-schema.ts';
import type { EngineMethod, Handlers } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { RequestedCall } from '#shared/model/approval.ts';
import type { Rule } from '#shared/model/rule.ts';

function callOf(row: ApprovalRow, number: number): RequestedCall {
  const call = requestOf(row).calls[number - 1];
  if (!call) throw new StepbackError('invalid', `Approval ${row.id} has no call ${number}.`);
  if (call.form) throw new StepbackError('unsupported', 'No rule answers a plan or a question.');
  return call;
}

export function ruleHandlers(context: EngineContext): Handlers<Extract<EngineMethod, `rules.${string}`>> {
  const { library } = context;
  const announced = (rule: Rule): Rule => {
    context.announce([]);
    return rule;
  };
  return {
    'rules.list': () => listRules(library),
    'rules.save': ({ id, rule }) => announced(saveRule(library, rule, id)),
    'rules.revoke': ({ id }) => announced(revokeRule(library, id)),
    'rules.draft': ({ approvalId, call }) => {
      const row = requireApproval(library, approvalId);
      return draftRule(callOf(row, call), row.sessionId);
    },
    'rules.try': ({ approvalId, call, rule }) => {
      const row = requireApproval(library, approvalId);
      checkRule(rule);
      return matchRule(rule, callOf(row, call), placeOf(library, row));
    },
  };
}
