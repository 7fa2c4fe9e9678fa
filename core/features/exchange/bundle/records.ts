import { isUtf8 } from 'node:buffer';
import { diffBytes } from '#core/library/content/delta.ts';
import type { BundleRecord } from './schema.ts';

/** Below this a record is written whole, which keeps an ordinary bundle easy to read. */
export const MIN_PATCH_BYTES = 64 * 2 ** 10;

type EncodedBytes = { text: string } | { base64: string };

export function encodeBytes(bytes: Buffer): EncodedBytes {
  return isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
}

export function encodeAsPatch(type: string, base: Buffer, bytes: Buffer): BundleRecord {
  return {
    type,
    patch: diffBytes(base, bytes).map((step) => (Buffer.isBuffer(step) ? encodeBytes(step) : step)),
  };
}

function decodeBytes(encoded: EncodedBytes): Buffer {
  return 'text' in encoded ? Buffer.from(encoded.text) : Buffer.from(encoded.base64, 'base64');
}

function piecesOf(record: BundleRecord): (EncodedBytes | { start: number; length: number })[] {
  return 'patch' in record ? record.patch : [record];
}

/** Without building it. Null if it is a patch that reaches beyond a base of `baseSize` bytes. */
export function sizeOf(record: BundleRecord, baseSize: number): number | null {
  let size = 0;
  for (const piece of piecesOf(record)) {
    if (!('start' in piece)) size += decodeBytes(piece).length;
    else if (piece.start + piece.length <= baseSize) size += piece.length;
    else return null;
  }
  return size;
}

export function bytesOf(record: BundleRecord, base: () => Buffer): Buffer {
  if (!('patch' in record)) return decodeBytes(record);
  const from = base();
  return Buffer.concat(
    record.patch.map((piece) =>
      'start' in piece ? from.subarray(piece.start, piece.start + piece.length) : decodeBytes(piece),
    ),
  );
}
