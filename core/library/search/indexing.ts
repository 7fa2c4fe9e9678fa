import { indexableText } from '#shared/search-words.ts';
import type { SqlValue } from '../database.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { rowidAllocator, hourOf } from './entries.ts';
import { kindBits, readStepTexts, type StepText } from './step-texts.ts';

const BATCH_STEPS = 4000;
export const LEAST_BATCH_BYTES = 2 ** 19;
const MOST_BATCH_BYTES = 8 * 2 ** 20;
/** Long enough that segments are few, short enough that another writer waits only briefly. */
const BATCH_MS = 200;

/** What the index takes in of a step. */
export interface IndexEntry {
  ticket: number;
  checkpoint: number;
  session: number;
  hour: number;
  kinds: number;
  text: Uint8Array;
}

/** One step that cannot be read must not hold up the rest. Opening it gives the reason. */
function readableTexts(library: Library, checkpoint: CheckpointRow): StepText[] {
  try {
    return readStepTexts(library, checkpoint);
  } catch {
    return [];
  }
}

export function bytesOf(entries: IndexEntry[]): number {
  return entries.reduce((sum, { text }) => sum + text.length, 0);
}

/** Goes by the pace of the last batch, since text in which every word is new takes several times as long. */
export function nextBatchBytes(lastBytes: number, lastMs: number): number {
  const fitting = (lastBytes * BATCH_MS) / Math.max(lastMs, 1);
  return Math.min(Math.max(fitting, LEAST_BATCH_BYTES), MOST_BATCH_BYTES);
}

/** The steps that have waited longest, after a ticket. It takes no write lock. */
export function readEntries(
  library: Library,
  afterTicket: number,
  batchBytes = MOST_BATCH_BYTES,
): IndexEntry[] {
  return library.history.read(() => {
    const queued = library.history.all<CheckpointRow & { ticket: number; anyAt: number | null }>(
      `SELECT ticket, checkpoints.key, session, parent, error, givenPreview, coalesce(at, lastActivityAt) AS anyAt
       FROM search_queue CROSS JOIN checkpoints ON checkpoints.key = checkpoint CROSS JOIN sessions ON sessions.key = session
       WHERE ticket > ? ORDER BY ticket LIMIT ${BATCH_STEPS}`,
      afterTicket,
    );
    const entries: IndexEntry[] = [];
    let bytes = 0;
    for (const row of queued) {
      const texts = readableTexts(library, row);
      const text = Buffer.from(texts.map((each) => indexableText(each.text)).join('\n'));
      const kinds = kindBits(texts.map((each) => each.kind));
      const { ticket, key: checkpoint, session } = row;
      entries.push({ ticket, checkpoint, session, hour: hourOf(row.anyAt), kinds, text });
      if ((bytes += text.length) >= batchBytes) break;
    }
    return entries;
  });
}

export function writeEntries(library: Library, entries: IndexEntry[]): void {
  const { history } = library;
  history.write(() => {
    const nextRowid = rowidAllocator(library);
    const placed: { rowid: number; text: Uint8Array }[] = [];
    for (const { ticket, checkpoint, session, hour, kinds, text } of entries) {
      // A ticket is gone if the step has changed again since it was read, or another process has done it.
      if (history.run('DELETE FROM search_queue WHERE ticket = ?', ticket).changes === 0) continue;
      const old = history.get<{ entry: number; hour: number }>(
        'SELECT entry, hour FROM search_steps WHERE checkpoint = ?',
        checkpoint,
      );
      if (old) history.run('DELETE FROM search_text WHERE rowid = CAST(? AS INTEGER)', old.entry);
      const rowid = old?.hour === hour ? old.entry : nextRowid(hour);
      history.run(
        'REPLACE INTO search_steps VALUES (?, ?, ?, ?, ?)',
        rowid,
        checkpoint,
        session,
        kinds,
        hour,
      );
      placed.push({ rowid, text });
    }
    // FTS5 starts a new segment whenever a rowid is lower than the last, and may at any statement above.
    for (const { rowid, text } of placed.sort((left, right) => left.rowid - right.rowid)) {
      history.run('INSERT INTO search_text (rowid, text) VALUES (CAST(? AS INTEGER), ?)', rowid, text);
    }
  });
}

/** Call before steps are deleted. `steps` is a query for their keys. Returns whether any had been indexed. */
export function unindex({ history }: Library, steps: string, ...parameters: SqlValue[]): boolean {
  const { changes } = history.run(
    `DELETE FROM search_text WHERE rowid IN (SELECT entry FROM search_steps WHERE checkpoint IN (${steps}))`,
    ...parameters,
  );
  history.run(`DELETE FROM search_steps WHERE checkpoint IN (${steps})`, ...parameters);
  return changes > 0;
}

/** A delete only marks an entry, and its words stay until their segment is merged. This rewrites the whole index. */
export function rewriteIndex({ history }: Library): void {
  history.run(`INSERT INTO search_text (search_text) VALUES ('optimize')`);
}

/** Takes these sessions' text out of the index for good. Call it in the transaction that deletes them, first. */
export function eraseFromIndex(library: Library, sessionIds: string[]): void {
  const steps = `SELECT checkpoints.key FROM sessions JOIN checkpoints ON session = sessions.key
    WHERE sessions.id IN (SELECT value FROM json_each(?))`;
  if (unindex(library, steps, JSON.stringify(sessionIds))) rewriteIndex(library);
}
