// Finds values inside JSON text that is known to be valid, so that they can be kept or replaced exactly.
// jsonc-parser would decode every string on the way, which is many times as slow on a long session. It also finds
// and edits the first of two equal keys, where an agent reads the last.
import { endOfString } from '#shared/json-scan.ts';
import { isJsonObject, parseJson, sameJson, type Json } from '#shared/json.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  /** Null for an element of an array. */
  key: string | null;
}

/** The values directly inside the object or array that begins at or after `from`, without space around them. */
export function membersOf(text: string, from = 0): Member[] {
  const members: Member[] = [];
  const punctuation = /["{}[\],:]/g;
  punctuation.lastIndex = from;
  let [depth, start] = [0, from];
  let key: string | null = null;

  for (let match = punctuation.exec(text); match; match = punctuation.exec(text)) {
    const { 0: mark, index } = match;
    if (mark === '"') punctuation.lastIndex = endOfString(text, index);
    else if (mark === '{' || mark === '[') {
      if (++depth === 1) start = index + 1;
    } else if (depth > 1) {
      if (mark === '}' || mark === ']') depth -= 1;
    } else {
      const piece = text.slice(start, index);
      const end = start + piece.trimEnd().length;
      if (mark === ':') key = JSON.parse(piece) as string;
      else if (end > start) members.push({ key, start: index - piece.trimStart().length, end });
      if (mark === '}' || mark === ']') break;
      start = index + 1;
    }
  }
  return members;
}

/** The value under a path of object keys. Of repeated keys the last counts, as in `JSON.parse`. */
export function spanAt(text: string, keys: string[]): Span | undefined {
  let span: Span | undefined = { start: 0, end: text.length };
  for (const key of keys) {
    if (!span || !/^\s*\{/.test(text.slice(span.start, span.end))) return undefined;
    span = membersOf(text, span.start).findLast((member) => member.key === key);
  }
  return span;
}

/** The text of `value`, spelled and spaced like `text` wherever the two agree. */
export function rewriteJson(text: string, value: Json): string {
  const before = parseJson(text);
  if (sameJson(before, value)) return text;
  const isList = Array.isArray(before) && Array.isArray(value);
  if (!isList && !(isJsonObject(before) && isJsonObject(value))) return JSON.stringify(value);

  const wanted = new Map<string, Json>(Object.entries(value as object));
  const members = membersOf(text);
  const lastOf = new Map(members.map((member, index) => [member.key ?? String(index), member]));
  const pieces: string[] = [];
  let end = text.search(/[[{]/) + 1;
  const opening = text.slice(0, end);
  for (const [index, member] of members.entries()) {
    const key = member.key ?? String(index);
    const kept = wanted.get(key);
    const lead = text.slice(end, member.start).replace(/^\s*,/, '');
    end = member.end;
    if (kept === undefined || lastOf.get(key) !== member) continue;
    pieces.push(lead + rewriteJson(text.slice(member.start, end), kept));
    wanted.delete(key);
  }
  for (const [key, added] of wanted)
    pieces.push((isList ? '' : `${JSON.stringify(key)}:`) + JSON.stringify(added));
  return opening + pieces.join(',') + text.slice(end);
}
