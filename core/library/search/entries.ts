// An entry's rowid is its step's hour, then a count within that hour. FTS5 walks rowids in order, so the newest
// hits come first and a date range is a seek, however many steps hold the word. It stores the gaps between
// rowids, so an hour has few places, and a busy one spills into those after it.
import type { Library } from '../library.ts';

const HOUR_MS = 3_600_000;
const LAST_HOUR = 2 ** 22;
export const ENTRIES_PER_HOUR = 4096;
const IS_SPILLED = `entry >= (hour + 1) * ${ENTRIES_PER_HOUR}`;

/** A step with no time sorts as the oldest. */
export function hourOf(at: number | null): number {
  return Math.min(Math.max(Math.floor((at ?? 0) / HOUR_MS), 0), LAST_HOUR);
}

/** Gives out entries within one transaction. Each must be stored before the next is asked for. */
export function rowidAllocator({ history }: Library): (hour: number) => number {
  const spillsInto = new Map<number, number>();
  return (hour) => {
    for (let into = spillsInto.get(hour) ?? hour; ; spillsInto.set(hour, ++into)) {
      const [start, end] = [into * ENTRIES_PER_HOUR, (into + 1) * ENTRIES_PER_HOUR];
      const [last = start] = history.column<number>(
        'SELECT entry FROM search_steps WHERE entry BETWEEN ? AND ? ORDER BY entry DESC LIMIT 1',
        start,
        end - 1,
      );
      if (last + 1 < end) return last + 1;
    }
  };
}

/** Every step of these hours has an entry above `first` and below `last`. */
export function entriesAround(
  { history }: Library,
  firstHour: number,
  lastHour: number,
): { first: number; last: number } {
  const spilled = history.count(
    `SELECT coalesce(max(+entry), 0) FROM search_steps WHERE ${IS_SPILLED} AND hour BETWEEN ? AND ?`,
    firstHour,
    lastHour,
  );
  return {
    first: firstHour * ENTRIES_PER_HOUR,
    last: Math.max((lastHour + 1) * ENTRIES_PER_HOUR, spilled + 1),
  };
}
