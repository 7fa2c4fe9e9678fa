import type { Json } from '#shared/json.ts';

/** Both encodings wrap a delta channel's snapshot in an object with this one key. */
export const DELTA_SNAPSHOT = '__delta_snapshot__';

const BYTES_SHOWN = 64;

export function plainBytes(bytes: Uint8Array): string {
  const hex = Buffer.from(bytes.subarray(0, BYTES_SHOWN)).toString('hex');
  return `<${bytes.length} bytes: ${hex}${bytes.length > BYTES_SHOWN ? '…' : ''}>`;
}

/** An object where that loses no entry, else the list of pairs. */
export function plainMap(entries: [Json, Json][]): Json {
  const object = Object.fromEntries(
    entries.map(([key, value]) => [typeof key === 'string' ? key : JSON.stringify(key), value]),
  );
  return Object.keys(object).length === entries.length ? object : entries;
}
