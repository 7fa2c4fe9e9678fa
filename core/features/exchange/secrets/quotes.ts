// Strings as JSON and most languages write them.
import type { Span } from './finding.ts';

const ESCAPE = /\\(?:u[\da-fA-F]{4}|["'\\/nrtbf])/g;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };
const STOP = /[\\"'`\n\v\f\r]/g;
/** An apostrophe opens nothing, unless it follows a prefix as in b'…'. */
const OPENING = /(?<!\\)\\*"|'(?<!\w\w'|[^\Wbfru]')/g;

function characterOf(escape: string): string {
  const letter = escape.charAt(1);
  return letter === 'u'
    ? String.fromCharCode(Number.parseInt(escape.slice(2), 16))
    : (ESCAPED[letter] ?? letter);
}

export function unescaped(text: string): string {
  return text.includes('\\') ? text.replace(ESCAPE, characterOf) : text;
}

/** How many of the ascending `numbers` are below `limit`. */
export function countBelow(numbers: number[], limit: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((numbers[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Leads from an offset in the text without its escapes to the same place in `text`, which is never inside one. Each
 * escape stands for `length` characters.
 */
export function offsetsIn(text: string, escapes = ESCAPE, length = 1): (offset: number) => number {
  const [places, shifts]: [number[], number[]] = [[], []];
  let shift = 0;
  for (const { 0: escape, index } of text.matchAll(escapes)) {
    places.push(index - shift);
    shifts.push((shift += escape.length - length));
  }
  return (offset) => offset + (shifts[countBelow(places, offset) - 1] ?? 0);
}

/** Where the string that begins at `from` ends: at its quote, or else with its line. */
export function closingQuote(text: string, from: number, quote: string): number {
  STOP.lastIndex = from;
  while (STOP.test(text)) {
    const at = STOP.lastIndex - 1;
    const character = text.charAt(at);
    if (character === quote || character < ' ') return at;
    if (character === '\\' && text.charAt(at + 1) >= ' ') STOP.lastIndex++;
  }
  return text.length;
}

/** What is between quotes in any text. Where the opening quote has been cut off, an escaped one stands for it. */
export function* quotedSpans(text: string): Generator<Span> {
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const start = match[0].length > 1 ? match.index : opening.lastIndex;
    const end = closingQuote(text, start, match[0].slice(-1));
    yield { start, end };
    opening.lastIndex = end + 1;
  }
}
