import { hash } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import { fitsLimit } from '#core/io/foreign-sqlite.ts';
import { listEntries, type ListedCheckpoint, type ListedWrite } from '../decode/outline.ts';
import {
  INTERRUPT,
  RESUME,
  TOO_LARGE,
  type CheckpointRow,
  type Thread,
  type WriteRow,
} from '../decode/rows.ts';
import { BLOBS, quoted, splitColumns, type Table } from './schema.ts';

const LONGEST_MEASURE = 40;

type Columns = Record<string, unknown> & { type: string | null };

export interface ThreadSummary {
  id: string;
  newest: string;
  /** Changes when a row is added, deleted or replaced, since a replacement gets a new rowid. */
  keys: string;
}

/** Every thread, the most recently active first. It reads the two indexes and no row. */
export function summariseThreads(db: Database): ThreadSummary[] {
  const summarise = (table: string): ThreadSummary[] =>
    db
      .prepare<[], ThreadSummary>(
        `SELECT thread_id AS id, max(checkpoint_id) AS newest,
                concat_ws(' ', count(*), sum(rowid), max(checkpoint_id)) AS keys
         FROM ${table} GROUP BY thread_id ORDER BY newest DESC`,
      )
      .all();
  const writes = new Map(summarise('writes').map((thread) => [thread.id, thread]));
  const threads = summarise('checkpoints').map((thread) => {
    const keys = `${thread.keys} ${writes.get(thread.id)?.keys ?? ''}`;
    writes.delete(thread.id);
    return { ...thread, keys };
  });
  // A thread that has only writes is read too, so that they are reported.
  return [...threads, ...writes.values()];
}

/**
 * A summary of the types and sizes of each thread's rows, or of one thread's. It has the answers whole, since one
 * that is withdrawn and given anew can have the old one's rowid and length.
 */
export function measureThreads(db: Database, threadId?: string): Map<string, string> {
  const [where, values] = threadId === undefined ? ['', []] : ['WHERE thread_id = ?', [threadId]];
  const sizes = new Map<string, string>();
  const measures = {
    checkpoints:
      'sum(octet_length(checkpoint)), sum(octet_length(metadata)), sum(octet_length(parent_checkpoint_id))',
    writes: `sum(octet_length(value)), group_concat(iif(channel = '${RESUME}' AND ${fitsLimit('value')}, hex(value), NULL))`,
  };
  for (const [table, measure] of Object.entries(measures)) {
    const select = db.prepare<string[], [string, string]>(
      `SELECT thread_id, concat_ws(' ', sum(octet_length(type)), ${measure}) FROM ${table} ${where} GROUP BY thread_id`,
    );
    for (const [id, size] of select.raw().iterate(...values))
      sizes.set(
        id,
        `${sizes.get(id) ?? ''} ${size.length > LONGEST_MEASURE ? hash('sha1', size, 'base64url') : size}`,
      );
  }
  return sizes;
}

export function hasThread(db: Database, threadId: string): boolean {
  return ['checkpoints', 'writes'].some((table) =>
    db.prepare(`SELECT 1 FROM ${table} WHERE thread_id = ?`).get(threadId),
  );
}

// SQLite knows a blob's length without reading it.
const LIST_CHECKPOINTS = `
  SELECT checkpoint_id AS id, checkpoint_ns AS namespace, parent_checkpoint_id AS parent,
         concat_ws(' ', checkpoint_id, rowid, type, octet_length(checkpoint), octet_length(metadata)) AS stamp
  FROM checkpoints WHERE thread_id = ? ORDER BY checkpoint_ns DESC, checkpoint_id`;
const LIST_WRITES = `
  SELECT checkpoint_id AS id, checkpoint_ns AS namespace, task_id AS taskId, channel,
         concat_ws(' ', rowid, type, iif(channel IN ('${INTERRUPT}', '${RESUME}') AND ${fitsLimit('value')},
           hex(value), octet_length(value))) AS stamp
  FROM writes WHERE thread_id = ? ORDER BY checkpoint_ns, checkpoint_id, task_id, idx`;

/** All of a table's columns. A row with a value over the size limit comes without its blobs. */
function columnsOf(db: Database, table: Table): string {
  const names = db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table);
  const fits = names
    .filter((name) => BLOBS.includes(name))
    .map(fitsLimit)
    .join(' AND ');
  const select = (name: string): string => {
    if (name === 'type') return `iif(${fits}, type, '${TOO_LARGE}') AS type`;
    return BLOBS.includes(name) ? `iif(${fits}, ${name}, x'') AS ${name}` : quoted(name);
  };
  return names.map(select).join();
}

/** Opens the threads of a saver's file, with one set of statements. Use it within one transaction. */
export function threadOpener(db: Database): (threadId: string) => Thread {
  const listCheckpoints = db.prepare<[string], ListedCheckpoint>(LIST_CHECKPOINTS);
  const listWrites = db.prepare<[string], ListedWrite>(LIST_WRITES);
  const where = 'WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?';
  const selectCheckpoint = db.prepare<unknown[], Columns>(
    `SELECT ${columnsOf(db, 'checkpoints')} FROM checkpoints ${where}`,
  );
  const selectWrites = db.prepare<
    unknown[],
    Columns & { rowid: number; task_id: string; idx: number; channel: string }
  >(`SELECT rowid, ${columnsOf(db, 'writes')} FROM writes ${where} ORDER BY +rowid`);

  return (threadId) => {
    const { entries, skipped } = listEntries(listCheckpoints.all(threadId), listWrites.all(threadId));
    const writes = (id: string): WriteRow[] =>
      selectWrites.all(threadId, entries.get(id)?.namespace ?? '', id).map((row) => {
        const { bytes, extra } = splitColumns('writes', row);
        const { task_id: taskId, idx, channel, type, rowid: sequence } = row;
        return { taskId, idx, channel, type, sequence, bytes: bytes('value'), extra };
      });

    const load = (id: string): CheckpointRow | null => {
      const entry = entries.get(id);
      const row = entry && selectCheckpoint.get(threadId, entry.namespace, id);
      if (!entry || !row) return null;
      const { bytes, extra } = splitColumns('checkpoints', row);
      const { namespace, parent } = entry;
      return {
        id,
        namespace,
        parent,
        type: row.type,
        bytes: bytes('checkpoint'),
        metadata: bytes('metadata'),
        writes: writes(id),
        extra,
      };
    };

    return {
      id: threadId,
      entries: [...entries.values()],
      load,
      writes,
      skipped,
    };
  };
}

export function openThread(db: Database, threadId: string): Thread {
  return threadOpener(db)(threadId);
}
