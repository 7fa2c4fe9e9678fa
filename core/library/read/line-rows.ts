import type { StepKind, ToolMark } from '#shared/model/checkpoint.ts';
import { NO_TOKENS, type Usage } from '#shared/model/usage.ts';
import type { CheckpointRow, SessionRow, UsageColumns } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { findHead } from './lookup.ts';
import { usageOf, WITH_RESPONSES } from './usage.ts';

type LineColumn =
  | 'id'
  | 'nativeId'
  | 'parent'
  | 'position'
  | 'namespace'
  | 'node'
  | 'at'
  | 'durationMs'
  | 'digest'
  | 'stateDigest';
export interface LineRow extends Pick<CheckpointRow, LineColumn> {
  kind: StepKind;
  tools: ToolMark[];
  /** Whichever session it is counted in. */
  usage: Usage | null;
}

type Stored = Pick<CheckpointRow, LineColumn | 'tools'> & UsageColumns & { kind: StepKind };

const SUMS = Object.keys(NO_TOKENS).map((count) => `sum(${count}) AS ${count}`);

const ROWS_AT_ONCE = 2000;

function toLineRow(row: Stored): LineRow {
  const { id, nativeId, parent, position, namespace, node, at, durationMs, digest, stateDigest, kind } = row;
  const [tools, usage] = [JSON.parse(row.tools) as ToolMark[], usageOf(row)];
  return {
    id,
    nativeId,
    parent,
    position,
    namespace,
    node,
    at,
    durationMs,
    digest,
    stateDigest,
    kind,
    tools,
    usage,
  };
}

/** Gives the steps up to a checkpoint in timeline order. Two runs often share a session's, which it reads once. */
export function lineRowReader({ history }: Library): (checkpoint: CheckpointRow) => LineRow[] {
  const known = new Map<number, LineRow[]>();
  return ({ session, position }) => {
    const rows = known.get(session) ?? [];
    known.set(session, rows);
    for (let first = rows.length; first <= position; first += ROWS_AT_ONCE) {
      const stored = history.all<Stored>(
        `SELECT id, nativeId, parent, position, namespace, node, checkpoints.at, durationMs, digest, stateDigest, tools,
           coalesce(givenKind, kind) AS kind, ${SUMS.join()}, group_concat(doubt) AS doubts
         FROM ${WITH_RESPONSES} WHERE checkpoints.session = ? AND position BETWEEN ? AND ? GROUP BY position ORDER BY position`,
        session,
        first,
        Math.min(position, first + ROWS_AT_ONCE - 1),
      );
      rows.push(...stored.map(toLineRow));
    }
    return rows.slice(0, position + 1);
  };
}

/** The last step of a run: its head, or the last of a subgraph that is still running under the head. */
export function findEnd(library: Library, session: SessionRow): CheckpointRow | undefined {
  const head = findHead(library, session);
  if (!head) return undefined;
  const inner = library.history.get<CheckpointRow>(
    `WITH RECURSIVE under(number, last) AS (
       SELECT number, last FROM branches WHERE session = :session AND parentPosition = :position AND namespace <> ''
       UNION SELECT branches.number, branches.last FROM under JOIN branches ON session = :session AND parentBranch = under.number)
     SELECT * FROM checkpoints WHERE session = :session AND position = (SELECT max(last) FROM under)`,
    { session: session.key, position: head.position },
  );
  return inner ?? head;
}
