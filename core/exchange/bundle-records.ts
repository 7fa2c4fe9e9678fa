import { isUtf8 } from 'node:buffer';
import { diffBytes } from '#core/library/content/delta.ts';
import type { PartRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { readPartItems } from '#core/library/read/step-content.ts';
import type { Item } from '#shared/model/item.ts';

/** Below this a record is written whole, which keeps an ordinary bundle easy to read. */
const MIN_PATCH_BYTES = 64 * 2 ** 10;

type Bytes = { text: string } | { base64: string };
type BundleRecord = { type: string } & (Bytes | { patch: (Bytes | { start: number; length: number })[] });

export interface BundlePart {
  key: string;
  order: number;
  items: Item[];
  native: BundleRecord | null;
}

function spell(bytes: Buffer): Bytes {
  return isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
}

export function bundleRecord(
  { content }: Library,
  type: string,
  record: number,
  base: number | null,
): BundleRecord {
  const bytes = content.get(record);
  if (base === null || bytes.length < MIN_PATCH_BYTES) return { type, ...spell(bytes) };
  return {
    type,
    patch: diffBytes(content.get(base), bytes).map((step) => (Buffer.isBuffer(step) ? spell(step) : step)),
  };
}

/** A large record is a patch on the one with the same key among `parentParts`. */
export function bundlePart(library: Library, part: PartRow, parentParts: PartRow[]): BundlePart {
  const base = parentParts.find(({ name }) => name === part.name)?.native ?? null;
  return {
    key: part.name,
    order: part.sortOrder,
    items: readPartItems(library, part),
    native:
      part.native === null || part.type === null ? null : bundleRecord(library, part.type, part.native, base),
  };
}
