import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { seenByModel } from '../read/conversation.ts';
import { CONTEXT_BLOCK_STEPS, marksOf, type StoredMark } from '../read/item-marks.ts';
import { readBody, readItems } from '../read/step-content.ts';
import { LONG_SESSION_STEPS } from './step-blocks.ts';

/** The last steps of a live run are still being written to. */
const UNSETTLED_STEPS = 50;

/** Null unless each step follows the one before it, and only adds to the conversation. */
function blockFrom(library: Library, session: number, first: number): StoredMark[] | null {
  const rows = library.history.all<Pick<CheckpointRow, 'key' | 'session' | 'position' | 'branch' | 'body'>>(
    'SELECT key, session, position, branch, body FROM checkpoints WHERE session = ? AND position >= ? ORDER BY position LIMIT ?',
    session,
    first,
    CONTEXT_BLOCK_STEPS,
  );
  if (rows.some((row) => row.branch !== rows[0]?.branch || readBody(library, row).context)) return null;
  return rows.flatMap((row) => marksOf(row.position, seenByModel(readItems(library, row))));
}

/** Brings a session's `context_blocks` up to date after the steps at these positions have changed, or any of them. */
export function updateContextBlocks(
  library: Library,
  session: number,
  steps: number,
  changed: number[] | 'all',
): void {
  const { history } = library;
  if (changed === 'all') history.run('DELETE FROM context_blocks WHERE session = ?', session);
  if (steps < LONG_SESSION_STEPS) return;
  const fresh = new Set(
    history.column<number>('SELECT first FROM context_blocks WHERE session = ?', session),
  );
  for (const position of changed === 'all' ? [] : changed)
    fresh.delete(position - (position % CONTEXT_BLOCK_STEPS));
  for (let first = 0; first + CONTEXT_BLOCK_STEPS + UNSETTLED_STEPS <= steps; first += CONTEXT_BLOCK_STEPS) {
    if (fresh.has(first)) continue;
    const marks = blockFrom(library, session, first);
    history.run(
      'REPLACE INTO context_blocks VALUES (?, ?, ?)',
      session,
      first,
      marks && JSON.stringify(marks),
    );
  }
}
