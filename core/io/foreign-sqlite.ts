import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '#shared/errors.ts';
import { LIMITS, tooLarge } from '#shared/limits.ts';
import { onFile } from './file-errors.ts';
import { stampFile } from './file-stamp.ts';
import { realPath } from './real-path.ts';

const LOCK_WAIT_MS = 3000;
/** Two writes within one tick of a file system's clock leave the same times. FAT's tick is two seconds. */
const LONGEST_TICK_MS = 3000;

interface Connection {
  db: Database.Database;
  identity: string;
  /** The folder of a private copy. */
  copy: string | null;
}

function connect(path: string): Database.Database {
  const db = new Database(path, { readonly: true, fileMustExist: true, timeout: LOCK_WAIT_MS });
  try {
    db.pragma('trusted_schema = OFF');
    db.prepare('SELECT 1 FROM sqlite_schema').get();
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** A connection in place follows its file's writes. A copy follows nothing, so any write outdates it. */
function identityOf(path: string, copied: boolean): string {
  const { dev, ino, birthtimeMs } = statSync(path);
  const writes = copied ? [stampFile(path)?.stamp, stampFile(`${path}-wal`)?.stamp] : [];
  return [dev, ino, birthtimeMs, ...writes].join();
}

function open(path: string): Connection {
  const identity = identityOf(path, false);
  try {
    return { db: connect(path), identity, copy: null };
  } catch (error) {
    if (!/^SQLITE_(CANTOPEN|READONLY)/.test(codeOf(error))) throw error;
  }
  // WAL mode needs side files, which a read-only folder refuses. `immutable=1` would miss what is in the -wal.
  const copy = mkdtempSync(join(tmpdir(), 'stepback-store-'));
  try {
    const copiedIdentity = identityOf(path, true);
    copyFileSync(path, join(copy, 'store'));
    if (existsSync(`${path}-wal`)) copyFileSync(`${path}-wal`, join(copy, 'store-wal'));
    return { db: connect(join(copy, 'store')), identity: copiedIdentity, copy };
  } catch (error) {
    rmSync(copy, { recursive: true });
    throw error;
  }
}

/**
 * A stamp that any later commit changes, or null where the files cannot vouch for that. A commit is written to
 * the -wal before it can be read, so a -wal that has anything in it says nothing of what a reader has seen.
 */
export function stampAtRest(path: string): string | null {
  // The -wal is looked at first, because SQLite empties it only after it has written the file.
  if (stampFile(`${realPath(path)}-wal`)?.size) return null;
  const file = stampFile(path);
  return file && Date.now() - statSync(path).ctimeMs > LONGEST_TICK_MS ? file.stamp : null;
}

/** A read-only view of another program's database, which survives the file being replaced. */
export class ForeignDatabase {
  readonly #path: string;
  #connection: Connection | null = null;
  #lastRead: { version: unknown; stamp: string | undefined } | null = null;

  constructor(path: string) {
    this.#path = path;
  }

  #connect(): Database.Database {
    const current = this.#connection;
    if (current && current.identity !== identityOf(this.#path, current.copy !== null)) this.close();
    this.#connection ??= open(this.#path);
    return this.#connection.db;
  }

  /** Runs `read` on one consistent snapshot. */
  read<Result>(read: (db: Database.Database) => Result): Result {
    const db = this.#connect();
    return db.transaction(read)(db);
  }

  /** Runs `read` on one consistent snapshot, unless nothing has changed since it last ran to its end. */
  *readIfChanged<Value>(read: (db: Database.Database) => Iterable<Value>): Generator<Value> {
    const stamp = stampFile(this.#path)?.stamp;
    const db = this.#connect();
    const version = db.pragma('data_version', { simple: true });
    if (this.#lastRead && version === this.#lastRead.version) {
      if (stamp === this.#lastRead.stamp) return;
      // The file was written without a commit, as when a copy is put over it, and SQLite still has its old pages.
      this.close();
      return yield* this.readIfChanged(read);
    }
    db.exec('BEGIN');
    try {
      yield* read(db);
      this.#lastRead = { version, stamp };
    } finally {
      if (db.inTransaction) db.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#connection?.db.close();
    if (this.#connection?.copy) rmSync(this.#connection.copy, { recursive: true });
    this.#connection = null;
    this.#lastRead = null;
  }
}

export function readForeignDatabase<Result>(path: string, read: (db: Database.Database) => Result): Result {
  const database = new ForeignDatabase(path);
  try {
    return database.read(read);
  } finally {
    database.close();
  }
}

/** Runs `write` in one immediate transaction. Only for a decision, fork or restore that the user asked for. */
export function writeForeignDatabase<Result>(path: string, write: (db: Database.Database) => Result): Result {
  return onFile(path, () => {
    statSync(path); // Its error says more than SQLite's.
    const db = new Database(path, { fileMustExist: true, timeout: LOCK_WAIT_MS });
    try {
      db.pragma('trusted_schema = OFF');
      db.pragma('synchronous = FULL');
      return db.transaction(write).immediate(db);
    } finally {
      db.close();
    }
  });
}

/** Column names by table. */
export function tablesOf(db: Database.Database): Map<string, string[]> {
  const tables = db
    .prepare<[], string>(
      `SELECT name FROM sqlite_schema WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'`,
    )
    .pluck()
    .all();
  const columns = db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck();
  return new Map(tables.map((table) => [table, columns.all(table)]));
}

/** SQL for whether a value is within the limit. `octet_length` only looks at the row's header. */
export function fitsLimit(column: string): string {
  return `coalesce(octet_length(${column}), 0) <= ${LIMITS.documentBytes}`;
}

/** A value, or the size of one that is over the limit and was not loaded. */
export type Limited<Value extends string | Buffer> = Value | number;

/** SQL that selects a column as `Limited`. */
export function limited(column: string, type: 'TEXT' | 'BLOB'): string {
  return `iif(${fitsLimit(column)}, CAST(coalesce(${column}, '') AS ${type}), octet_length(${column}))`;
}

/** Throws for a value that was over the limit. */
export function loaded<Value extends string | Buffer>(value: Limited<Value>): Value {
  if (typeof value === 'number') throw tooLarge(LIMITS.documentBytes);
  return value;
}
