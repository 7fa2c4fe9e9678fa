import type { SessionStatus, Turn } from '#shared/model/session.ts';
import type { Library } from '../library.ts';
import { findHead } from './lookup.ts';
import { lastWords } from './recent-steps.ts';
import { selectSessions, toSession, type ListedRow } from './session-list.ts';

/** A session that stopped longer ago than this is history. */
const LIVE_FOR_MS = 12 * 3_600_000;
const MAX_TURNS = 30;

const REASONS: Record<SessionStatus, Turn['reason'] | null> = {
  running: null,
  idle: 'finished',
  completed: 'finished',
  failed: 'failed',
  halted: 'halted',
  waiting: 'waiting',
};

function turnOf(library: Library, row: ListedRow): Turn | null {
  const reason = REASONS[row.status];
  const mark = `${reason} ${row.checkpointCount}`;
  if (!reason || mark === row.dismissedTurn || (row.example && !toSession(row).demo)) return null;
  const head = findHead(library, row);
  const isUnusedFork = row.relation === 'fork' && head?.nativeId === row.parentCheckpoint;
  if (isUnusedFork && reason !== 'waiting') return null;
  // Idle also covers a run that stands before a tool, or has not begun. Only an answer ends a turn.
  if (row.status === 'idle' && head?.tools !== '[]') return null;
  const words = lastWords(library, row, null);
  if (row.status === 'idle' && words === null) return null;
  return { session: toSession(row), reason, mark, lastWords: words };
}

export function listTurns(library: Library): Turn[] {
  const rows = selectSessions(
    library,
    `WHERE lastActivityAt > :since AND pendingCount = 0 AND relation IS NOT 'subagent'
     AND activeStore IS NOT NULL AND NOT missing ORDER BY lastActivityAt DESC, id`,
    { since: Date.now() - LIVE_FOR_MS },
  );
  return rows
    .values()
    .map((row) => turnOf(library, row))
    .filter((turn) => turn !== null)
    .take(MAX_TURNS)
    .toArray();
}
