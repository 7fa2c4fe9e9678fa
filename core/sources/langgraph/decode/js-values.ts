import { randomUUID } from 'node:crypto';
import {
  asArray,
  asObject,
  asString,
  isJsonObject,
  parseForeignJson,
  type Json,
  type JsonObject,
} from '#shared/json.ts';
import { DELTA_SNAPSHOT, plainBytes, plainMap } from './plain.ts';
import { plainPythonInstance } from './python-values.ts';

const MESSAGE_CLASS = /^(Human|AI|System|Tool|Function|Chat|Remove)Message(?:Chunk)?$/;

function isUndefined(value: Json): boolean {
  return isJsonObject(value) && value.lc === 2 && value.type === 'undefined';
}

function plainObject(object: JsonObject): JsonObject {
  // A spread copy has every key as its own, so assigning to `__proto__` sets no prototype.
  const copy = { ...object };
  for (const key in copy) {
    const value = copy[key];
    if (typeof value !== 'object' || value === null) continue;
    if (isUndefined(value)) delete copy[key];
    else copy[key] = plain(value);
  }
  return copy;
}

function plainInstance(record: JsonObject): Json {
  const name = asString(asArray(record.id).at(-1)) ?? '';
  if (record.lc === 1) {
    const fields = plainObject(asObject(record.kwargs));
    const type = MESSAGE_CLASS.exec(name)?.[1]?.toLowerCase();
    return type ? { ...fields, type } : fields;
  }
  const [first = null, second] = asArray(record.args);
  // Python's older releases wrote this JSON too, with a module before the class.
  const module = asArray(record.id).slice(0, -1).join('.');
  if (module) {
    const argument =
      asArray(record.args).length === 0 ? record.kwargs : second === undefined ? first : record.args;
    return plainPythonInstance(module, name, plain(argument ?? null));
  }
  switch (name) {
    case 'Set':
      return plain(first);
    case 'Map':
      return plainMap(
        asArray(plain(first)).map((pair) => [asArray(pair)[0] ?? null, asArray(pair)[1] ?? null]),
      );
    case 'RegExp':
      return `/${asString(first) ?? ''}/${asString(second) ?? ''}`;
    case 'Error':
      return `Error: ${asString(first) ?? ''}`;
    case 'Uint8Array':
      return plainBytes(Uint8Array.from(asArray(first), Number));
    default:
      return plainObject(record);
  }
}

/** Replaces the JS serialiser's `lc` markers with what they stand for. */
function plain(value: Json): Json {
  if (Array.isArray(value)) return value.map(plain);
  if (!isJsonObject(value)) return value;
  if (isUndefined(value)) return null;
  if (value.lc === 2 && value.type === 'delta_snapshot')
    return { [DELTA_SNAPSHOT]: plain(value.value ?? null) };
  if ((value.lc === 1 || value.lc === 2) && value.type === 'constructor') return plainInstance(value);
  return plainObject(value);
}

export function decodeJs(bytes: Buffer): Json {
  return plain(parseForeignJson(bytes.toString()));
}

interface KnownList {
  channel: string;
  /** From the channel's name to the end of its last element. */
  bytes: Buffer;
  values: Json[];
}

/** Takes the place of the known elements while the rest is parsed. No store can hold it. */
const STAND_IN = randomUUID();

function openingOf(channel: string): string {
  return `${JSON.stringify(channel)}:[`;
}

function holdsAt(bytes: Buffer, start: number, part: Buffer): boolean {
  return start >= 0 && bytes.subarray(start, start + part.length).equals(part);
}

/**
 * Decodes one checkpoint body after another. Each repeats the conversation so far, so the bytes of the last
 * one's longest list are cut out before parsing, and its elements are given again as the same objects.
 */
export class JsBodyDecoder {
  #known: KnownList | null = null;

  decode(bytes: Buffer): Json {
    return (this.#known && this.#decodeAfter(this.#known, bytes)) ?? this.#decodeWhole(bytes);
  }

  #decodeAfter(known: KnownList, bytes: Buffer): Json | null {
    const opening = openingOf(known.channel);
    const start = bytes.indexOf(opening);
    const end = start + known.bytes.length;
    if (!holdsAt(bytes, start, known.bytes) || !/[,\]]/.test(bytes.toString('latin1', end, end + 1)))
      return null;
    const rest = parseForeignJson(
      `${bytes.toString('utf8', 0, start)}${opening}"${STAND_IN}"${bytes.toString('utf8', end)}`,
    );
    const [first, ...added] = asArray(asObject(asObject(rest).channel_values)[known.channel]);
    // The same bytes can also sit deeper, inside another channel.
    if (first !== STAND_IN) return null;

    const body = asObject(plain(rest));
    const channels = asObject(body.channel_values);
    const values = [...known.values, ...asArray(channels[known.channel]).slice(1)];
    const addedBytes = Buffer.from(added.map((element) => `,${JSON.stringify(element)}`).join(''));
    if (holdsAt(bytes, end, addedBytes)) {
      this.#known = { channel: known.channel, bytes: bytes.subarray(start, end + addedBytes.length), values };
    }
    // Another list may have outgrown this one.
    if (bytes.length > 4 * (known.bytes.length + addedBytes.length)) this.#known = null;
    return { ...body, channel_values: { ...channels, [known.channel]: values } };
  }

  #decodeWhole(bytes: Buffer): Json {
    const raw = parseForeignJson(bytes.toString());
    const body = plain(raw);
    this.#known = null;
    for (const [channel, list] of Object.entries(asObject(asObject(raw).channel_values))) {
      if (!Array.isArray(list) || list.length === 0) continue;
      const listBytes = Buffer.from(openingOf(channel) + JSON.stringify(list).slice(1, -1));
      if (listBytes.length <= (this.#known?.bytes.length ?? 0)) continue;
      const values = asArray(asObject(asObject(body).channel_values)[channel]);
      this.#known = { channel, bytes: listBytes, values };
    }
    return body;
  }
}
