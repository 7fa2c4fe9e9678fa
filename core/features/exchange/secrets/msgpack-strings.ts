import { headerAt } from '#core/io/msgpack.ts';
import { Outline, type PlacedString } from './outline.ts';

const MAX_DEPTH = 100;

/**
 * The text and binary values of MessagePack, a byte to a character, or null if it is not MessagePack. An
 * extension that is MessagePack itself, as a serialised object is, is looked into. Any other counts as binary.
 */
export function msgpackStrings(bytes: Buffer, from = 0, to = bytes.length, depth = 0): PlacedString[] | null {
  const outline = new Outline();
  /** How many values each open list or map still has. */
  const remaining: number[] = [];
  let at = from;
  while (at < to) {
    const { kind, start, size } = headerAt(bytes, at);
    const holdsValues = kind === 'array' || kind === 'map';
    at = holdsValues ? start : start + size;
    if (at > to) return null;
    if (remaining.length > 0) remaining.push((remaining.pop() ?? 0) - 1);

    if (holdsValues) {
      outline.open(kind === 'map');
      remaining.push(size);
    } else if (kind === 'number' || kind === 'constant') {
      outline.skip();
    } else {
      const content = kind === 'extension' ? start + 1 : start;
      const inner =
        kind === 'extension' && depth < MAX_DEPTH ? msgpackStrings(bytes, content, at, depth + 1) : null;
      for (const string of inner ?? []) outline.strings.push(string);
      if (inner) outline.skip();
      else outline.add(bytes.toString('latin1', content, at), content, at);
    }
    for (; remaining.at(-1) === 0; remaining.pop()) outline.close();
  }
  return outline.strings;
}
