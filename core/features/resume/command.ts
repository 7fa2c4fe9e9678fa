// A command is split into words once, before any value from a run is put into them.
import { basename, isAbsolute } from 'node:path';
import { parse, quote } from 'shell-quote';
import { OTHER_SHELL, SHELL } from '#core/features/approvals/rules/shell/wrappers.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import { PLACEHOLDERS, type Launch, type Placeholder, type ResumeCommand } from '#shared/model/resume.ts';

const PLACEHOLDER = /\{(\w+)\}/g;
const BARE_WORD = /^[\w@%+=:,./-]+$/;
const CLOSED_QUOTES = /^(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*$/s;

const PROMPT_WORD = /^(?:--?[\w-]+=)?\{prompt\}$/;
const SCRIPT_FLAG = /^(?:-[a-z]*c|-command|\/c)$/i;

function invalid(message: string): never {
  throw new StepbackError('invalid', message);
}

function needsShell(what: string): never {
  invalid(
    `The command runs without a shell, so ${what} would not work. Quote it with '…', or put it in a script.`,
  );
}

function wordsOf(command: string): string[] {
  if (/(?!\t)\p{Cc}/u.test(command)) invalid('The command must be one line, without control characters.');
  if (!CLOSED_QUOTES.test(command))
    invalid('The command has a quote that is not closed, or ends in a backslash.');
  let entries;
  try {
    entries = parse(command, (name) => needsShell(`"$${name}"`));
  } catch (error) {
    invalid(messageOf(error));
  }
  return entries.map((entry) => {
    if (typeof entry === 'string') return entry;
    if ('comment' in entry) needsShell('"#"');
    return entry.op === 'glob' ? entry.pattern : needsShell(`"${entry.op}"`);
  });
}

function isShell(word: string): boolean {
  const name = basename(word.toLowerCase(), '.exe');
  return SHELL.test(name) || OTHER_SHELL.test(name);
}

/** A reply is prose, so it must not become part of a script. */
function checkPrompt(words: string[]): void {
  for (const [index, word] of words.entries()) {
    if (!word.includes('{prompt}')) continue;
    const isScript = SCRIPT_FLAG.test(words[index - 1] ?? '') && words.some(isShell);
    if (isScript || !PROMPT_WORD.test(word))
      invalid(
        '{prompt} must be an argument of its own, or the value in --name={prompt}, and not a shell’s script.',
      );
  }
}

export function shownWords(words: string[]): string {
  return words.map((word) => (BARE_WORD.test(word) ? word : quote([word]))).join(' ');
}

/** Throws unless the command could run for some session. Gives its words. */
export function checkCommand({ command, folder }: ResumeCommand): string[] {
  const words = wordsOf(command);
  const [program = ''] = words;
  if (program === '') invalid('The command names no program.');
  if (/^\w+=/.test(program))
    invalid(`The command runs without a shell. To set a variable, begin with "env ${program}".`);
  if (program.match(PLACEHOLDER))
    invalid('The program cannot be a placeholder, since a run would then choose it.');
  for (const [placeholder, name = ''] of words.flatMap((word) => [...word.matchAll(PLACEHOLDER)])) {
    const known = Object.keys(PLACEHOLDERS).map((each) => `{${each}}`);
    if (!Object.hasOwn(PLACEHOLDERS, name))
      invalid(`${placeholder} is not a placeholder. There are ${known.join(', ')}.`);
  }
  checkPrompt(words);
  if (folder !== '{cwd}' && !isAbsolute(folder)) invalid('The folder must be a full path, or {cwd}.');
  return words;
}

export function fillCommand(
  resume: ResumeCommand,
  values: Partial<Record<Placeholder, string | null>>,
): Launch {
  function valueOf(name: Placeholder): string {
    const value = values[name];
    if (!value) invalid(`This run has no value for {${name}}.`);
    if (value.includes('\0')) invalid(`This run's {${name}} holds a character that no argument can.`);
    return value;
  }
  const words = checkCommand(resume).map((word, index, all) => {
    const filled = word.replaceAll(PLACEHOLDER, (_match, name: Placeholder) => valueOf(name));
    if (filled.startsWith('-') && !word.startsWith('-') && !all.slice(0, index).includes('--')) {
      invalid(
        `${word} is "${filled}" here, which the program would take for an option. Write it as --name=${word}, or after --.`,
      );
    }
    return filled;
  });
  const folder = resume.folder === '{cwd}' ? valueOf('cwd') : resume.folder;
  if (!isAbsolute(folder)) invalid(`The folder that this run recorded, ${folder}, is not a full path.`);
  return { words, folder, shown: shownWords(words) };
}
