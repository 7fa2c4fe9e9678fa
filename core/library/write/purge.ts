// Text that a session has let go of stays in its packs and in the index until they are rewritten. That takes time
// in proportion to the library, so it is queued, and done once for all.
import { packOfSealed, placeOfSealed, MOST_RECORDS } from '../content/sealed-packs.ts';
import type { SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { rewriteIndex, unindex } from '../search/indexing.ts';
import { deleteForGood, RECORD_USES } from './deletion.ts';

export function queuePurge({ history }: Library, session: SessionRow): void {
  history.run('INSERT OR IGNORE INTO purge_queue VALUES (?)', session.key);
}

export function isPurgeDue({ history }: Library): boolean {
  return Boolean(history.get('SELECT 1 FROM purge_queue'));
}

/** A pack never changes, since other processes cache it, so the session's records move to copies. */
function emptyUnusedSlots({ history, content }: Library, session: number): void {
  const used = history.column<number>(
    `SELECT record FROM (${RECORD_USES}) WHERE session = ? AND record < 0`,
    session,
  );
  const shifts: Record<number, number> = {};
  for (const [pack, places] of Map.groupBy(used.map(placeOfSealed), (place) => place.pack)) {
    const copy = content.copyOnly(pack, new Set(places.map(({ ordinal }) => ordinal)));
    if (copy !== null) shifts[pack] = (pack - copy) * MOST_RECORDS;
  }
  for (const [table, column] of [
    ['parts', 'native'],
    ['parts', 'items'],
    ['revisions', 'native'],
  ] as const) {
    history.run(
      `WITH shifts AS MATERIALIZED (SELECT CAST(key AS INTEGER) AS pack, value AS shift FROM json_each(?))
       UPDATE ${table} SET ${column} = ${column} + shift FROM shifts
       WHERE session = ? AND ${column} < 0 AND ${packOfSealed(column)} = pack`,
      JSON.stringify(shifts),
      session,
    );
  }
}

export function purge(library: Library): void {
  const { history, content } = library;
  if (!isPurgeDue(library)) return;
  deleteForGood(library, () => {
    for (const session of history.column<number>('DELETE FROM purge_queue RETURNING session'))
      emptyUnusedSlots(library, session);
    content.sweep(`SELECT record FROM (${RECORD_USES})`);
    // These are waiting to be indexed anew, and still have their earlier words there.
    unindex(library, 'SELECT checkpoint FROM search_queue');
    rewriteIndex(library);
  });
}
