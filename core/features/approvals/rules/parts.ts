import { resolve } from 'node:path';
import { isNetworkPath } from '#core/io/paths.ts';
import { asObject, asString } from '#shared/json.ts';
import type { RuleDraft } from '#shared/model/rule.ts';
import type { Call } from './match.ts';
import { checkoutsOf, isLocal, type Place } from './place.ts';
import { readChain } from './shell/chain.ts';
import { keepInside } from './shell/folders.ts';
import { unwrap } from './shell/words.ts';

/** One command of a chain, as a call that has only that command, or why no allow rule can cover it. */
export type Part = { text: string; call: Call } | { text: string; obstacle: string };

export const COMMAND_KEY = /^(?:command|cmd)$/i;
const FOLDER_KEY = /^(?:cwd|dir|directory|work(?:ing)?_?dir(?:ectory)?)$/i;

function commandArgument(rules: RuleDraft[], call: Call): string | undefined {
  if (asObject(call.arguments) !== call.arguments) return '';
  const named = rules.flatMap(({ conditions }) => conditions.filter(({ kind }) => kind === 'command'));
  const keys = Object.keys(asObject(call.arguments));
  return (
    keys.find((key) => named.some(({ argument }) => argument === key)) ??
    keys.find((key) => COMMAND_KEY.test(key))
  );
}

/** A call may name its own folder to run in. */
function startOf(call: Call, { cwd }: Place): string | null {
  const given = Object.entries(asObject(call.arguments)).find(
    ([key, value]) => FOLDER_KEY.test(key) && value,
  );
  const folder = given ? asString(given[1]) : '.';
  if (!isLocal(cwd) || folder === undefined || isNetworkPath(folder) || /^~|\.\./.test(folder)) return null;
  return resolve(cwd, folder);
}

/** Null unless the call's command is a chain, or has a redirection. `rules` tell which argument holds it. */
export function partsOf(rules: RuleDraft[], call: Call, place: Place): Part[] | null {
  const argument = call.form ? undefined : commandArgument(rules, call);
  if (argument === undefined) return null;
  const named = asObject(call.arguments);
  const line = unwrap(argument === '' ? call.arguments : (named[argument] ?? null));
  if (typeof line !== 'string') return null;
  const chain = readChain(line);
  if (!chain || (chain.length === 1 && chain[0]?.text === line.trim())) return null;
  return keepInside(checkoutsOf(place), startOf(call, place), chain).map((link) => {
    if ('obstacle' in link) return link;
    const { text } = link;
    return { text, call: { ...call, arguments: argument === '' ? text : { ...named, [argument]: text } } };
  });
}
