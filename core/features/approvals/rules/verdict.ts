import type { ChainPart, RuleDraft } from '#shared/model/rule.ts';
import { matchRule, rulesOnTool, type Call } from './match.ts';
import { partsOf, type Part } from './parts.ts';
import type { Place } from './place.ts';
import type { Match } from './wildcard.ts';

export interface RulesInForce<Rule extends RuleDraft> {
  deciding: Rule[];
  /** They may not be meant for this request. They decide nothing, but a deny among them keeps it for the person. */
  doubtful: Rule[];
}

type Finding<Rule extends RuleDraft> =
  { status: 'allowed' | 'denied'; rule: Rule } | { status: 'doubted' | 'uncovered' };

/** Deny wins, and a deny that cannot tell leaves it to the person. */
function judge<Rule extends RuleDraft>(
  { deciding, doubtful }: RulesInForce<Rule>,
  call: Call,
  place: Place,
): Finding<Rule> {
  const denies = rulesOnTool([...deciding, ...doubtful], 'deny', call.name);
  const matches = denies.map((rule) => matchRule(rule, call, place));
  const deny = denies.find((rule, index) => matches[index] === 'yes' && deciding.includes(rule));
  if (deny) return { status: 'denied', rule: deny };
  if (matches.some((match) => match !== 'no')) return { status: 'doubted' };
  const allow = rulesOnTool(deciding, 'allow', call.name).find(
    (rule) => matchRule(rule, call, place) === 'yes',
  );
  return allow ? { status: 'allowed', rule: allow } : { status: 'uncovered' };
}

function judgePart<Rule extends RuleDraft>(
  rules: RulesInForce<Rule>,
  part: Part,
  place: Place,
): ChainPart<Rule> {
  const { text } = part;
  if ('obstacle' in part) return { text, status: 'for-person', reason: part.obstacle };
  const chainsFirst = rules.deciding.toSorted(
    (a, b) => Number(b.inChains ?? false) - Number(a.inChains ?? false),
  );
  const found = judge({ ...rules, deciding: chainsFirst }, part.call, place);
  if (found.status === 'doubted')
    return { text, status: 'for-person', reason: 'A deny rule may apply to it.' };
  if (!('rule' in found)) return { text, status: 'uncovered' };
  const isAlone = found.status === 'allowed' && !found.rule.inChains;
  return { text, rule: found.rule, status: isAlone ? 'allowed-alone' : found.status };
}

export function chainPartsFor(rules: RulesInForce<RuleDraft>, call: Call, place: Place): Part[] | null {
  const all = [...rules.deciding, ...rules.doubtful];
  return partsOf(
    [...rulesOnTool(all, 'allow', call.name), ...rulesOnTool(all, 'deny', call.name)],
    call,
    place,
  );
}

/** What the rules make of each part of a call's chain, or null if it is none. */
export function judgeChain<Rule extends RuleDraft>(
  rules: RulesInForce<Rule>,
  call: Call,
  place: Place,
): ChainPart<Rule>[] | null {
  return chainPartsFor(rules, call, place)?.map((part) => judgePart(rules, part, place)) ?? null;
}

function allowingEveryPart<Rule extends RuleDraft>(
  rules: RulesInForce<Rule>,
  call: Call,
  place: Place,
): Rule[] {
  if (!rulesOnTool(rules.deciding, 'allow', call.name).some(({ inChains }) => inChains)) return [];
  if (rulesOnTool(rules.doubtful, 'deny', call.name).some((rule) => matchRule(rule, call, place) === 'yes'))
    return [];
  const parts = judgeChain(rules, call, place) ?? [];
  const allows = parts.flatMap((part) => (part.status === 'allowed' ? part.rule : []));
  return allows.length === parts.length ? [...new Set(allows)] : [];
}

/** The rules that decide a call: one deny, the allows that cover it between them, or none. */
export function decidingRules<Rule extends RuleDraft>(
  rules: RulesInForce<Rule>,
  call: Call,
  place: Place,
): Rule[] {
  const found = judge(rules, call, place);
  return 'rule' in found ? [found.rule] : allowingEveryPart(rules, call, place);
}

/** Whether a rule matches a call, or a part of a chain whose other parts `others` allow. */
export function matchWithOtherRules(others: RuleDraft[], rule: RuleDraft, call: Call, place: Place): Match {
  const whole = matchRule(rule, call, place);
  if (whole === 'yes' || rule.effect === 'deny') return whole;
  const deciding = [rule, ...others.filter(({ effect }) => effect === 'allow')];
  return rule.inChains && allowingEveryPart({ deciding, doubtful: [] }, call, place).includes(rule)
    ? 'yes'
    : whole;
}
