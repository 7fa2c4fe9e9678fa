// A sealed pack holds records of one session that nothing shares, and ends with where each of them ends. They
// need no rows: a record's key is negative, and names its pack and its ordinal there.

export const MOST_RECORDS = 4096;
const NUMBER_BYTES = 4;
export const MOST_TRAILER_BYTES = (MOST_RECORDS + 1) * NUMBER_BYTES;

/** Compressed, but not yet in the library. */
export interface ReadyPack {
  data: Uint8Array;
}

export interface SealedRecord {
  pack: ReadyPack;
  ordinal: number;
}

export function sealedKey(pack: number, ordinal: number): number {
  return -(pack * MOST_RECORDS + ordinal);
}

export function isSealed(key: number): boolean {
  return key < 0;
}

export function placeOfSealed(key: number): { pack: number; ordinal: number } {
  return { pack: Math.floor(-key / MOST_RECORDS), ordinal: -key % MOST_RECORDS };
}

/** SQL for the pack of a sealed record. */
export function packOfSealed(column: string): string {
  return `-${column} / ${MOST_RECORDS}`;
}

/** `buffer` starts with the records, and has room for the trailer. */
export function seal(buffer: Buffer, ends: number[]): Buffer {
  let length = ends.at(-1) ?? 0;
  for (const number of [...ends, ends.length]) length = buffer.writeUInt32LE(number, length);
  return buffer.subarray(0, length);
}

function countRecords(pack: Buffer): number {
  return pack.readUInt32LE(pack.length - NUMBER_BYTES);
}

export function recordIn(pack: Buffer, ordinal: number): Buffer {
  const count = countRecords(pack);
  const endOf = (record: number): number =>
    pack.readUInt32LE(pack.length - (count + 1 - record) * NUMBER_BYTES);
  if (ordinal >= count) throw new Error('A record is missing from the library.');
  return pack.subarray(ordinal === 0 ? 0 : endOf(ordinal - 1), endOf(ordinal));
}

/** The pack with every other record emptied, or null if they are empty already. */
export function withOnly(pack: Buffer, ordinals: ReadonlySet<number>): Buffer | null {
  const buffer = Buffer.allocUnsafe(pack.length);
  const ends: number[] = [];
  for (let [ordinal, end] = [0, 0]; ordinal < countRecords(pack); ordinal++)
    ends.push((end += ordinals.has(ordinal) ? recordIn(pack, ordinal).copy(buffer, end) : 0));
  const kept = seal(buffer, ends);
  return kept.length < pack.length ? kept : null;
}
