import { unpackBackup } from './backup.ts';
import { ContentStore } from './content/content-store.ts';
import { libraryError } from './damage.ts';
import { Database } from './database.ts';
import { createIfAbsent, openApprovals } from './files.ts';
import { HISTORY_FORMAT } from './migrations/formats.ts';
import { migrate } from './migrations/migrate.ts';
import { noteEarlierEdits } from './write/earlier-edits.ts';

/** One connection to the library. Any number of threads and processes may each hold their own. */
export class Library {
  readonly path: string;
  readonly history: Database;
  readonly approvals: Database;
  readonly content: ContentStore;

  /**
   * The history stays in the format that it has, since migrating it can take long and an agent may be asking.
   * Until `migrateHistory` it cannot be written, and only what approvals read of it is sure to be there.
   */
  constructor(path: string) {
    this.path = path;
    createIfAbsent(path);
    this.history = new Database(path, HISTORY_FORMAT);
    let approvals: Database | undefined;
    try {
      unpackBackup(this.history, path);
      this.approvals = approvals = openApprovals(path);
      migrate(approvals);
    } catch (error) {
      approvals?.close();
      this.history.close();
      throw libraryError(approvals?.path ?? path, error);
    }
    this.content = new ContentStore(this.history);
  }

  get isHistoryCurrent(): boolean {
    return this.history.isCurrent;
  }

  requireInPlace(): void {
    this.history.requireInPlace();
    this.approvals.requireInPlace();
  }

  /** Waits for any other process that is doing the same. */
  migrateHistory(): void {
    try {
      migrate(this.history);
      noteEarlierEdits(this);
    } catch (error) {
      throw libraryError(this.path, error);
    }
  }

  /**
   * A transaction on the history that may add content. It may also write approvals, but never the other way
   * round: one order of locks means no deadlock.
   */
  write<Result>(write: () => Result): Result {
    try {
      return this.history.write(() => {
        const result = write();
        this.content.flush();
        return result;
      });
    } catch (error) {
      this.content.forget();
      throw error;
    }
  }

  /** A transaction on the approvals alone. */
  writeApprovals<Result>(write: () => Result): Result {
    return this.approvals.write(write);
  }

  /** Runs `read` on one snapshot of the history. */
  read<Result>(read: () => Result): Result {
    return this.history.read(read);
  }

  /** Makes every later read see the history as it is now, until the library is closed. */
  holdSnapshot(): void {
    this.history.sqlite.exec('BEGIN');
  }

  /** Bounds how long a write to the history waits for another writer. */
  waitForHistoryAtMost(milliseconds: number): void {
    this.history.lockWaitMs = milliseconds;
  }

  /**
   * For a connection that runs many statements and no large one. SQLite otherwise journals each statement that
   * fires a trigger to a file, which doubles what an import writes.
   */
  tuneForWriting(): void {
    this.history.sqlite.pragma('temp_store = MEMORY');
  }

  /** For a connection that reads in order and writes little, where SQLite's usual 16 MB of pages only take room. */
  tuneForReadingStores(): void {
    this.history.sqlite.pragma('cache_size = -4000');
  }

  /** Differs whenever any process has written the history. */
  get historyStamp(): string {
    return `${this.history.count('PRAGMA data_version')} ${this.history.rowsWritten}`;
  }

  get approvalRowsWritten(): number {
    return this.approvals.rowsWritten;
  }

  /** Rows written through this connection so far. */
  get rowsWritten(): number {
    return this.history.rowsWritten + this.approvals.rowsWritten;
  }

  close(): void {
    this.approvals.close();
    this.history.close();
  }
}
