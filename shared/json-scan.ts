import { tooDeep } from './limits.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const MINUS = 0x2d;
/** Every integer of up to this many characters is exact as a double. */
const SAFE_LENGTH = 15;

/** The index after the string that opens at `start`. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before -= 1;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return text.length;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** One of `.eE+-`. */
function isNumberMark(code: number): boolean {
  return code === 0x2e || code === 0x65 || code === 0x45 || code === 0x2b || code === MINUS;
}

/**
 * Whether the text has a number that JavaScript would round or respell. Throws if it is nested deeper than
 * `maxDepth`. Most of a record is strings, which it jumps over. Syntax is left to the parser.
 */
export function scanJson(text: string, maxDepth: number): boolean {
  let depth = 0;
  let respelled = false;
  for (let index = 0; index < text.length;) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) {
      index = endOfString(text, index);
    } else if (!respelled && (isDigit(code) || code === MINUS)) {
      const start = index++;
      while (isDigit(text.charCodeAt(index))) index += 1;
      if (code !== MINUS && index - start <= SAFE_LENGTH && !isNumberMark(text.charCodeAt(index))) continue;
      while (isDigit(text.charCodeAt(index)) || isNumberMark(text.charCodeAt(index))) index += 1;
      const spelling = text.slice(start, index);
      respelled = String(Number(spelling)) !== spelling;
    } else {
      // `[` and `{`, then `]` and `}`.
      if (code === 0x5b || code === 0x7b) {
        if (++depth > maxDepth) throw tooDeep();
      } else if (code === 0x5d || code === 0x7d) depth -= 1;
      index += 1;
    }
  }
  return respelled;
}
