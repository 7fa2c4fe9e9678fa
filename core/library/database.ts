import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf, StepbackError } from '#shared/errors.ts';
import { libraryError } from './damage.ts';

export type SqlValue = string | number | Uint8Array | null;
type Parameter = SqlValue | Record<string, SqlValue>;

export interface Schema {
  /** Tells our files from each other and from other programs'. */
  applicationId: number;
  /** `user_version` counts those that have run. A released one is never edited. */
  migrations: readonly string[];
  synchronous: 'NORMAL' | 'FULL';
}

const LOCK_WAIT_MS = 30_000;
const LOCK_POLL_MS = 2;
/** 16 MB of log. Each checkpoint waits twice for the disk, and copies a page once however often it changed. */
const CHECKPOINT_PAGES = 4000;
const PAGE_BYTES = 4096;

/** One of the library's own SQLite files, with its statements prepared once. */
export class Database {
  readonly sqlite: Sqlite.Database;
  /** How long a write waits for another writer. */
  lockWaitMs = LOCK_WAIT_MS;
  readonly #statements = new Map<string, Sqlite.Statement>();

  constructor(path: string, schema: Schema) {
    try {
      this.sqlite = open(path, schema);
    } catch (error) {
      throw libraryError(path, error);
    }
  }

  #prepare(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...parameters: Parameter[]): Value[] {
    return this.#prepare(sql)
      .pluck()
      .all(...parameters) as Value[];
  }

  count(sql: string, ...parameters: Parameter[]): number {
    return this.column<number>(sql, ...parameters)[0] ?? 0;
  }

  run(sql: string, ...parameters: Parameter[]): Sqlite.RunResult {
    if (!this.sqlite.inTransaction) return this.write(() => this.run(sql, ...parameters));
    return this.#prepare(sql).run(...parameters);
  }

  /** Returns the rowid. Table and column names are always ours, never a source's. */
  insert(table: string, row: Record<string, SqlValue>): number {
    const columns = Object.keys(row);
    const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`;
    return Number(this.run(sql, ...Object.values(row)).lastInsertRowid);
  }

  /** Writes the columns of `patch` that differ from `row`, and returns their names. */
  patch<Row extends { key: number }>(table: string, row: Row, patch: Partial<Row>): (keyof Row)[] {
    const columns = (Object.keys(patch) as (keyof Row & string)[]).filter(
      (column) => patch[column] !== undefined && patch[column] !== row[column],
    );
    if (columns.length === 0) return [];
    const values = columns.map((column) => patch[column] as SqlValue);
    this.run(
      `UPDATE ${table} SET ${columns.map((column) => `${column} = ?`).join()} WHERE key = ?`,
      ...values,
      row.key,
    );
    return columns;
  }

  /** Takes the write lock first, so that what `write` reads stays true until it commits. */
  write<Result>(write: () => Result): Result {
    if (this.sqlite.inTransaction) return this.sqlite.transaction(write)();
    let began = false;
    const transaction = this.sqlite.transaction(() => {
      began = true;
      return write();
    });
    // SQLite's own wait soon looks only every 100 ms, and misses the short gaps between an import's transactions.
    this.sqlite.exec(`PRAGMA busy_timeout = ${LOCK_POLL_MS}`);
    try {
      return retryWhileBusy(transaction.immediate, this.lockWaitMs, () => !began);
    } finally {
      this.sqlite.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    }
  }

  /** Runs `read` on one snapshot. */
  read<Result>(read: () => Result): Result {
    return this.sqlite.transaction(read).deferred();
  }

  /** Rows written through this connection so far. */
  get rowsWritten(): number {
    return this.count('SELECT total_changes()');
  }

  close(): void {
    this.sqlite.close();
  }
}

function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Only ever a new file: closing a descriptor of an open database would drop this process's locks on it.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** How many migrations have run. Throws, before anything is written, for a file that we must not touch. */
function versionOf(sqlite: Sqlite.Database, schema: Schema): number {
  const [version, applicationId, tables] = sqlite
    .prepare(
      'SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id',
    )
    .raw()
    .get() as [number, number, number];
  if (applicationId !== schema.applicationId && (tables > 0 || version > 0)) {
    throw new StepbackError('failed', `${sqlite.name}: This database is not a Stepback library.`);
  }
  if (version > schema.migrations.length) {
    throw new StepbackError(
      'unsupported',
      `${sqlite.name}: This library was written by a newer Stepback (format ${version}; this one reads up to ${schema.migrations.length}). Update Stepback to open it.`,
    );
  }
  return version;
}

function retryWhileBusy<Result>(attempt: () => Result, waitMs: number, mayRepeat = () => true): Result {
  for (const deadline = Date.now() + waitMs; ;) {
    try {
      return attempt();
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || !mayRepeat() || Date.now() > deadline) throw error;
    }
  }
}

function open(path: string, schema: Schema): Sqlite.Database {
  createPrivately(path);
  const sqlite = new Sqlite(path, { timeout: LOCK_WAIT_MS });
  try {
    const outdated = versionOf(sqlite, schema) < schema.migrations.length;
    // It can only be set in a new file. Deleting then gives space back.
    if (outdated) sqlite.pragma('auto_vacuum = INCREMENTAL');
    // SQLite does not wait for the lock that this needs, so processes that start together must try again.
    retryWhileBusy(() => sqlite.pragma('journal_mode = WAL'), LOCK_WAIT_MS);
    sqlite.pragma(`synchronous = ${schema.synchronous}`);
    sqlite.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    // A log that one large transaction has stretched would otherwise keep its size until the last process ends.
    sqlite.pragma(`journal_size_limit = ${2 * CHECKPOINT_PAGES * PAGE_BYTES}`);
    sqlite.pragma('foreign_keys = ON');
    sqlite.pragma('secure_delete = ON');
    // SQLite's own lower() knows only ASCII.
    sqlite.function('fold', { deterministic: true }, (text) => String(text).toLowerCase());
    if (outdated) sqlite.transaction(migrate).immediate(sqlite, schema);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function migrate(sqlite: Sqlite.Database, schema: Schema): void {
  // Asked again under the lock: another process may have just migrated.
  for (const migration of schema.migrations.slice(versionOf(sqlite, schema))) sqlite.exec(migration);
  sqlite.pragma(`application_id = ${schema.applicationId}`);
  sqlite.pragma(`user_version = ${schema.migrations.length}`);
}
