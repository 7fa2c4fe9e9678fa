import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '#shared/errors.ts';
import { asString, isJsonObject, type Json, type JsonObject } from '#shared/json.ts';
import { LimitError, LIMITS, tooLarge } from '#shared/limits.ts';
import { decodeJs, JsBodyDecoder } from './js-values.ts';
import { plainBytes } from './plain.ts';
import { decodePython, PythonBodyDecoder } from './python-values.ts';
import { remembered } from './remembered.ts';
import { TOO_LARGE, type Encoded } from './rows.ts';

export type Language = 'javascript' | 'python';

/** `unreadable` completes the sentence "It cannot be read: …". */
export type Decoded<Value = Json> =
  { value: Value; unreadable?: never } | { value?: never; unreadable: string };

/** Older Python releases wrote JSON too, but give a time's zone as an offset where JS puts `Z`. */
export function languageOf({ type }: Encoded, body: JsonObject): Language {
  const hasOffset = /[+-]\d\d:\d\d$/.test(asString(body.ts) ?? '');
  return (type ?? 'json') === 'json' && !hasOffset ? 'javascript' : 'python';
}

function pastLimit({ message }: LimitError): Decoded {
  return { unreadable: message.replace(/^It (.*)\.$/, 'it $1') };
}

function attempt(type: string, decode: () => Json): Decoded {
  try {
    return { value: decode() };
  } catch (error) {
    if (error instanceof LimitError) return pastLimit(error);
    // msgpackr appends all that it had decoded.
    const cause = messageOf(error).slice(0, 100);
    return { unreadable: `it is not valid ${type === 'json' ? 'JSON' : 'MessagePack'} (${cause})` };
  }
}

/** A stored value as plain JSON, alike for both languages: a message is its fields, with a `type`. */
export const decodeValue = remembered(({ type, bytes }: Encoded): Decoded => {
  switch (type) {
    case null:
    case 'json':
      return attempt('json', () => decodeJs(bytes));
    case 'msgpack':
      return attempt(type, () => decodePython(bytes));
    case 'null':
      return { value: null };
    case 'bytes':
    case 'bytearray':
      return { value: plainBytes(bytes) };
    case TOO_LARGE:
      return pastLimit(tooLarge(LIMITS.documentBytes));
    case 'pickle':
      return { unreadable: 'it is pickled, and loading a pickle can run code' };
    default:
      return {
        unreadable: type.includes('+') ? `it is encrypted (${type})` : `its encoding, "${type}", is unknown`,
      };
  }
});

/** Decodes checkpoint bodies, fastest when each follows its parent. */
export class BodyDecoder {
  readonly #js = new JsBodyDecoder();
  readonly #python = new PythonBodyDecoder();

  decode(row: Encoded): Decoded<JsonObject> {
    const decoder = row.type === 'json' ? this.#js : row.type === 'msgpack' ? this.#python : null;
    const body = decoder ? attempt(row.type ?? '', () => decoder.decode(row.bytes)) : decodeValue(row);
    if (body.unreadable !== undefined) return body;
    return isJsonObject(body.value) && isJsonObject(body.value.channel_values)
      ? { value: body.value }
      : { unreadable: 'it has no "channel_values"' };
  }
}

/** For a value that has been through LangGraph, which may reorder its keys and rewrite its numbers. */
export function sameValue(left: Json | undefined, right: Json): boolean {
  return (
    left !== undefined &&
    isDeepStrictEqual(JSON.parse(JSON.stringify(left)), JSON.parse(JSON.stringify(right)))
  );
}
