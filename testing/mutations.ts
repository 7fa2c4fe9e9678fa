import * as fc from 'fast-check';
import { isJsonObject, parseJson } from '#shared/json.ts';

/** Gives a whole number below its argument. */
export type Pick = (count: number) => number;

/** Choices from a list of numbers, so that fast-check can replay them. */
export const picks = fc.noShrink(fc.noBias(fc.array(fc.nat(), { minLength: 64, maxLength: 64 })));

export function pickFrom(numbers: number[]): Pick {
  let next = 0;
  return (count) => numbers[next++ % numbers.length] % count;
}

export function oneOf<Value>(values: readonly Value[], pick: Pick): Value {
  return values[pick(values.length)];
}

export function nested(depth: number): string {
  return '['.repeat(depth) + ']'.repeat(depth);
}

const ODD_VALUES = [
  ...'null true 0 -1 1.5 1e400 18446744073709551615 "" "__proto__" "constructor" "\\ud800" "\\u0000" [] [null] {}'.split(
    ' ',
  ),
  '{"toString":1,"__proto__":{}}',
  nested(200),
  JSON.stringify(nested(20_000)),
];

function placesIn(value): [holder: any, key: string][] {
  if (!Array.isArray(value) && !isJsonObject(value)) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** Changes one value. Another of the same file's strings in its place makes duplicates and cycles of ids. */
function mutateValue(text: string, strings: string[], pick: Pick): string {
  const value = parseJson(text);
  const places = placesIn(value);
  if (places.length === 0) return text;
  const [holder, key] = oneOf(places, pick);
  const way = pick(5);
  if (way === 0) delete holder[key];
  else holder[key] = parseJson(way === 1 ? oneOf(strings, pick) : oneOf(ODD_VALUES, pick));
  return JSON.stringify(value);
}

export function mutateBytes(bytes: Buffer, pick: Pick): Buffer {
  const at = pick(bytes.length + 1);
  const inserted = oneOf(['', '\0', '\n', '"', '\xff', '\x91'.repeat(20_000), nested(20_000)], pick);
  return Buffer.concat([
    bytes.subarray(0, at),
    Buffer.from(inserted, 'latin1'),
    bytes.subarray(inserted ? at + 1 : bytes.length),
  ]);
}

/** Mostly JSON that is valid and wrong, since that gets furthest. */
export function mutateJson(text: string, isLines: boolean, pick: Pick): Buffer {
  if (pick(8) === 0) return mutateBytes(Buffer.from(text), pick);
  const records = isLines ? text.trimEnd().split('\n') : [text];
  const strings = text.match(/"[\w-]{8,}"(?!:)/g) ?? ['""'];
  for (let count = 1 + pick(isLines ? 12 : 2); count > 0; count--) {
    const index = pick(records.length);
    if (isLines && pick(6) === 0) records.splice(index, pick(2), oneOf(records, pick));
    else records[index] = mutateValue(records[index], strings, pick);
  }
  return Buffer.from(`${records.join('\n')}\n`);
}
