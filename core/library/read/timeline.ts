import type { Page } from '#shared/api.ts';
import type { Checkpoint, NodeVisit, StripBar, ToolMark } from '#shared/model/checkpoint.ts';
import type { Trouble } from '#shared/model/trouble.ts';
import type { CheckpointRow, SessionRow, UsageColumns } from '../history-schema.ts';
import { checkpointIdOf } from '../ids.ts';
import type { Library } from '../library.ts';
import { findCheckpoint, findHead } from './lookup.ts';
import { CONTEXT_TOKENS, OWNED_USAGE, usageOf, WITH_RESPONSES } from './usage.ts';
import { waitingCheckpoints } from './waiting.ts';

interface TimelineRow extends CheckpointRow, UsageColumns {
  contextTokens: number | null;
  model: string | null;
}

/** A parent that does not come first does not count, so that following these ids ends. */
function parentIdOf(
  library: Library,
  session: SessionRow,
  row: CheckpointRow,
  previous?: CheckpointRow,
): string | null {
  if (row.parent === null) return null;
  const parent = previous?.nativeId === row.parent ? previous : findCheckpoint(library, session, row.parent);
  return parent && parent.position >= row.position ? null : checkpointIdOf(session.id, row.parent);
}

/** In timeline order. `sourceForks` is whether the session can be forked at all. */
export function checkpointsAt(
  library: Library,
  session: SessionRow,
  positions: number[],
  sourceForks: boolean,
): Checkpoint[] {
  const waiting = waitingCheckpoints(library, session.id);
  const rows = library.history.all<TimelineRow>(
    `SELECT checkpoints.*, ${OWNED_USAGE}, ${CONTEXT_TOKENS}, responses.model FROM ${WITH_RESPONSES}
     WHERE checkpoints.session = ? AND position IN (SELECT value FROM json_each(?)) GROUP BY position ORDER BY position`,
    session.key,
    JSON.stringify(positions),
  );
  return rows.map((row, index) => ({
    id: row.id,
    sessionId: session.id,
    nativeId: row.nativeId,
    parentId: parentIdOf(library, session, row, rows[index - 1]),
    step: row.step ?? row.position,
    position: row.position,
    branch: row.branch,
    namespace: row.namespace,
    at: row.at,
    durationMs: row.durationMs,
    origin: row.origin,
    kind: row.givenKind ?? row.kind,
    node: row.node,
    next: JSON.parse(row.next) as string[],
    preview: row.givenPreview ?? row.preview,
    tools: JSON.parse(row.tools) as ToolMark[],
    error: row.error,
    troubles: JSON.parse(row.troubles) as Trouble[],
    usage: usageOf(row),
    inherited: row.contextTokens !== null && row.input === null,
    contextTokens: row.contextTokens,
    model: row.model,
    forkable: sourceForks && row.forkObstacle === null,
    pendingCount: waiting.filter((id) => id === row.id).length,
  }));
}

export function listCheckpoints(
  library: Library,
  session: SessionRow,
  { offset, limit }: { offset: number; limit: number },
  sourceForks: boolean,
): Page<Checkpoint> {
  const positions = Array.from({ length: limit }, (_, index) => offset + index);
  return { total: session.checkpointCount, rows: checkpointsAt(library, session, positions, sourceForks) };
}

export function readStrip({ history }: Library, session: SessionRow, maxBars: number): StripBar[] {
  type Row = UsageColumns & Pick<StripBar, 'first' | 'last' | 'contextTokens'> & { compaction: number };
  const rows = history.all<Row>(
    `SELECT min(position) AS first, max(position) AS last, ${OWNED_USAGE}, ${CONTEXT_TOKENS},
       max(givenKind IS 'compaction') AS compaction
     FROM ${WITH_RESPONSES} WHERE checkpoints.session = ? GROUP BY position / CAST(? AS INTEGER) ORDER BY 1`,
    session.key,
    Math.max(1, Math.ceil(session.checkpointCount / maxBars)),
  );
  return rows.map((row) => ({
    first: row.first,
    last: row.last,
    usage: usageOf(row),
    contextTokens: row.contextTokens,
    compaction: Boolean(row.compaction),
  }));
}

export function readNodePath(library: Library, session: SessionRow): NodeVisit[] {
  const head = findHead(library, session);
  if (!head) return [];
  return library.history.all(
    `WITH RECURSIVE stretch(number, last) AS (
       SELECT :branch, :position
       UNION ALL
       SELECT parentBranch, parentPosition FROM stretch JOIN branches ON session = :session AND branches.number = stretch.number)
     SELECT node, position FROM checkpoints JOIN stretch ON branch = number AND position <= last
     WHERE session = :session AND node IS NOT NULL AND namespace = '' ORDER BY position`,
    { session: session.key, branch: head.branch, position: head.position },
  );
}
