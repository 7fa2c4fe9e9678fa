import type { Json } from '#shared/json.ts';

// The parser knows bash, and an agent may use any shell. So an allow rule also keeps to this grammar, which has
// only what every shell takes literally: plain characters, and quotes with nothing inside that expands.
const PIECE = /([ \t]+)|([\p{L}\p{N}_@%+=:,./*-]+)|'([^']*)'|"([^"$`\\!]*)"/guy;
const INVISIBLE = /(?!\t)[\p{C}\p{Zl}\p{Zp}]/u;
/** PowerShell takes typographic quotes for plain ones, and expands `@name`. cmd.exe expands `%name%`. */
const ACTS_ON_WINDOWS = /[\u2018-\u201e%]|(?:^|\s)@\w+(?:\s|$)/;
/** cmd.exe knows no single quotes, so these act inside them. */
const ACTS_IN_CMD = /[&|<>^"]/;
/** An allow looks through these, so they are fewer than the shells that a deny looks into, and only the system's own. */
const TRUSTED_SHELL = /^(?:\/(?:usr\/)?bin\/)?(?:ba|z|da)?sh$/;

/** The words of one simple command, or null. A bare `*` is a wildcard in a pattern, and an expansion otherwise. */
export function wordsOf(
  line: string,
  of: 'pattern' | 'command',
  platform = process.platform,
): string[] | null {
  if (INVISIBLE.test(line)) return null;
  const forWindows = of === 'command' && platform === 'win32';
  if (forWindows && ACTS_ON_WINDOWS.test(line)) return null;
  const words: string[] = [];
  let [end, inWord] = [0, false];
  for (const [piece, space, plain, single, double] of line.matchAll(PIECE)) {
    if (of === 'command' && plain?.includes('*')) return null;
    if (forWindows && ACTS_IN_CMD.test(single ?? '')) return null;
    end += piece.length;
    if (!space) words.push((inWord ? words.pop() : '') + (plain ?? single ?? double ?? ''));
    inWord = !space;
  }
  return end === line.length && words.length > 0 ? words : null;
}

/** The command as a line, or as words where it came as a list. Some agents wrap every line in `bash -lc`. */
export function unwrap(value: Json): string | string[] | null {
  const isList = Array.isArray(value) && value.every((word) => typeof word === 'string');
  const words = typeof value === 'string' ? wordsOf(value, 'command') : isList ? value : null;
  const [shell = '', flag = '', line = ''] = words ?? [];
  if (words?.length === 3 && TRUSTED_SHELL.test(shell) && /^-l?c$/.test(flag)) return line;
  return typeof value === 'string' ? value : words;
}

/** In any shell: zsh takes more names than bash does. */
export function isAssignment(word: string): boolean {
  return /^[\p{L}\p{N}_]+\+?=/u.test(word);
}

/** How many words set variables before the program is named. */
export function countAssignments(words: string[]): number {
  const program = words.findIndex((word) => !isAssignment(word));
  return program === -1 ? words.length : program;
}
