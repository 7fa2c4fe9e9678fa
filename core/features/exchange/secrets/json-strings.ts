import { endOf } from './finding.ts';
import { Outline, type PlacedString } from './outline.ts';
import { closingQuote, unescaped } from './quotes.ts';

/** `\s` takes in a byte-order mark, except in a binary record, which is read a byte to a character. */
const START = /^(?:\xef\xbb\xbf)?\s*(?=[[{"])/;
const SCALAR = /-?(?:\d[\d.eE+-]*|Infinity)|true|false|null|NaN/y;

/**
 * The strings of JSON or JSON Lines, which may be cut short, or null if it is anything else. A parser would not
 * say where they lie.
 */
export function jsonStrings(text: string): PlacedString[] | null {
  const start = START.exec(text);
  if (!start) return null;
  const outline = new Outline();
  let isAfterString = false;
  for (let at = start[0].length; at < text.length; at++) {
    const character = text.charAt(at);
    if (character <= ' ' || character === ',') continue;
    if (character === '"') {
      const end = closingQuote(text, at + 1, '"');
      if (end < text.length && text[end] !== '"') return null;
      outline.add(unescaped(text.slice(at + 1, end)), at + 1, end);
      at = end;
    } else if (character === ':') {
      // A line such as `"password": "…"` is only a part of a document.
      if (!isAfterString || outline.strings.at(-1)?.place.role !== 'key') return null;
    } else if (character === '{' || character === '[') outline.open(character === '{');
    else if (character === '}' || character === ']') outline.close();
    else {
      const end = endOf(SCALAR, text, at);
      if (end === at) return null;
      outline.skip();
      at = end - 1;
    }
    isAfterString = character === '"';
  }
  return outline.strings;
}
