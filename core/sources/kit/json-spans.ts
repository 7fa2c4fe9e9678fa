// Finds values inside JSON text that is known to be valid, so that they can be kept or replaced exactly.

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  /** Null for an element of an array. */
  key: string | null;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === '\\') backslashes += 1;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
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
