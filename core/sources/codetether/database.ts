import type Database from 'better-sqlite3';
import { membersOf } from '../kit/json-spans.ts';
import { withMessages } from './format.ts';

const NEWEST_LAYOUT = 2;
const BLOB_PREFIX = '@sha256:';

export function requireKnownLayout(db: Database.Database): void {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version > NEWEST_LAYOUT) {
    throw new Error(`Its layout is version ${version}, and Stepback knows versions up to ${NEWEST_LAYOUT}.`);
  }
}

/** Each session's revision, by id. */
export function revisionsOf(db: Database.Database): Map<string, number> {
  requireKnownLayout(db);
  const rows = db.prepare<[], [string, number]>('SELECT id, revision FROM sessions ORDER BY rowid DESC');
  return new Map(rows.raw().all());
}

/** The session as the full JSON file that codetether would import. Every message keeps its exact text. */
export function assembleSession(db: Database.Database, id: string): Buffer {
  const header = db.prepare<[string], string>('SELECT header FROM sessions WHERE id = ?').pluck().get(id);
  const blob = db.prepare<[string], string>('SELECT body FROM blobs WHERE hash = ?').pluck();
  const records = db.prepare<[string], { seq: number; body: string }>(
    'SELECT seq, body FROM records WHERE session_id = ? AND kind = 0 ORDER BY seq',
  );
  const messages = records.all(id).map(({ seq, body }) => {
    const pair = body.startsWith(BLOB_PREFIX) ? blob.get(body.slice(BLOB_PREFIX.length)) : body;
    const [message] = pair?.startsWith('[') ? membersOf(pair) : [];
    if (!pair || !message) throw new Error(`Message ${seq} is missing or damaged.`);
    return pair.slice(message.start, message.end);
  });
  return Buffer.from(withMessages(header ?? '', messages));
}
