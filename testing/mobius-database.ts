// A copy of a recorded mobius database, and the writes that mobius would make to it.
import Database from 'better-sqlite3';
import { parseJson } from '#shared/json.ts';
import { addStore } from './folder-store.ts';
import { allRows } from './library-contents.ts';
import { copyFixture } from './scratch.ts';

export const VERSIONS = ['0.9.11', '0.15.19', '0.16.46'];

export function recordedDatabase(version = '0.15.19') {
  const path = copyFixture(`mobius/${version}/checkpoints.sqlite3`);
  function sql(text: string, ...values: unknown[]): any[] {
    const db = new Database(path);
    try {
      const statement = db.prepare(text);
      return statement.reader ? statement.all(...values) : [statement.run(...values)];
    } finally {
      db.close();
    }
  }
  const id: string = sql('SELECT session_id FROM sessions WHERE parent_session_id IS NULL')[0].session_id;
  const row = (session = id) => sql('SELECT * FROM sessions WHERE session_id = ?', session)[0];
  const checkpoint = (session = id): any => parseJson(row(session).latest_checkpoint_json);
  const setText = (text: string) =>
    sql('UPDATE sessions SET latest_checkpoint_json = ? WHERE session_id = ?', text, id);

  /** Saves the next checkpoint, with these items added. Only the inline layout takes items into its context. */
  function save(changes: object, items: object[] = []): void {
    const before = checkpoint();
    const sequence = before.sequence + 1;
    setText(JSON.stringify({ ...before, sequence, context: before.context?.concat(items), ...changes }));
    sql('UPDATE sessions SET latest_sequence = ? WHERE session_id = ?', sequence, id);
    if (items.length === 0) return;
    const insert = 'INSERT INTO transcript_delta (session_id, sequence, items_json) VALUES (?, ?, ?)';
    sql(insert, id, sequence, JSON.stringify(items));
  }

  function emit(msg: { type: string; [key: string]: unknown }, submission = 'turn'): void {
    const sequence = row().latest_event_sequence + 1;
    sql('UPDATE sessions SET latest_event_sequence = ? WHERE session_id = ?', sequence, id);
    sql(
      `INSERT INTO event_journal (session_id, sequence, recorded_at_ms, event_kind, event_json, stream_metrics_json)
       VALUES (?, ?, ?, ?, ?, '[]')`,
      id,
      sequence,
      Date.now(),
      msg.type,
      JSON.stringify({ submission_id: submission, msg }),
    );
  }

  async function add() {
    const store = await addStore(path);
    return { ...store, approvals: () => allRows(store.engine, 'approvals.list', {}) };
  }
  return { path, id, sql, row, checkpoint, setText, save, emit, add };
}
