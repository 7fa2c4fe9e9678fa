import type { EngineContext } from '#core/features/context.ts';
import { decisionsOf, requestOf, requireApproval } from '#core/library/approvals/records.ts';
import { listRules } from '#core/library/approvals/rules.ts';
import type { Library } from '#core/library/library.ts';
import type { CheckedInput, EngineMethod, Handlers } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Rule, RuleDraft } from '#shared/model/rule.ts';
import { draftRule } from './draft.ts';
import { dryRun } from './dry-run.ts';
import type { Call } from './match.ts';
import { placeOf, type Place } from './place.ts';
import { checkRule, revokeRule, saveRule, tidyRule } from './records.ts';
import { rulesInForce } from './scope.ts';
import { chainPartsFor, judgeChain, matchWithOtherRules, type RulesInForce } from './verdict.ts';

type Target = Omit<CheckedInput<'rules.draft'>, 'effect'>;

interface Subject {
  call: Call;
  sessionId: string;
  place: Place;
  rules: RulesInForce<Rule>;
}

/** What a rule is made from. Of an edited call, an allow is about the edit and a deny about what it replaced. */
function subjectOf(library: Library, target: Target, effect: RuleDraft['effect']): Subject {
  const row = requireApproval(library, target.approvalId);
  const request = requestOf(row);
  const [asked, decision] = [request.calls[target.call - 1], decisionsOf(row, request)[target.call - 1]];
  if (!asked) throw new StepbackError('invalid', `Approval ${row.id} has no call ${target.call}.`);
  if (asked.form) throw new StepbackError('unsupported', 'No rule answers a plan or a question.');
  const edit = target.edited ?? (decision?.type === 'edit' ? decision.arguments : undefined);
  const whole = effect === 'allow' && edit !== undefined ? { ...asked, arguments: edit } : asked;

  const place = placeOf(library, row);
  const rules = rulesInForce(library, row.sessionId, place);
  const subject = { call: whole, sessionId: row.sessionId, place, rules };
  if (target.part === undefined) return subject;
  const part = chainPartsFor(rules, whole, place)?.[target.part - 1];
  if (!part) throw new StepbackError('invalid', `That call's command has no part ${target.part}.`);
  if ('obstacle' in part)
    throw new StepbackError('unsupported', `No rule covers that part. ${part.obstacle}`);
  return { ...subject, call: part.call };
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
    'rules.draft': ({ effect, ...target }) => {
      const { call, sessionId, place } = subjectOf(library, target, effect);
      const rule = draftRule(call, effect, {
        type: 'session',
        sessionId,
        project: place.project ?? undefined,
      });
      return target.part !== undefined && effect === 'allow' ? { ...rule, inChains: true } : rule;
    },
    'rules.try': ({ rule, ...target }) => {
      const { call, place, rules } = subjectOf(library, target, rule.effect);
      checkRule(rule);
      return matchWithOtherRules(rules.deciding, rule, call, place);
    },
    'rules.coverage': (target) => {
      const { call, place, rules } = subjectOf(library, target, 'allow');
      return judgeChain(rules, call, place);
    },
    'rules.dryRun': (input) => dryRun(context, { ...input, rule: tidyRule(library, input.rule) }),
  };
}
