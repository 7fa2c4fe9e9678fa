import { StepbackError } from '#shared/errors.ts';
import type { SessionRef } from '../contract/updates.ts';
import type { CheckpointRow, SessionRow } from '../history-schema.ts';
import { checkpointIdOf, sessionIdOf } from '../ids.ts';
import type { Library } from '../library.ts';

const [FIRST_PAGE, LARGEST_PAGE] = [16, 4096];

export interface SessionStep {
  session: SessionRow;
  checkpoint: CheckpointRow;
}

export function findSession({ history }: Library, id: string | null): SessionRow | undefined {
  return history.get('SELECT * FROM sessions WHERE id = ?', id);
}

export function isKeptOut({ history }: Library, source: string, ref: SessionRef): boolean {
  return Boolean(history.get('SELECT 1 FROM kept_out WHERE sessionId = ?', sessionIdOf(source, ref)));
}

export function findCheckpoint(
  { history }: Library,
  session: SessionRow,
  nativeId: string | null,
): CheckpointRow | undefined {
  if (nativeId === null) return undefined;
  return history.get('SELECT * FROM checkpoints WHERE id = ?', checkpointIdOf(session.id, nativeId));
}

export function findHead(library: Library, session: SessionRow): CheckpointRow | undefined {
  return (
    findCheckpoint(library, session, session.head) ??
    library.history.get(
      'SELECT * FROM checkpoints WHERE session = ? ORDER BY position DESC LIMIT 1',
      session.key,
    )
  );
}

/** Only one that comes first counts, as in the timeline, so every walk up the tree ends. */
export function findParent(
  library: Library,
  { session, checkpoint }: SessionStep,
): CheckpointRow | undefined {
  const parent = findCheckpoint(library, session, checkpoint.parent);
  return parent && parent.position < checkpoint.position ? parent : undefined;
}

type Linked = Pick<CheckpointRow, 'session' | 'nativeId' | 'parent' | 'position'>;

/** The parent, its parent, and so on, with these columns. They are read in ever larger pages. */
export function* ancestorsOf<Row extends Linked>(
  { history }: Library,
  step: Linked,
  columns: string,
): Generator<Row> {
  let { parent, position } = step;
  for (let limit = FIRST_PAGE; parent !== null && position > 0; limit = Math.min(LARGEST_PAGE, 4 * limit)) {
    const rows = history.all<Row>(
      `SELECT ${columns} FROM checkpoints WHERE session = ? AND position < ? ORDER BY position DESC LIMIT ?`,
      step.session,
      position,
      limit,
    );
    position = rows.at(-1)?.position ?? 0;
    for (const row of rows) {
      if (row.nativeId !== parent) continue;
      yield row;
      parent = row.parent;
    }
  }
}

/** The checkpoint, then its parent, and so on. It suits a short walk, which may jump over any number of steps. */
export function* lineFrom(library: Library, { session, checkpoint }: SessionStep): Generator<CheckpointRow> {
  for (
    let row: CheckpointRow | undefined = checkpoint;
    row;
    row = findParent(library, { session, checkpoint: row })
  ) {
    yield row;
  }
}

function onlyMatch<Row extends { id: string }>(rows: Row[], noun: string, given: string): Row {
  const [row] = rows;
  if (!row) throw new StepbackError('not-found', `There is no ${noun} "${given}".`);
  if (rows.length === 1) return row;
  const ids = rows.map(({ id }) => id).join(', ');
  throw new StepbackError(
    'invalid',
    `More than one ${noun} has the native id "${given}". Use one of these ids: ${ids}.`,
  );
}

function sessionsNamed(library: Library, id: string): SessionRow[] {
  const session = findSession(library, id);
  return session ? [session] : library.history.all('SELECT * FROM sessions WHERE nativeId = ? LIMIT 10', id);
}

/** By our id, else by a native id. One from before a step was merged or split leads to its successor. */
function checkpointsNamed({ history }: Library, id: string): CheckpointRow[] {
  const successors = (column: string): string =>
    `SELECT checkpoints.* FROM former_steps former JOIN checkpoints
     ON checkpoints.session = former.session AND checkpoints.nativeId = successor WHERE former.${column} = ?`;
  const searches = [
    'SELECT * FROM checkpoints WHERE id = ?',
    successors('id'),
    'SELECT * FROM checkpoints WHERE nativeId = ?',
    successors('nativeId'),
  ];
  const found = searches.values().map((search) => history.all<CheckpointRow>(`${search} LIMIT 10`, id));
  return found.find((rows) => rows.length > 0) ?? [];
}

function stepOf({ history }: Library, checkpoint: CheckpointRow): SessionStep {
  const sessions = history.all<SessionRow>('SELECT * FROM sessions WHERE key = ?', checkpoint.session);
  return { session: onlyMatch(sessions, 'session of', checkpoint.id), checkpoint };
}

/** By our id, or by a native id that only one has. */
export function requireSession(library: Library, id: string): SessionRow {
  return onlyMatch(sessionsNamed(library, id), 'session', id);
}

export function requireStep(library: Library, id: string): SessionStep {
  return stepOf(library, onlyMatch(checkpointsNamed(library, id), 'checkpoint', id));
}

export function requireSessionOrStep(
  library: Library,
  id: string,
): { session: SessionRow; checkpoint?: CheckpointRow } {
  const sessions = sessionsNamed(library, id);
  if (sessions.length > 0) return { session: onlyMatch(sessions, 'session', id) };
  return stepOf(library, onlyMatch(checkpointsNamed(library, id), 'session or checkpoint', id));
}

/** The latest session that has this native id, or this id. */
export function findRun({ history }: Library, id: string): SessionRow | undefined {
  return history.get(
    'SELECT * FROM sessions WHERE nativeId = ? OR id = ? ORDER BY lastActivityAt DESC LIMIT 1',
    id,
    id,
  );
}

/** The session that Stepback forked this one from. */
export function findForkParent({ history }: Library, { id }: SessionRow): SessionRow | undefined {
  return history.get(
    'SELECT * FROM sessions WHERE id = (SELECT parentId FROM forks WHERE sessionId = ?)',
    id,
  );
}

/** 0 unless Stepback made this session as a fork. */
export function timeOfFork({ history }: Library, sessionId: string): number {
  return history.count('SELECT madeAt FROM forks WHERE sessionId = ?', sessionId);
}

export function hasProject({ history }: Library, project: string): boolean {
  return Boolean(history.get('SELECT 1 FROM sessions WHERE project = ?', project));
}
