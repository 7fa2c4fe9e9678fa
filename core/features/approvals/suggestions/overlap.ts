// Whether a deny rule could match any of the calls that a suggestion covers. In doubt, it could.
import { isAbsolute, resolve } from 'node:path';
import { depthBelow } from '#core/io/paths.ts';
import { foldCase } from '#core/io/real-path.ts';
import type { Condition, RuleDraft } from '#shared/model/rule.ts';
import type { Coverage } from '#shared/model/suggestion.ts';
import { readPattern } from '../rules/command.ts';
import { deniesCommand } from '../rules/denied-command.ts';
import { keepingEscapes, literally, scanned } from '../rules/glob.ts';
import { withoutLinks } from '../rules/place.ts';
import { fitsWildcard } from '../rules/wildcard.ts';

/** Whether some name could fit both patterns. With a `*` in each, only their beginnings are compared. */
function toolsMeet(a: string, b: string): boolean {
  const loosened = (pattern: string, other: string): string =>
    other.includes('*') ? pattern.replace(/\*.*/s, '*') : pattern;
  return fitsWildcard(loosened(a, b), b) || fitsWildcard(loosened(b, a), a);
}

/**
 * Puts each ending of the denied command in place of the `*`, and asks the rule. So `git push *` meets
 * `git push --force`, and `sudo *` meets `rm *`, but `npm test *` does not meet `npm publish`.
 */
function commandsMeet(denied: string, covered: string): boolean {
  if (!covered.includes('*')) return deniesCommand(denied, covered) !== 'no';
  const start = covered.split('*', 1).join('').split(' ').slice(0, -1);
  const words = (readPattern(denied)?.fixed ?? []).map((word) => `'${word.replaceAll('*', 'x')}'`);
  const endings = [...words.map((_word, index) => words.slice(index)), []];
  return endings.some(
    (ending) => deniesCommand(denied, [...start, ...ending].join(' '), { trustsSubcommand: true }) !== 'no',
  );
}

/** `starts` are the folders that a relative pattern may start from. */
function pathsMeet(denied: string, covered: string, starts: string[]): boolean {
  const bases = [scanned(denied), keepingEscapes(denied), keepingEscapes(literally(denied))].flatMap(
    ({ base }) => (isAbsolute(base) ? [resolve(base)] : starts.map((start) => resolve(start, base))),
  );
  const spellings = (path: string): string[] => [path, withoutLinks(path)].map((each) => foldCase(each));
  const isNested = (a: string): boolean =>
    spellings(covered).some((b) => depthBelow(a, b) >= 0 || depthBelow(b, a) >= 0);
  return bases.length === 0 || bases.flatMap(spellings).some(isNested);
}

function mayHold({ kind, pattern }: Condition, { command, folder }: Coverage, starts: string[]): boolean {
  if (kind === 'command')
    return command === undefined ? folder === undefined : commandsMeet(pattern, command);
  if (kind === 'path') return folder ? pathsMeet(pattern, folder, starts) : command === undefined;
  return true;
}

export function overlaps(rule: RuleDraft, coverage: Coverage, starts: string[]): boolean {
  return (
    toolsMeet(rule.tool, coverage.tool) &&
    rule.conditions.every((condition) => mayHold(condition, coverage, starts))
  );
}
