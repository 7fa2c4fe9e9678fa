// Several stores can hold one session, as a folder and its copy do. It stays for as long as any of them does.
import type { Store, StoreRemoval } from '#shared/model/store.ts';
import type { SessionRow, StoreRow } from './history-schema.ts';
import type { Library } from './library.ts';
import { markOutdated } from './stores.ts';

const GOING = 'IN (SELECT value FROM json_each(:going))';

/** `missing` stays as it was when it is left out. */
export function recordHolding(
  { history }: Library,
  store: string,
  sessionId: string,
  missing: boolean | undefined,
): void {
  history.run(
    `INSERT INTO holdings VALUES (:store, :sessionId, coalesce(:missing, 0))
     ON CONFLICT DO UPDATE SET missing = :missing WHERE missing <> :missing`,
    { store, sessionId, missing: missing === undefined ? null : Number(missing) },
  );
}

export function holdingsOf({ history }: Library, id: string): Pick<Store, 'sessionCount' | 'lastActivityAt'> {
  const row = history.get<Pick<Store, 'sessionCount' | 'lastActivityAt'>>(
    `SELECT count(*) AS sessionCount, max(lastActivityAt) AS lastActivityAt
     FROM holdings JOIN sessions ON id = sessionId WHERE holdings.store = ?`,
    id,
  );
  return row ?? { sessionCount: 0, lastActivityAt: null };
}

/** Whether each session that the store has held is now missing from it, by id. */
export function heldBy({ history }: Library, storeId: string): Map<string, boolean> {
  const rows = history.all<{ sessionId: string; missing: number }>(
    'SELECT sessionId, missing FROM holdings WHERE store = ?',
    storeId,
  );
  return new Map(rows.map(({ sessionId, missing }) => [sessionId, Boolean(missing)]));
}

/** With those that have lost it, or were removed. */
export function holdersOf({ history }: Library, sessionId: string): StoreRow[] {
  return history.all(
    'SELECT stores.* FROM holdings JOIN stores ON id = store WHERE sessionId = ?',
    sessionId,
  );
}

export function countRemoval(library: Library, storeId: string): Pick<StoreRemoval, 'leaving' | 'staying'> {
  const staying = library.history.count(
    `SELECT count(*) FROM holdings own JOIN sessions ON id = sessionId WHERE own.store = ?
     AND EXISTS (SELECT 1 FROM holdings other WHERE other.sessionId = own.sessionId AND other.store <> own.store)`,
    storeId,
  );
  return { leaving: holdingsOf(library, storeId).sessionCount - staying, staying };
}

/**
 * Call in `Library.write`, before these stores are deleted. Each session that they speak for passes to another
 * that holds it, which is then to be read again, since where a session is kept differs from store to store.
 */
export function handOverSessions(library: Library, storeIds: string[]): void {
  const { history } = library;
  const going = { going: JSON.stringify(storeIds) };
  const heirs = (sessionId: string): string =>
    `FROM holdings heir JOIN stores ON stores.id = heir.store WHERE heir.sessionId = ${sessionId}
     AND heir.store NOT ${GOING} ORDER BY removed, heir.missing, addedAt LIMIT 1`;
  const handed = history.all<Pick<SessionRow, 'store'>>(
    `UPDATE sessions SET (store, missing) = (SELECT heir.store, heir.missing ${heirs('sessions.id')})
     WHERE store ${GOING} AND EXISTS (SELECT 1 ${heirs('sessions.id')}) RETURNING store`,
    going,
  );
  for (const id of new Set(handed.flatMap(({ store }) => store ?? []))) markOutdated(library, id);
  history.run(
    `UPDATE kept_out SET store = coalesce((SELECT heir.store ${heirs('kept_out.sessionId')}), store) WHERE store ${GOING}`,
    going,
  );
}

/** Call once a session's own store has lost it. Like `handOverSessions`, but only to a store that still has it. */
export function handOverMissing(library: Library, session: SessionRow): void {
  const [heir] = library.history.column<string>(
    `SELECT id FROM holdings JOIN stores ON id = store
     WHERE sessionId = ? AND NOT missing AND NOT removed ORDER BY addedAt LIMIT 1`,
    session.id,
  );
  if (heir === undefined || heir === session.store) return;
  library.history.run('UPDATE sessions SET store = ?, missing = 0 WHERE key = ?', heir, session.key);
  markOutdated(library, heir);
}
