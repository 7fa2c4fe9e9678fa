// Finds values inside valid MessagePack, so that one can be replaced while the others keep their bytes.

type Kind = 'array' | 'map' | 'extension' | 'binary' | 'other';

interface Header {
  kind: Kind;
  /** Where what follows the header begins. For an extension, that is its code. */
  start: number;
  /** The bytes after the header or, for an array or a map, the values. */
  size: number;
}

/** From 0xc4 to 0xdf: the kind, the width of the length field, and the bytes that the length does not count. */
const FORMATS: [Kind, number, number][] = [
  ...[1, 2, 4].map((width): [Kind, number, number] => ['binary', width, 0]),
  ...[1, 2, 4].map((width): [Kind, number, number] => ['extension', width, 1]),
  ...[4, 8, 1, 2, 4, 8, 1, 2, 4, 8].map((size): [Kind, number, number] => ['other', 0, size]),
  ...[1, 2, 4, 8, 16].map((size): [Kind, number, number] => ['extension', 0, size + 1]),
  ...[1, 2, 4].map((width): [Kind, number, number] => ['other', width, 0]),
  ...[2, 4].map((width): [Kind, number, number] => ['array', width, 0]),
  ...[2, 4].map((width): [Kind, number, number] => ['map', width, 0]),
];

export function headerAt(bytes: Buffer, at = 0): Header {
  const first = bytes.readUInt8(at);
  if (first >> 4 === 0x8) return { kind: 'map', start: at + 1, size: 2 * (first & 0xf) };
  if (first >> 4 === 0x9) return { kind: 'array', start: at + 1, size: first & 0xf };
  if (first >> 5 === 0x5) return { kind: 'other', start: at + 1, size: first & 0x1f };
  const [kind, width, fixed] = FORMATS[first - 0xc4] ?? ['other', 0, 0];
  const length = width === 0 ? 0 : bytes.readUIntBE(at + 1, width);
  return { kind, start: at + 1 + width, size: (kind === 'map' ? 2 * length : length) + fixed };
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

function wideHeader(first: number, length: number): Buffer {
  const header = Buffer.of(first, 0, 0, 0, 0);
  header.writeUInt32BE(length, 1);
  return header;
}

export function packArray(items: Buffer[]): Buffer {
  const { length } = items;
  return Buffer.concat([length < 16 ? Buffer.of(0x90 + length) : wideHeader(0xdd, length), ...items]);
}

export function packMap(pairs: [Buffer, Buffer][]): Buffer {
  const { length } = pairs;
  return Buffer.concat([length < 16 ? Buffer.of(0x80 + length) : wideHeader(0xdf, length), ...pairs.flat()]);
}

export function packExtension(code: number, payload: Buffer): Buffer {
  return Buffer.concat([wideHeader(0xc9, payload.length), Buffer.of(code), payload]);
}
