import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { CheckpointRow } from '../decode/rows.ts';
import { createTables, RowWriter } from './schema.ts';

/** The bytes of a saver's file that holds one thread. It is built on disk, as it can be larger than memory. */
export async function* newStore(threadId: string, rows: Iterable<CheckpointRow>): AsyncGenerator<Uint8Array> {
  const folder = mkdtempSync(join(tmpdir(), 'stepback-thread-'));
  try {
    const path = join(folder, 'thread.sqlite');
    const db = new Database(path);
    try {
      db.pragma('synchronous = OFF');
      createTables(db);
      const writer = new RowWriter(db, threadId, { ownsSchema: true });
      db.transaction(() => {
        for (const row of rows) writer.addCheckpoint(row);
      })();
    } finally {
      db.close();
    }
    yield* createReadStream(path, { highWaterMark: 1 << 20 });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
