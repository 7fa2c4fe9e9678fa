import type Database from 'better-sqlite3';
import { fitsLimit, limited, loaded, type Limited } from '#core/io/foreign-sqlite.ts';
import { parseJsonBytes } from '#core/io/json-file.ts';
import { decodeText } from '#core/io/text.ts';
import { asObject, asString, parseJsonOrText, type Json, type JsonObject } from '#shared/json.ts';
import { checkDocumentSize } from '#shared/limits.ts';
import { parseStored, withContext, type Stored } from '../checkpoint.ts';

/** Enough to tell whether a session changed. */
export interface SessionMark {
  id: string;
  sequence: number;
  eventSequence: number;
  size: number;
  /** In seconds. */
  updatedAt: number;
}

export interface SessionRow {
  parentId: string | null;
  parentSequence: number | null;
  parentCreatedAt: number | null;
  visible: number;
  firstMessage: string | null;
  /** In seconds. */
  createdAt: number;
}

export interface JournalRow {
  /** The table's name and the row's sequence. */
  key: string;
  sequence: number;
  at: number;
  bytes: Limited<Buffer>;
}

/** Streamed text is replaced by its final message, and the others say nothing that a later row does not. */
const PASSING_EVENTS = `event_kind LIKE '%delta' OR event_kind IN
  ('token_count', 'frontend', 'model_step_started', 'turn_started', 'task_started')`;

const JOURNALS = {
  transcript_delta: { json: 'items_json', at: 'created_at * 1000', skip: 'FALSE' },
  event_journal: { json: 'event_json', at: 'recorded_at_ms', skip: PASSING_EVENTS },
  execution_journal: { json: 'record_json', at: '0', skip: 'FALSE' },
};

export type Journal = keyof typeof JOURNALS;

/** Most recent first. It loads no checkpoint: `octet_length` only looks at the row's header. */
export function sessionMarks(db: Database.Database): SessionMark[] {
  return db
    .prepare<[], SessionMark>(
      `SELECT session_id AS id, latest_sequence AS sequence, latest_event_sequence AS eventSequence,
         octet_length(latest_checkpoint_json) AS size, updated_at AS updatedAt
       FROM sessions ORDER BY updated_at DESC`,
    )
    .all();
}

export function sessionRow(db: Database.Database, id: string): SessionRow | undefined {
  return db
    .prepare<[string], SessionRow>(
      `SELECT own.parent_session_id AS parentId, own.parent_sequence AS parentSequence,
         parent.created_at AS parentCreatedAt, own.catalog_visible AS visible,
         own.first_user_message AS firstMessage, own.created_at AS createdAt
       FROM sessions own LEFT JOIN sessions parent ON parent.session_id = own.parent_session_id
       WHERE own.session_id = ?`,
    )
    .get(id);
}

export function journalRows(db: Database.Database, table: Journal, id: string, after: number): JournalRow[] {
  const { json, at, skip } = JOURNALS[table];
  return db
    .prepare<[string, number], JournalRow>(
      `SELECT '${table}/' || sequence AS key, sequence, ${at} AS at, ${limited(json, 'BLOB')} AS bytes
       FROM ${table} WHERE session_id = ? AND sequence > ? AND NOT (${skip}) ORDER BY sequence`,
    )
    .all(id, after);
}

/** An event's `msg`, in whichever way the version wraps it. A long tool result is left without its output. */
export function eventMessage(value: Json): JsonObject {
  const stored = asObject(value);
  if (stored.storage === 'tool_output') return { ...stored, type: 'tool_call_end' };
  return asObject(asObject(stored.event ?? stored).msg);
}

export function eventsOfKind(
  db: Database.Database,
  id: string,
  kind: string,
  containing: string,
): JsonObject[] {
  return db
    .prepare<[string, string, string], string>(
      `SELECT event_json FROM event_journal
       WHERE session_id = ? AND event_kind = ? AND ${fitsLimit('event_json')} AND instr(event_json, ?) ORDER BY sequence`,
    )
    .pluck()
    .all(id, kind, JSON.stringify(containing))
    .map((text) => eventMessage(parseJsonOrText(text)));
}

/**
 * Whether the call began to run after this approval request. Some providers reuse call ids, so only the
 * first word on it after the request counts.
 */
export function beganAfter(db: Database.Database, id: string, requestId: string, callId: string): boolean {
  const events = db
    .prepare<Record<string, string>, string>(
      `SELECT event_json FROM event_journal
       WHERE session_id = :id AND event_kind IN ('tool_call_begin', 'tool_call_end')
         AND ${fitsLimit('event_json')} AND instr(event_json, :call)
         AND sequence > (SELECT min(sequence) FROM event_journal
           WHERE session_id = :id AND event_kind = 'exec_approval_request' AND instr(event_json, :request))
       ORDER BY sequence`,
    )
    .pluck()
    .all({ id, call: JSON.stringify(callId), request: JSON.stringify(requestId) })
    .map((text) => eventMessage(parseJsonOrText(text)));
  return events.find((event) => event.call_id === callId)?.type === 'tool_call_begin';
}

/** The `sessions` row's JSON. In the split layout it has no context. */
export function checkpointBytes(db: Database.Database, id: string): Buffer | undefined {
  const bytes = db
    .prepare<[string], Limited<Buffer>>(
      `SELECT ${limited('latest_checkpoint_json', 'BLOB')} FROM sessions WHERE session_id = ?`,
    )
    .pluck()
    .get(id);
  return bytes === undefined ? undefined : loaded(bytes);
}

export function storedCheckpoint(db: Database.Database, id: string, split: boolean): Stored {
  const bytes = checkpointBytes(db, id) ?? Buffer.alloc(0);
  const header = parseJsonBytes(bytes);
  if (!split || 'context' in asObject(header)) return parseStored(bytes, header);

  const context =
    'FROM context_items JOIN sessions USING (session_id) WHERE session_id = ? AND epoch = context_epoch';
  checkDocumentSize(Number(db.prepare(`SELECT total(octet_length(item_json)) ${context}`).pluck().get(id)));
  const items = db
    .prepare<[string], string>(`SELECT item_json ${context} ORDER BY item_index`)
    .pluck()
    .all(id);
  const count = db.prepare('SELECT context_count FROM sessions WHERE session_id = ?').pluck().get(id);
  if (items.length !== count) {
    throw new Error(`"context_count" is ${String(count)}, but context_items holds ${items.length}.`);
  }
  return parseStored(Buffer.from(withContext(decodeText(bytes), items)));
}

/** The titles that the user gave, by session id. */
export function titles(db: Database.Database): Map<string, string | undefined> {
  const catalog = db
    .prepare<[], string>(
      `SELECT value_json FROM middleware_state WHERE scope = 'gateway' AND key = 'session_catalog' AND ${fitsLimit('value_json')}`,
    )
    .pluck()
    .get();
  const entries = Object.entries(asObject(parseJsonOrText(catalog ?? '{}')));
  return new Map(entries.map(([id, entry]) => [id, asString(asObject(entry).title)]));
}
