import type { Library } from '../library.ts';
import { eraseFromIndex } from '../search/indexing.ts';
import { UsageLedger } from './usage-ledger.ts';

const RECORDS_IN_USE = `
  SELECT native FROM parts WHERE native IS NOT NULL
  UNION ALL SELECT items FROM parts WHERE items IS NOT NULL
  UNION ALL SELECT native FROM revisions
  UNION ALL SELECT body FROM checkpoints WHERE body IS NOT NULL`;

/** Deletes stores with their sessions and approvals, and the content that no other session shares. */
export function deleteStores(library: Library, storeIds: string[]): void {
  const { history, approvals, content } = library;
  const among = 'IN (SELECT value FROM json_each(?))';
  const stores = JSON.stringify(storeIds);
  library.write(() => {
    const sessionIds = history.column<string>(`SELECT id FROM sessions WHERE store ${among}`, stores);
    eraseFromIndex(library, sessionIds);
    const ledger = new UsageLedger(library);
    for (const id of sessionIds) ledger.reconsiderFamily(id);
    history.run(`DELETE FROM forks WHERE sessionId ${among}`, JSON.stringify(sessionIds));
    history.run(`DELETE FROM sessions WHERE store ${among}`, stores);
    history.run(`DELETE FROM stores WHERE id ${among}`, stores);
    ledger.settle();
    content.sweep(RECORDS_IN_USE);
    approvals.run(`DELETE FROM approvals WHERE sessionId ${among}`, JSON.stringify(sessionIds));
  });
  // The log still holds the pages as they were.
  for (const database of [history, approvals]) database.sqlite.pragma('wal_checkpoint(TRUNCATE)');
}
