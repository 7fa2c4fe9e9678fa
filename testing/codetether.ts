import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

const BLOB_BYTES = 64 * 1024;

/** The ids of the sessions in `fixtures/codetether/runs`. */
export const RUNS = {
  finished: 'e949fc9b-2086-4264-8a7f-276cbb603e78',
  failed: '16658706-7743-4305-b2bd-421d47459f3c',
  outOfSteps: '26c1a084-c08c-43e6-ab8e-c025b5db0994',
  checkpointed: '37ea6196-0146-404d-8c72-96e8b03a37ae',
};

/** A data folder's full session file with this title, or with none given, all of them. */
export function sessionFiles(data: string, title?: string) {
  return readdirSync(join(data, 'sessions'))
    .filter((name) => /^[^.]+\.json$/.test(name))
    .map((name) => join(data, 'sessions', name))
    .map((path) => ({ path, session: JSON.parse(readFileSync(path, 'utf8')) }))
    .filter(({ session }) => session.messages && (title === undefined || session.title === title));
}

/**
 * Moves a data folder's session files into the SQLite layout, as codetether's prereleases do on loading them.
 * No published crate writes that layout, so this follows its description and has only the tables that we read.
 */
export function moveToDatabase(data: string): void {
  const db = new Database(join(data, 'sessions', 'sessions.sqlite3'));
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = 2;
    CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, revision INTEGER, header TEXT, message_count INTEGER, tool_count INTEGER);
    CREATE TABLE IF NOT EXISTS records (session_id TEXT, kind INTEGER, seq INTEGER, body TEXT, PRIMARY KEY (session_id, kind, seq));
    CREATE TABLE IF NOT EXISTS blobs (hash TEXT PRIMARY KEY, body TEXT)`);
  const putSession = db.prepare(`INSERT INTO sessions VALUES (?, 1, ?, ?, 0) ON CONFLICT DO UPDATE
    SET revision = revision + 1, header = excluded.header, message_count = excluded.message_count`);
  for (const { path, session } of sessionFiles(data)) {
    putSession.run(
      session.id,
      JSON.stringify({ ...session, messages: [], pages: [] }),
      session.messages.length,
    );
    for (const [seq, message] of session.messages.entries()) {
      const pair = JSON.stringify([message, session.pages?.[seq] ?? 'conversation']);
      const blob = Buffer.byteLength(pair) >= BLOB_BYTES && hash('sha256', pair);
      if (blob) db.prepare('REPLACE INTO blobs VALUES (?, ?)').run(blob, pair);
      db.prepare('REPLACE INTO records VALUES (?, 0, ?, ?)').run(
        session.id,
        seq,
        blob ? `@sha256:${blob}` : pair,
      );
    }
    writeFileSync(path, JSON.stringify({ codetether_store: 1, id: session.id }));
  }
  db.close();
}
