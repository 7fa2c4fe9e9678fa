import { randomBytes } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { deleteRule, insertRule, listRules, updateRule } from '#core/library/approvals/rules.ts';
import type { Library } from '#core/library/library.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import { parseJson } from '#shared/json.ts';
import type { Condition, Rule, RuleDraft } from '#shared/model/rule.ts';
import { readPattern } from './command.ts';
import { inMainCheckout, projectAround } from './place.ts';
import { projectOfRule } from './scope.ts';
import { climbsOut } from './wildcard.ts';

function faultOf({ kind, pattern }: Condition): string | null {
  if (kind === 'command' && !readPattern(pattern))
    return 'A command pattern is one simple command: words, quotes and *, with no operator, variable or substitution.';
  if (kind === 'path' && (climbsOut(pattern) || pattern.startsWith('~')))
    return 'A path pattern cannot hold ".." or start with "~". Give it in full, or from the project\'s folder.';
  try {
    if (kind === 'equals') parseJson(pattern);
    return null;
  } catch (error) {
    return `It is not JSON: ${messageOf(error)}.`;
  }
}

export function checkRule({ conditions }: RuleDraft): void {
  for (const condition of conditions) {
    const fault = faultOf(condition);
    if (fault) throw new StepbackError('invalid', `\`${condition.pattern}\`: ${fault}`);
  }
}

function requireRule(library: Library, id: string): Rule {
  const rule = listRules(library).find((each) => each.id === id);
  if (!rule) throw new StepbackError('not-found', `There is no rule "${id}".`);
  return rule;
}

/** A deny holds in the whole project. It keeps a subfolder only as the start of its relative paths. */
function folderOfDeny({ conditions }: RuleDraft, folder: string): string {
  const startsThere = conditions.some(({ kind, pattern }) => kind === 'path' && !isAbsolute(pattern));
  return startsThere ? inMainCheckout(folder) : projectAround(folder).project;
}

function tidyScope(library: Library, draft: RuleDraft, replaced?: Rule): RuleDraft['scope'] {
  const { scope, effect } = draft;
  if (scope.type === 'everything') return scope;
  // An allow is never widened: one for a subfolder does not become one for the project around it.
  if (scope.type === 'project')
    return {
      type: scope.type,
      project: effect === 'deny' ? folderOfDeny(draft, scope.project) : scope.project,
    };
  const { type, sessionId } = scope;
  const isKept = replaced?.scope.type === 'session' && replaced.scope.sessionId === sessionId;
  const project = scope.project ?? projectOfRule(library, isKept ? replaced : { scope }) ?? undefined;
  return { type, sessionId, project };
}

/** A rule as it is stored, with one spelling for each meaning. Throws for one that could never be trusted. */
export function tidyRule(library: Library, draft: RuleDraft, replaced?: Rule): RuleDraft {
  checkRule(draft);
  const { effect, tool, reason } = draft;
  const option = (isOn: boolean | undefined): true | undefined => (effect === 'allow' && isOn) || undefined;
  return {
    effect,
    tool,
    conditions: draft.conditions.map(({ argument, kind, pattern }) => ({ argument, kind, pattern })),
    onlyTheseArguments: option(draft.onlyTheseArguments),
    inChains: option(draft.inChains),
    scope: tidyScope(library, draft, replaced),
    reason,
  };
}

function meaningOf({
  effect,
  tool,
  conditions,
  onlyTheseArguments,
  inChains,
  scope,
  reason,
}: RuleDraft): string {
  const tests = conditions
    .map(({ argument, kind, pattern }) => JSON.stringify([argument, kind, pattern]))
    .sort();
  return JSON.stringify([effect, tool, tests, onlyTheseArguments, inChains, scope, reason]);
}

/** Adds a rule unless it is there already, or with an id replaces that one. */
export function saveRule(library: Library, draft: RuleDraft, id?: string): Rule {
  return library.writeApprovals(() => {
    const replaced = id === undefined ? undefined : requireRule(library, id);
    // An edit that leaves the field out keeps it, so that no rule is widened by omission.
    const { onlyTheseArguments = replaced?.onlyTheseArguments } = draft;
    const rule = tidyRule(library, { ...draft, onlyTheseArguments }, replaced);
    const candidates = replaced ? [replaced] : listRules(library);
    const same = candidates.find((each) => meaningOf(each) === meaningOf(rule));
    if (same) return same;
    const newId = `r${randomBytes(4).toString('hex')}`;
    if (id === undefined) insertRule(library, newId, rule);
    else updateRule(library, id, rule);
    return requireRule(library, id ?? newId);
  });
}

/** The audit keeps the wording of every rule that decided something. */
export function revokeRule(library: Library, id: string): Rule {
  const rule = requireRule(library, id);
  deleteRule(library, id);
  return rule;
}
