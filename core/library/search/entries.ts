// An entry's rowid is its step's hour, then its checkpoint's key. FTS5 walks rowids in order, so the newest
// hits come first and a date range is a seek, however many steps hold the word.

const HOUR_MS = 3_600_000;
const LAST_HOUR = 2 ** 22;
export const ENTRIES_PER_HOUR = 2 ** 30;

/** A step with no time sorts as the oldest. */
export function entryOf(at: number | null, checkpoint: number): number {
  const hour = Math.min(Math.max(Math.floor((at ?? 0) / HOUR_MS), 0), LAST_HOUR);
  return hour * ENTRIES_PER_HOUR + checkpoint;
}
