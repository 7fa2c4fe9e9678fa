// A folder's name may hold what a glob takes for syntax, as `(admin)` and `[id]` do, so a pattern has several readings.
import picomatch from 'picomatch';

export interface Reading {
  /** The leading part, which is a plain path. */
  base: string;
  glob: string;
}

// Each begins with `\\.`, to step over what is already escaped.
const SYNTAX = /\\.|[()[\]{}!+@|"]/g;
const GROUP = /\\.|\([^()/]*\)|\[+[^\]/]*\]+|\{+[^}/]*\}+/g;
/** Neither a choice, as in `(a|b)`, nor an extglob, as in `@(a)`. */
const PLAIN_PARENTHESES = /\\.|(?<![?*+@!])\([^()|]*\)/g;
const BASE = /^(?:\\.|[^\\*?[{(])*(?:\/|$)/;

/** Leaves only `*` and `?` as wildcards. */
export function literally(pattern: string): string {
  return pattern.replaceAll(SYNTAX, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** Takes a group for a name where `isName` says so, and leaves the others as syntax. */
export function withNames(pattern: string, isName: (group: string) => boolean): string {
  return pattern.replaceAll(GROUP, (group) => (isName(group) ? literally(group) : group));
}

export function withPlainParentheses(pattern: string): string {
  return pattern.replaceAll(PLAIN_PARENTHESES, literally);
}

/** Picomatch's own reading, which loses the escapes after the base. */
export function scanned(pattern: string): Reading {
  return picomatch.scan(pattern, { nonegate: true, unescape: true });
}

export function keepingEscapes(pattern: string): Reading {
  const base = BASE.exec(pattern)?.[0] ?? '';
  return { base: base.replaceAll(/\\(.)/g, '$1'), glob: pattern.slice(base.length) };
}
