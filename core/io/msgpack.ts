// MessagePack as bytes: where each value lies, so that one can be replaced or masked while the others keep theirs.
import { pack } from 'msgpackr';
import { isExactNumber, isJsonObject, type Json } from '#shared/json.ts';

export const FLOAT_64 = 0xcb;
export const ARRAY_16 = 0xdc;
export const ARRAY_32 = 0xdd;
const UINT_64 = 0xcf;
const INT_64 = 0xd3;
const MAP_32 = 0xdf;
const EXTENSION_32 = 0xc9;

/** A `constant` is nil, true or false. */
type Kind = 'array' | 'map' | 'extension' | 'binary' | 'text' | 'number' | 'constant';

interface Header {
  kind: Kind;
  /** Where what follows the header begins. For an extension, that is its code. */
  start: number;
  /** The bytes after the header or, for an array or a map, the values. */
  size: number;
}

type Format = [kind: Kind, lengthWidth: number, uncountedBytes: number];

/** By the first byte, from 0xc0 to 0xdf. */
const FORMATS: Format[] = [
  ...[0, 0, 0, 0].map((size): Format => ['constant', 0, size]),
  ...[1, 2, 4].map((width): Format => ['binary', width, 0]),
  ...[1, 2, 4].map((width): Format => ['extension', width, 1]),
  ...[4, 8, 1, 2, 4, 8, 1, 2, 4, 8].map((size): Format => ['number', 0, size]),
  ...[1, 2, 4, 8, 16].map((size): Format => ['extension', 0, size + 1]),
  ...[1, 2, 4].map((width): Format => ['text', width, 0]),
  ...[2, 4].map((width): Format => ['array', width, 0]),
  ...[2, 4].map((width): Format => ['map', width, 0]),
];

/** If the bytes end within the header, its `start` lies past their end. */
export function headerAt(bytes: Buffer, at = 0): Header {
  const first = bytes.readUInt8(at);
  if (first >> 4 === 0x8) return { kind: 'map', start: at + 1, size: 2 * (first & 0xf) };
  if (first >> 4 === 0x9) return { kind: 'array', start: at + 1, size: first & 0xf };
  if (first >> 5 === 0x5) return { kind: 'text', start: at + 1, size: first & 0x1f };
  if (first < 0xc0 || first > MAP_32) return { kind: 'number', start: at + 1, size: 0 };
  const [kind, width, uncounted] = FORMATS[first - 0xc0] as Format;
  const start = at + 1 + width;
  const length = width === 0 || start > bytes.length ? 0 : bytes.readUIntBE(at + 1, width);
  return { kind, start, size: (kind === 'map' ? 2 * length : length) + uncounted };
}

function endOf(bytes: Buffer, at: number): number {
  for (let left = 1; left > 0; left--) {
    const { kind, start, size } = headerAt(bytes, at);
    const holdsValues = kind === 'array' || kind === 'map';
    at = holdsValues ? start : start + size;
    if (holdsValues) left += size;
  }
  return at;
}

/** An array's elements, or a map's keys and values in turn. */
export function valuesIn(bytes: Buffer): Buffer[] {
  const { start, size } = headerAt(bytes);
  let at = start;
  return Array.from({ length: size }, () => bytes.subarray(at, (at = endOf(bytes, at))));
}

/** A map's keys, each with its value. */
export function pairsIn(bytes: Buffer): [Buffer, Buffer][] {
  const values = valuesIn(bytes);
  return values.flatMap((key, index) => (index % 2 === 0 ? [[key, values[index + 1] as Buffer]] : []));
}

/** A header with a length of 32 bits. */
export function wideHeader(first: number, length: number): Buffer {
  const header = Buffer.of(first, 0, 0, 0, 0);
  header.writeUInt32BE(length, 1);
  return header;
}

export function packArray(items: Buffer[]): Buffer {
  const { length } = items;
  return Buffer.concat([length < 16 ? Buffer.of(0x90 + length) : wideHeader(ARRAY_32, length), ...items]);
}

export function packMap(pairs: [Buffer, Buffer][]): Buffer {
  const { length } = pairs;
  return Buffer.concat([
    length < 16 ? Buffer.of(0x80 + length) : wideHeader(MAP_32, length),
    ...pairs.flat(),
  ]);
}

export function packExtension(code: number, payload: Buffer): Buffer {
  return Buffer.concat([wideHeader(EXTENSION_32, payload.length), Buffer.of(code), payload]);
}

export function packFloat(value: number): Buffer {
  const bytes = Buffer.alloc(9, FLOAT_64);
  bytes.writeDoubleBE(value, 1);
  return bytes;
}

type TooLarge = (integer: string) => never;

function packNumber(text: string, tooLarge: TooLarge): Buffer {
  if (!/^-?\d+$/.test(text)) return packFloat(Number(text));
  const integer = BigInt(text);
  if (integer < -(2n ** 63n) || integer >= 2n ** 64n) tooLarge(text);
  const bytes = Buffer.alloc(9, integer < 0n ? INT_64 : UINT_64);
  bytes.writeBigUInt64BE(BigInt.asUintN(64, integer), 1);
  return bytes;
}

/** Python tells `1` from `1.0`, so a number is packed as it is written. An integer has at most 64 bits. */
export function packJson(value: Json, tooLarge: TooLarge): Buffer {
  const inner = (each: Json): Buffer => packJson(each, tooLarge);
  if (typeof value === 'number' || isExactNumber(value)) return packNumber(JSON.stringify(value), tooLarge);
  if (Array.isArray(value)) return packArray(value.map(inner));
  if (isJsonObject(value))
    return packMap(Object.entries(value).map(([key, entry]) => [inner(key), inner(entry)]));
  return Buffer.from(pack(value));
}
