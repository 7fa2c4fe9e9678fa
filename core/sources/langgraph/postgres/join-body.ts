// Postgres keeps a checkpoint's values apart from it, once for each version. Put together, they are the body
// that the SQLite saver writes, which the decoder, the edits and the exports all work on.
import { Packr } from 'msgpackr';
import { packMap } from '#core/io/msgpack.ts';
import { asObject, asString, parseForeignJson, type Json, type JsonObject } from '#shared/json.ts';
import { TOO_LARGE, type Encoded } from '../decode/rows.ts';
import { languageOf } from '../decode/values.ts';
import { pythonEncoding } from '../edit/python-encoding.ts';

const packer = new Packr({ useRecords: false, variableMapSize: true });

/** A version as the text that `checkpoint_blobs` has for it. */
export function versionText(version: Json): string {
  return asString(version) ?? JSON.stringify(version);
}

/** Empty for a checkpoint that is nested too deeply, which then fails to be decoded. */
export function parseCheckpoint(text: string): JsonObject {
  try {
    return asObject(parseForeignJson(text));
  } catch {
    return {};
  }
}

function asPython({ type, bytes }: Encoded): Buffer {
  if (type === 'msgpack') return bytes;
  if (type === 'null') return Buffer.from(packer.pack(null));
  if (type === 'bytes' || type === 'bytearray') return Buffer.from(packer.pack(bytes));
  throw new TypeError();
}

function asJs({ type, bytes }: Encoded): Buffer {
  if (type === 'json') return bytes;
  if (type !== 'bytes') throw new TypeError();
  const array = { lc: 2, type: 'constructor', id: ['Uint8Array'], method: 'from', args: [[...bytes]] };
  return Buffer.from(JSON.stringify(array));
}

function pythonBody({ channel_values: inline, ...rest }: JsonObject, blobs: Map<string, Encoded>): Buffer {
  const values = new Map([
    ...Object.entries(asObject(inline)).map(([name, value]) => [name, pythonEncoding.write(value)] as const),
    ...[...blobs].map(([name, blob]) => [name, asPython(blob)] as const),
  ]);
  const pairs = [...values].map(([name, value]): [Buffer, Buffer] => [packer.pack(name), value]);
  // The values take the place of the last byte, which is this zero.
  return Buffer.concat([packer.pack({ ...rest, channel_values: 0 }).subarray(0, -1), packMap(pairs)]);
}

function jsBody({ channel_values: inline, ...rest }: JsonObject, blobs: Map<string, Encoded>): Buffer {
  const values = new Map([
    ...Object.entries(asObject(inline)).map(
      ([name, value]) => [name, Buffer.from(JSON.stringify(value))] as const,
    ),
    ...[...blobs].map(([name, blob]) => [name, asJs(blob)] as const),
  ]);
  return Buffer.concat([
    Buffer.from(JSON.stringify({ ...rest, channel_values: {} }).slice(0, -2)),
    ...[...values].flatMap(([name, value], index) => [
      Buffer.from(`${index > 0 ? ',' : ''}${JSON.stringify(name)}:`),
      value,
    ]),
    Buffer.from('}}'),
  ]);
}

/** `blobs` are by channel. What cannot be put together, such as a pickle, is kept under a type that nothing loads. */
export function joinBody(text: string, checkpoint: JsonObject, blobs: Map<string, Encoded>): Encoded {
  const types = new Set([...blobs.values()].map(({ type }) => type));
  if (types.has(TOO_LARGE)) return { type: TOO_LARGE, bytes: Buffer.alloc(0) };
  if (checkpoint.channel_versions === undefined) return { type: 'json', bytes: Buffer.from(text) };
  const isPython = languageOf({ type: null, bytes: Buffer.alloc(0) }, checkpoint) === 'python';
  try {
    return types.has('msgpack') || (isPython && !types.has('json'))
      ? { type: 'msgpack', bytes: pythonBody(checkpoint, blobs) }
      : { type: 'json', bytes: jsBody(checkpoint, blobs) };
  } catch {
    return {
      type: `${[...types].sort().join(', ')} in Postgres`,
      bytes: Buffer.from(packer.pack({ checkpoint: text, blobs: [...blobs] })),
    };
  }
}
