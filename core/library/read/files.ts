import type { CheckpointRow, SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { IS_ITS_SUBAGENT } from './kept-history.ts';
import { selectSessions, type ListedRow } from './session-list.ts';

export type Place = Pick<CheckpointRow, 'branch' | 'position'>;
export type EditingRow = Place & { at: number | null; edits: string };

const WITH_EDITS = 'checkpoints INDEXED BY checkpoints_with_edits WHERE edits NOT NULL';
const WITH_CHANGED_PATHS =
  'checkpoints INDEXED BY checkpoints_with_changed_paths WHERE changedPaths NOT NULL';

export function stepAt(
  { history }: Library,
  session: SessionRow,
  position: number,
): CheckpointRow | undefined {
  return history.get('SELECT * FROM checkpoints WHERE session = ? AND position = ?', session.key, position);
}

export function findPlace({ history }: Library, checkpointId: string | null): Place | null {
  return history.get<Place>('SELECT position, branch FROM checkpoints WHERE id = ?', checkpointId) ?? null;
}

export function promptPlaces({ history }: Library, session: SessionRow): Place[] {
  return history.all(
    `SELECT branch, position FROM checkpoints INDEXED BY checkpoints_of_outline
     WHERE session = ? AND (instr(traits, '"prompted":true') OR givenKind = 'compaction')
       AND givenKind IS NOT 'compaction' ORDER BY position`,
    session.key,
  );
}

export function editingSteps(
  { history }: Library,
  session: SessionRow,
  after: number,
  limit: number,
): EditingRow[] {
  return history.all(
    `SELECT position, branch, at, edits FROM ${WITH_EDITS} AND session = ? AND position > ? ORDER BY position LIMIT ?`,
    session.key,
    after,
    limit,
  );
}

export function snapshottedSteps(
  { history }: Library,
  session: SessionRow,
): { position: number; at: number | null; changedPaths: string }[] {
  return history.all(
    `SELECT position, at, changedPaths FROM ${WITH_CHANGED_PATHS} AND session = ?`,
    session.key,
  );
}

/** Each is at the index of its position. */
export function stepOutlines(
  { history }: Library,
  session: SessionRow,
): Pick<CheckpointRow, 'branch' | 'kind' | 'tools'>[] {
  return history.all(
    'SELECT branch, coalesce(givenKind, kind) AS kind, tools FROM checkpoints WHERE session = ? ORDER BY position',
    session.key,
  );
}

/** The latest first. */
export function stepsWithTools(
  { history }: Library,
  { session, first, last }: { session: SessionRow; first: number; last: number },
  limit: number,
): CheckpointRow[] {
  return history.all(
    `SELECT * FROM checkpoints WHERE session = ? AND position BETWEEN ? AND ? AND tools <> '[]'
     ORDER BY position DESC LIMIT ?`,
    session.key,
    first,
    last,
    limit,
  );
}

export function subagentRows(library: Library, id: string): ListedRow[] {
  return selectSessions(library, `WHERE ${IS_ITS_SUBAGENT} ORDER BY startedAt, id`, {
    id,
  });
}

/** The sessions that may have changed a file with this lower-case text in its path, the latest first. */
export function sessionsNaming({ history }: Library, text: string): SessionRow[] {
  // SQLite's own lower() knows only ASCII, but is several times as fast.
  const lower = /^[ -~]*$/.test(text) ? 'lower' : 'fold';
  return history.all(
    `SELECT * FROM sessions WHERE key IN (SELECT session FROM ${WITH_EDITS} AND instr(${lower}(edits), :text)
       UNION SELECT session FROM ${WITH_CHANGED_PATHS} AND instr(${lower}(changedPaths), :text))
     ORDER BY lastActivityAt DESC, id`,
    { text: JSON.stringify(text).slice(1, -1) },
  );
}

/** Those of this machine that are at work, or have been since a time. */
export function liveSessions(library: Library, since: number): ListedRow[] {
  return selectSessions(
    library,
    `WHERE key IN (SELECT key FROM sessions WHERE lastActivityAt > :since UNION SELECT key FROM sessions WHERE status = 'running')
       AND (lastActivityAt > :since OR shownStatus = 'running') AND relation IS NOT 'subagent' AND NOT imported
     ORDER BY lastActivityAt DESC, id`,
    { since },
  );
}
