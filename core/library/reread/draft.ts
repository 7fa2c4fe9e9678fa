import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { takeLock } from '#core/ipc/lock.ts';
import { parseJson } from '#shared/json.ts';
import type { KeptSource } from '../contract/source.ts';
import type { ApprovalRequest } from '../contract/updates.ts';
import type { SqlValue } from '../database.ts';
import type { SessionRow, StoreRow } from '../history-schema.ts';
import { heldBy, recordHolding } from '../holdings.ts';
import { Library } from '../library.ts';
import { companionPath } from '../location.ts';
import { findStore, readCursors, writeCursor } from '../stores.ts';

type Row = Record<string, SqlValue>;

export interface DraftedSession extends SessionRow {
  /** What the store last said that the session asks, if it said. */
  requests: ApprovalRequest[] | undefined;
  seenAt: number;
}

function folderOf(library: Library, storeId: string): string {
  return join(companionPath(library.path, 'reread'), storeId);
}

/** Only the holder may touch the store's draft. Null if another has it. */
export function lockDraft(library: Library, storeId: string): (() => void) | null {
  mkdirSync(companionPath(library.path, 'reread'), { recursive: true, mode: 0o700 });
  return takeLock(`${folderOf(library, storeId)}.lock`);
}

export function removeDraft(library: Library, storeId: string): void {
  rmSync(folderOf(library, storeId), { recursive: true, force: true, maxRetries: 5 });
}

/** A draft holds a copy of history. This removes those that a kill, or a deletion since, has left of no use. */
export function removeStaleDrafts(library: Library): void {
  const drafts = companionPath(library.path, 'reread');
  const folders = existsSync(drafts) ? readdirSync(drafts, { withFileTypes: true }) : [];
  for (const { name: storeId } of folders.filter((entry) => entry.isDirectory())) {
    const unlock = lockDraft(library, storeId);
    if (!unlock) continue;
    try {
      const ending = `-${findStore(library, storeId)?.revision}.sqlite`;
      const folder = folderOf(library, storeId);
      if (existsSync(folder) && !readdirSync(folder).some((name) => name.endsWith(ending)))
        removeDraft(library, storeId);
    } finally {
      unlock();
    }
  }
}

/**
 * A library of its own that one store is read into from its start. The user's library changes only when the
 * reading is complete, a session at a time, and a draft that a kill left behind is taken up where it stopped.
 */
export class Draft {
  readonly library: Library;
  readonly #main: Library;
  readonly #store: StoreRow;
  readonly #source: KeptSource;

  constructor(main: Library, store: StoreRow, source: KeptSource) {
    [this.#main, this.#store, this.#source] = [main, store, source];
    const name = `${main.history.version}-${source.version}-${store.revision}.sqlite`;
    const path = join(folderOf(main, store.id), name);
    if (!existsSync(path)) removeDraft(main, store.id);
    this.library = new Library(path);
    if (!findStore(this.library, store.id)) this.library.write(() => this.#begin());
  }

  #begin(): void {
    const [from, to] = [this.#main.history, this.library.history];
    to.insert('stores', { ...this.#store, removed: 0 });
    to.sqlite.exec('CREATE TABLE unmerged (id TEXT PRIMARY KEY, requests TEXT, seenAt INTEGER NOT NULL)');
    for (const row of from.all<Row>('SELECT sessionId, project FROM kept_out')) to.insert('kept_out', row);
    for (const row of from.all<Row>('SELECT * FROM excluded_projects')) to.insert('excluded_projects', row);
  }

  /** The store as the draft has it, with the draft's own revision. */
  get store(): StoreRow {
    return findStore(this.library, this.#store.id) ?? this.#store;
  }

  /** Call in the transaction that wrote the session to the draft. */
  noteWritten(id: string, requests: ApprovalRequest[] | undefined, seenAt: number): void {
    this.library.history.run(
      `INSERT INTO unmerged VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET requests = coalesce(excluded.requests, requests), seenAt = excluded.seenAt`,
      id,
      requests ? JSON.stringify(requests) : null,
      seenAt,
    );
  }

  /** The latest first. */
  unmerged(): DraftedSession[] {
    return this.library.history
      .all<SessionRow & { requests: string | null; seenAt: number }>(
        'SELECT * FROM unmerged JOIN sessions USING (id) ORDER BY lastActivityAt DESC',
      )
      .map((row) => ({
        ...row,
        requests: row.requests === null ? undefined : parseJson<ApprovalRequest[]>(row.requests),
      }));
  }

  noteMerged(ids: string[]): void {
    const sql = 'DELETE FROM unmerged WHERE id IN (SELECT value FROM json_each(?))';
    this.library.history.run(sql, JSON.stringify(ids));
  }

  /** Call in the main library's `write` after the last merge. Gives the store the draft's cursors, and marks it as read. */
  handOver(): void {
    const [from, to, { id }] = [this.library.history, this.#main.history, this.#store];
    to.run('DELETE FROM cursors WHERE store = ?', id);
    for (const [unit, cursor] of readCursors(this.library, id))
      writeCursor(this.#main, id, unit, JSON.stringify(cursor));
    to.run('DELETE FROM problems WHERE store = ?', id);
    for (const row of from.all<Row>('SELECT * FROM problems ORDER BY rowid')) to.insert('problems', row);
    for (const [sessionId, missing] of heldBy(this.library, id))
      recordHolding(this.#main, id, sessionId, missing);
    for (const row of from.all<Row>('SELECT * FROM kept_out WHERE store IS NOT NULL'))
      to.run('INSERT OR IGNORE INTO kept_out VALUES (:sessionId, :store, :project)', row);
    to.run(
      'UPDATE stores SET readerVersion = ?, revision = revision + 1 WHERE id = ?',
      this.#source.version,
      id,
    );
  }
}
