// What a deny rule's command pattern matches: that command wherever it stands, however it is spelled.
import { posix } from 'node:path';
import { foldCase } from '#core/io/real-path.ts';
import type { Json } from '#shared/json.ts';
import { fitsWords, readPattern, type CommandPattern } from './command.ts';
import { programOf, reachOf } from './shell/reach.ts';
import { known, type Word } from './shell/script.ts';
import { isAssignment, unwrap, wordsOf } from './shell/words.ts';
import { fitsWildcard, type Match } from './wildcard.ts';

interface DenyOptions {
  /** Takes `npm test publish` for no `npm publish`. That will do for a warning, and never for a verdict. */
  trustsSubcommand?: boolean;
}

type Denied = CommandPattern & DenyOptions;

function matchProgram(wanted: string, word: string): Match {
  if (fitsWildcard(wanted, word)) return 'yes';
  if (isAssignment(word)) return 'no';
  const name = programOf(word);
  if (!wanted.includes('/')) return fitsWildcard(foldCase(wanted), name) ? 'yes' : 'no';
  if (fitsWildcard(foldCase(posix.normalize(wanted)), foldCase(posix.normalize(word)))) return 'yes';
  return programOf(wanted) === name ? 'unknown' : 'no';
}

function isOption(word: string): boolean {
  return word.startsWith('-');
}

function operandsIn(words: string[]): string[] {
  return words.filter((word) => !isOption(word));
}

/** `-rf` is `-r` and `-f`. */
function optionsIn(words: string[]): string[] {
  return words.filter(isOption).flatMap((word) =>
    /^-[a-z]+$/i.test(word)
      ? word
          .slice(1)
          .split('')
          .map((letter) => `-${letter}`)
      : word,
  );
}

/** `./data` and `data/` are `data`. */
function fitsOperand(wanted: string, word: string): boolean {
  const plain = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/, '');
  return fitsWildcard(wanted, word) || fitsWildcard(plain(wanted), plain(word));
}

/** Whether the pattern's arguments are among these in any order, as in `git -C a push` and `rm -fr`. */
function mayBeRearranged(
  { fixed: [, ...wanted], takesRest, trustsSubcommand }: Denied,
  words: string[],
): boolean {
  const [wantedOptions, options] = [optionsIn(wanted), optionsIn(words)];
  const [wantedOperands, operands] = [operandsIn(wanted), operandsIn(words)];
  const hasOption = (each: string): boolean =>
    options.some((option) => fitsWildcard(each, option) || option.startsWith(`${each}=`));
  const hasOperand = (each: string): boolean => operands.some((word) => fitsOperand(each, word));
  const [[subcommand = '*'], [first = '']] = [wantedOperands, words];
  if (trustsSubcommand && /^[a-z]/.test(first) && !fitsOperand(subcommand, first)) return false;
  const isExtra = options.length > wantedOptions.length || operands.length > wantedOperands.length;
  return wantedOperands.every(hasOperand) && wantedOptions.every(hasOption) && (takesRest || !isExtra);
}

function matchWords(pattern: Denied, words: Word[]): Match {
  const [wanted] = pattern.fixed;
  const [first = '', ...rest] = words.map(({ text }) => text);
  const program = wanted === undefined ? 'yes' : matchProgram(wanted, first);
  if (program === 'no') return 'no';
  if (fitsWords({ ...pattern, fixed: pattern.fixed.slice(1) }, rest)) return program;
  return words.some((word) => !word.known) || mayBeRearranged(pattern, rest) ? 'unknown' : 'no';
}

/** Whether a text has the pattern's program and its other operands, whatever stands between them. */
function isMentioned({ fixed: [wanted = '*', ...rest] }: CommandPattern, text: string): boolean {
  const words = [text, text.replaceAll(/['"\\]/g, '')].flatMap((each) =>
    each.split(/[\s;&|()<>`'",=!{}[\]]+/),
  );
  return (
    words.some((word) => matchProgram(wanted, word.replace(/^-[a-z]/i, '')) !== 'no') &&
    rest.every((each) => isOption(each) || words.some((word) => fitsOperand(each, word)))
  );
}

/** Only one simple command is ever cleared. A chain is cleared part by part, where a rule allows chains. */
export function deniesCommand(text: string, value: Json, options: DenyOptions = {}): Match {
  const [pattern, command] = [readPattern(text), unwrap(value)];
  if (!pattern || command === null) return 'unknown';
  const simple = (typeof command === 'string' ? wordsOf(command, 'command') : command)?.map(known);
  const { commands, mentions, sure } = reachOf(typeof command === 'string' ? command : command.map(known));
  // The parser takes a word such as `time` for grammar, and a pattern may name it.
  const matches = [...(simple ? [simple] : []), ...commands].map((words) =>
    matchWords({ ...pattern, ...options }, words),
  );
  if (matches.includes('yes')) return 'yes';
  const isClear = simple && sure && !matches.includes('unknown');
  return isClear && !mentions.some((mention) => isMentioned(pattern, mention)) ? 'no' : 'unknown';
}
