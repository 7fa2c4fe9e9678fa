import { indexableText } from '#shared/search-words.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { entryOf } from './entries.ts';
import { kindBits, readStepTexts, type StepText } from './step-texts.ts';

/** Large enough that segments are few, small enough that another writer waits only briefly. */
const BATCH_STEPS = 2000;
const BATCH_CHARACTERS = 2_000_000;

interface Entry {
  ticket: number;
  rowid: number;
  checkpoint: number;
  session: number;
  kinds: number;
  text: string;
}

/** Call in the transaction that changes a checkpoint's text, so that a kill cannot part the two. */
export function queueForIndex({ history }: Library, checkpoint: number): void {
  history.run('INSERT OR REPLACE INTO search_queue (checkpoint) VALUES (?)', checkpoint);
}

export function countUnindexed({ history }: Library): number {
  return history.count('SELECT count(*) FROM search_queue');
}

/** One step that cannot be read must not hold up the rest. Opening it gives the reason. */
function readableTexts(library: Library, checkpoint: CheckpointRow): StepText[] {
  try {
    return readStepTexts(library, checkpoint);
  } catch {
    return [];
  }
}

function readBatch(library: Library): Entry[] {
  const queued = library.history.all<CheckpointRow & { ticket: number; anyAt: number | null }>(
    `SELECT ticket, checkpoints.key, session, parent, error, givenPreview, coalesce(at, lastActivityAt) AS anyAt
     FROM search_queue CROSS JOIN checkpoints ON checkpoints.key = checkpoint CROSS JOIN sessions ON sessions.key = session
     ORDER BY ticket LIMIT ${BATCH_STEPS}`,
  );
  const entries: Entry[] = [];
  let characters = 0;
  for (const row of queued) {
    const texts = readableTexts(library, row);
    const text = texts.map((each) => indexableText(each.text)).join('\n');
    const kinds = kindBits(texts.map((each) => each.kind));
    const { ticket, key: checkpoint, session } = row;
    entries.push({ ticket, rowid: entryOf(row.anyAt, checkpoint), checkpoint, session, kinds, text });
    if ((characters += text.length) >= BATCH_CHARACTERS) break;
  }
  // FTS5 starts a new segment whenever a rowid is lower than the last.
  return entries.sort((left, right) => left.rowid - right.rowid);
}

function writeBatch({ history }: Library, entries: Entry[]): void {
  // A ticket is gone if the step has changed again since it was read, or another process has done it.
  const current = entries.filter(
    ({ ticket }) => history.run('DELETE FROM search_queue WHERE ticket = ?', ticket).changes > 0,
  );
  for (const { checkpoint, session, kinds, rowid } of current) {
    const [replaced] = history.column<number>(
      'SELECT entry FROM search_steps WHERE checkpoint = ?',
      checkpoint,
    );
    if (replaced) history.run('DELETE FROM search_text WHERE rowid = CAST(? AS INTEGER)', replaced);
    history.run('INSERT OR REPLACE INTO search_steps VALUES (?, ?, ?, ?)', checkpoint, session, kinds, rowid);
  }
  // Apart from the statements above, any of which could make FTS5 flush.
  for (const { rowid, text } of current) {
    history.run('INSERT INTO search_text (rowid, text) VALUES (CAST(? AS INTEGER), ?)', rowid, text);
  }
}

/** Indexes the steps that have waited longest. False, with nothing written, when none was waiting. */
export function indexNextBatch(library: Library): boolean {
  // Read without the write lock, which leaves other writers a gap between batches.
  const entries = library.history.read(() => readBatch(library));
  if (entries.length > 0) library.history.write(() => writeBatch(library, entries));
  return entries.length > 0;
}

/**
 * Takes these sessions' text out of the index for good. Call it in the transaction that deletes them, first.
 * It rewrites the whole index, so give it all the sessions at once.
 */
export function eraseFromIndex({ history }: Library, sessionIds: string[]): void {
  const steps = `SELECT checkpoints.key FROM sessions JOIN checkpoints ON session = sessions.key
    WHERE sessions.id IN (SELECT value FROM json_each(?))`;
  const ids = JSON.stringify(sessionIds);
  history.run(`DELETE FROM search_queue WHERE checkpoint IN (${steps})`, ids);
  const { changes } = history.run(
    `DELETE FROM search_text WHERE rowid IN (SELECT entry FROM search_steps WHERE checkpoint IN (${steps}))`,
    ids,
  );
  history.run(`DELETE FROM search_steps WHERE checkpoint IN (${steps})`, ids);
  // A delete only marks the entry. Its words stay until their segment is merged.
  if (changes > 0) history.run(`INSERT INTO search_text (search_text) VALUES ('optimize')`);
}
