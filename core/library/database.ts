import { statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { onFile } from '#core/io/file-errors.ts';
import { throwIfCancelled } from '#core/ipc/cancel.ts';
import { isAlive } from '#core/ipc/processes.ts';
import { codeOf, StepbackError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { libraryError } from './damage.ts';
import { FENCE } from './migrations/fence.ts';
import type { FileFormat } from './migrations/formats.ts';

export type SqlValue = string | number | Uint8Array | null;
type Parameter = SqlValue | Record<string, SqlValue>;

const LOCK_WAIT_MS = 30_000;
const LOCK_POLL_MS = 2;
/** 16 MB of log. Each checkpoint waits twice for the disk, and copies a page once however often it changed. */
const CHECKPOINT_PAGES = 4000;
const PAGE_BYTES = 4096;

/** One of the library's own SQLite files, with its statements prepared once. */
export class Database {
  readonly path: string;
  readonly format: FileFormat;
  readonly sqlite: Sqlite.Database;
  /** How long a write waits for another writer. */
  lockWaitMs = LOCK_WAIT_MS;
  readonly #identity: string | null;
  readonly #statements = new Map<string, Sqlite.Statement>();

  /** Opens a file in this format or an earlier one. It can be written once it has been migrated. */
  constructor(path: string, format: FileFormat) {
    this.path = path;
    this.format = format;
    try {
      this.#identity = identityOf(path);
      this.sqlite = open(path, format);
    } catch (error) {
      throw libraryError(path, error);
    }
  }

  get version(): number {
    return this.count('PRAGMA user_version');
  }

  get isCurrent(): boolean {
    return this.version === this.format.migrations.length;
  }

  /** SQLite goes on with a file that has been deleted, whose rules and decisions no other process can see. */
  requireInPlace(): void {
    if (onFile(this.path, () => identityOf(this.path)) === this.#identity) return;
    throw new StepbackError(
      'failed',
      `${this.path}: This file was deleted, emptied or replaced while Stepback had it open. Start Stepback again.`,
    );
  }

  #prepare(sql: string): Sqlite.Statement {
    throwIfCancelled();
    const statement = this.#statements.get(sql) ?? this.sqlite.prepare(withOpaqueParameters(sql));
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
    return this.writeInAnyFormat(() => {
      if (this.isCurrent) return write();
      throw new StepbackError('conflict', `${this.path}: The library has not been upgraded yet.`);
    });
  }

  /** Also writes to a file in an earlier format. */
  writeInAnyFormat<Result>(write: () => Result, waitMs = this.lockWaitMs): Result {
    this.requireInPlace();
    let began = false;
    const transaction = this.sqlite.transaction(() => {
      began = true;
      // A newer Stepback may have migrated it since it was opened.
      refuseNewer(this.path, this.version, this.format);
      return write();
    });
    // SQLite's own wait soon looks only every 100 ms, and misses the short gaps between an import's transactions.
    this.sqlite.exec(`PRAGMA busy_timeout = ${LOCK_POLL_MS}`);
    try {
      return retryWhileBusy(transaction.immediate, waitMs, () => !began);
    } finally {
      this.sqlite.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    }
  }

  /** Runs `read` on one snapshot. */
  read<Result>(read: () => Result): Result {
    return this.sqlite.transaction(read).deferred();
  }

  /** Reads every table and index, and says what is damaged. */
  faults(): string[] {
    const faults = this.column<string>('PRAGMA integrity_check(5)').filter((line) => line !== 'ok');
    const orphans = this.count('SELECT count(*) FROM pragma_foreign_key_check');
    return orphans > 0 ? [...faults, `The parents of ${plural(orphans, 'row')} are missing.`] : faults;
  }

  /** Rows written through this connection so far. */
  get rowsWritten(): number {
    return this.count('SELECT total_changes()');
  }

  close(): void {
    this.sqlite.close();
  }
}

/**
 * A unary plus hides a parameter's value from the planner. Where it has looked at one, as for a limit or a partial
 * index, SQLite compiles the statement again at every use, which takes ten times as long as a small query.
 */
function withOpaqueParameters(sql: string): string {
  return sql.replace(/'[^']*'|\?|:\w+/g, (token) => (token.startsWith("'") ? token : `+${token}`));
}

function identityOf(path: string): string | null {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.size ? `${stats.dev} ${stats.ino}` : null;
}

function refuseNewer(path: string, version: number, { migrations }: FileFormat): void {
  if (version <= migrations.length) return;
  throw new StepbackError(
    'unsupported',
    `${path}: This library was written by a newer Stepback (format ${version}; this one reads up to ${migrations.length}). Update Stepback to open it.`,
  );
}

/** Throws, before anything is written, for a file that we must not touch. */
function checkFormat(sqlite: Sqlite.Database, format: FileFormat): void {
  if (sqlite.pragma('application_id', { simple: true }) !== format.applicationId)
    throw new StepbackError('failed', `${sqlite.name}: This database is not a Stepback library.`);
  refuseNewer(sqlite.name, Number(sqlite.pragma('user_version', { simple: true })), format);
}

export function defineFunctions(sqlite: Sqlite.Database): void {
  // SQLite's own lower() knows only ASCII.
  sqlite.function('fold', { deterministic: true }, (text) => String(text).toLowerCase());
  sqlite.function('is_alive', (pid) => Number(typeof pid === 'number' && pid > 0 && isAlive(pid)));
  sqlite.function(FENCE, () => null);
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

function open(path: string, format: FileFormat): Sqlite.Database {
  const sqlite = new Sqlite(path, { timeout: LOCK_WAIT_MS, fileMustExist: true });
  try {
    checkFormat(sqlite, format);
    // SQLite does not wait for the lock that this needs, so processes that start together must try again.
    retryWhileBusy(() => sqlite.pragma('journal_mode = WAL'), LOCK_WAIT_MS);
    sqlite.pragma(`synchronous = ${format.synchronous}`);
    sqlite.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    // A log that one large transaction has stretched would otherwise keep its size until the last process ends.
    sqlite.pragma(`journal_size_limit = ${2 * CHECKPOINT_PAGES * PAGE_BYTES}`);
    sqlite.pragma('foreign_keys = ON');
    sqlite.pragma('secure_delete = ON');
    defineFunctions(sqlite);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}
