import { changeApproval, requestOf, withDecisions } from '#core/library/approvals/records.ts';
import { countRuleUse } from '#core/library/approvals/rules.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { Library } from '#core/library/library.ts';
import type { Decision, RequestedCall } from '#shared/model/approval.ts';
import { describeRule, type Rule } from '#shared/model/rule.ts';
import { placeOf } from './place.ts';
import { rulesInForce } from './scope.ts';
import { decidingRules } from './verdict.ts';
import { withholdsAllows } from './withheld.ts';

function decisionOf(rule: Rule | undefined, call: RequestedCall): Decision | null {
  if (!rule) return null;
  const decision: Decision =
    rule.effect === 'allow'
      ? { type: 'approve' }
      : { type: 'reject', reason: rule.reason || `The user has a rule against this: ${describeRule(rule)}.` };
  return call.choices.includes(decision.type) ? decision : null;
}

function actorOf(rules: Rule[]): string {
  return rules.map(({ id }) => `rule ${id}`).join(', ');
}

/**
 * Lets the rules decide a request that has just been recorded, in the transaction that recorded it, so that
 * it is never shown undecided. The caller delivers it if it comes back `decided`.
 */
export function applyRules(library: Library, row: ApprovalRow): ApprovalRow {
  const { calls, together, snapshot, freeForm, onlyDenyRules } = requestOf(row);
  if (snapshot || freeForm) return row;
  const place = placeOf(library, row);
  const rules = rulesInForce(library, row.sessionId, place, row.requestedAt);
  if (onlyDenyRules || withholdsAllows(library, row.storeId, row.requestedAt))
    rules.deciding = rules.deciding.filter(({ effect }) => effect === 'deny');

  let deciding = calls.map((call) => decidingRules(rules, call, place));
  const denying = deciding.find(([rule]) => rule?.effect === 'deny');
  if (together && denying) deciding = calls.map(() => denying);
  const decisions = calls.map((call, index) => decisionOf(deciding[index]?.[0], call));
  const used = [...new Set(deciding.filter((_rules, index) => decisions[index]).flat())];
  if (used.length === 0 || (together && decisions.includes(null))) return row;

  for (const { id } of used) countRuleUse(library, id);
  const actor = actorOf(used);
  const detail = used.map((rule) => `${describeRule(rule)}.`).join(' ');
  const deciders = deciding.map((each) => actorOf(each) || null);
  return changeApproval(library, row, actor, { ...withDecisions(decisions, actor), deciders, detail });
}
