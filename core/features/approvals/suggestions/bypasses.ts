import { listRules } from '#core/library/approvals/rules.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { Library } from '#core/library/library.ts';
import { suggestionChosen, type Decision, type RequestedCall } from '#shared/model/approval.ts';
import type { Rule } from '#shared/model/rule.ts';
import {
  describeSuggestion,
  type Suggestion,
  type SuggestionWithBypasses,
} from '#shared/model/suggestion.ts';
import { checkoutsOf, isInProject, placeOf } from '../rules/place.ts';
import { projectOfRule } from '../rules/scope.ts';
import { overlaps } from './overlap.ts';

/** A suggestion with the deny rules that it would get around, as the rules stand now. */
export function withBypassedRules(
  library: Library,
  row: ApprovalRow,
  suggestion: Suggestion,
): SuggestionWithBypasses {
  const place = placeOf(library, row);
  function isBypassed(rule: Rule): boolean {
    const project = projectOfRule(library, rule);
    // Another session's rule counts too: a permission reaches subagents, and a saved one the whole project.
    const isOwn = rule.scope.type === 'session' && rule.scope.sessionId === row.sessionId;
    if (project !== null && !isOwn && !suggestion.everywhere && isInProject(project, place) === 'no')
      return false;
    const starts = [...checkoutsOf(place), ...(project === null ? [] : [project])];
    return suggestion.covers.some((coverage) => overlaps(rule, coverage, starts));
  }
  return {
    ...suggestion,
    bypasses: listRules(library).filter((rule) => rule.effect === 'deny' && isBypassed(rule)),
  };
}

/** What the audit keeps of a chosen suggestion, in words that outlast the rules that they name. */
export function noteOnSuggestion(
  library: Library,
  row: ApprovalRow,
  calls: RequestedCall[],
  decision: Decision,
): { detail?: string } {
  const [chosen] = calls.flatMap((call) => suggestionChosen(call, decision) ?? []);
  return chosen ? { detail: describeSuggestion(withBypassedRules(library, row, chosen)).join(' ') } : {};
}
