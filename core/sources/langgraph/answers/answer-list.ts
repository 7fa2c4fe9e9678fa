import { ARRAY_16, ARRAY_32, headerAt, packJson, valuesIn, wideHeader } from '#core/io/msgpack.ts';
import { StepbackError } from '#shared/errors.ts';
import { asArray, parseJson, type Json } from '#shared/json.ts';
import type { Encoded } from '../decode/rows.ts';
import { decodeValue } from '../decode/values.ts';

// A task's answers are one list, which the library writes again whenever the task asks a further question.
// Ours are encoded in a way that no serialiser would choose, so the row alone says whether the last answer is
// still unused: JSON ends in this whitespace, and MessagePack has a 32-bit length.
const JSON_MARK = '\n\t \n';

function tooLarge(integer: string): never {
  throw new StepbackError('invalid', `${integer} is too large for LangGraph, which stores 64-bit integers.`);
}

/** Adds an answer to the `count` earlier ones, which keep their encoding: JSON has no tuple, date or set. */
export function appendAnswer(earlier: Encoded | null, count: number, answer: Json): Encoded {
  const unreadable = earlier && decodeValue(earlier).unreadable;
  if (unreadable) {
    throw new StepbackError(
      'unsupported',
      `Answer this from your program. An earlier answer cannot be read: ${unreadable}.`,
    );
  }
  if (earlier?.type === 'msgpack') {
    const answers = earlier.bytes.subarray(headerAt(earlier.bytes).start);
    const bytes = Buffer.concat([wideHeader(ARRAY_32, count + 1), answers, packJson(answer, tooLarge)]);
    return { type: 'msgpack', bytes };
  }
  // Python reads JSON rows too.
  const answers = earlier ? asArray(parseJson(earlier.bytes.toString())) : [];
  return { type: 'json', bytes: Buffer.from(JSON.stringify([...answers, answer]) + JSON_MARK) };
}

/** The list as it was before `appendAnswer`, or null if that began it. */
export function withoutLastAnswer({ type, bytes }: Encoded): Encoded | null {
  if (type === 'msgpack') {
    const earlier = valuesIn(bytes).slice(0, -1);
    const opening = Buffer.of(ARRAY_16, earlier.length >> 8, earlier.length);
    return { type, bytes: Buffer.concat([opening, ...earlier]) };
  }
  const earlier = asArray(parseJson(bytes.toString())).slice(0, -1);
  return earlier.length > 0 ? { type, bytes: Buffer.from(JSON.stringify(earlier)) } : null;
}

/** Whether the list is as `appendAnswer` left it. */
export function endsInOurAnswer(list: Encoded | undefined): boolean {
  if (list?.type === 'msgpack') return list.bytes[0] === ARRAY_32;
  return list?.bytes.subarray(-JSON_MARK.length).toString() === JSON_MARK;
}
