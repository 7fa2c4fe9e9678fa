import { statSync } from 'node:fs';
import type { DiskUse } from '#shared/model/upkeep.ts';
import { packOfSealed } from '../content/sealed-packs.ts';
import type { Library } from '../library.ts';
import { companionPath } from '../location.ts';
import { RECORD_USES } from '../write/deletion.ts';

/** A record takes its share of its pack's compressed size, and counts for each store that uses it. A sealed pack counts whole. */
const CONTENT_BY_STORE = `
  WITH ratios AS MATERIALIZED (
    SELECT pack, (SELECT length(data) FROM packs WHERE key = pack) * 1.0 / sum(length) AS ratio FROM records GROUP BY pack
  ), uses AS MATERIALIZED (
    SELECT DISTINCT store, iif(record < 0, NULL, record) AS record, iif(record < 0, ${packOfSealed('record')}, NULL) AS sealed
    FROM (${RECORD_USES}) JOIN sessions ON sessions.key = session
  ), sizes AS (
    SELECT store, length * ratio AS size FROM uses JOIN records ON records.key = record JOIN ratios USING (pack)
    UNION ALL SELECT store, length(data) FROM uses JOIN packs ON packs.key = sealed
  )
  SELECT store AS storeId, source, path, coalesce(removed, 0) AS removed, CAST(total(size) AS INTEGER) AS bytes,
    (SELECT count(*) FROM sessions WHERE sessions.store IS sizes.store) AS sessionCount
  FROM sizes LEFT JOIN stores ON stores.id = store GROUP BY store ORDER BY bytes DESC`;

export function diskUse(library: Library): DiskUse {
  const files = [library.path, companionPath(library.path, 'approvals')].flatMap((path) => [
    path,
    `${path}-wal`,
  ]);
  const stores = library.history.all<DiskUse['stores'][number]>(CONTENT_BY_STORE);
  return {
    bytes: files.reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0),
    stores: stores.map((store) => ({ ...store, removed: Boolean(store.removed) })),
  };
}
