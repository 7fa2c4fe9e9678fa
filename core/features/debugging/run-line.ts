import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { readConversation } from '#core/library/read/conversation.ts';
import type { lineRowReader, LineRow } from '#core/library/read/line-rows.ts';
import { findCheckpoint, findSession, requireStep, type SessionStep } from '#core/library/read/lookup.ts';
import { itemDigest } from '#core/library/write/step-traits.ts';

export interface LineStep extends LineRow {
  session: SessionRow;
}

type RowsUpTo = ReturnType<typeof lineRowReader>;

/** The time up to a prompt is a person's, and so is the time until a fork was resumed. */
function durationOf(
  { at, durationMs, kind }: LineRow,
  previous: LineRow | undefined,
  resumesFork: boolean,
): number | null {
  const since = previous?.at ?? null;
  const gap = at === null || since === null ? null : Math.max(0, at - since);
  if (resumesFork) return durationMs === gap ? null : durationMs;
  return durationMs ?? (kind === 'prompt' ? null : gap);
}

/** The checkpoint's ancestors, with the subgraphs that ran under them, in timeline order. */
function ownLine(rowsUpTo: RowsUpTo, { session, checkpoint }: SessionStep): LineStep[] {
  const rows = rowsUpTo(checkpoint);
  const included = new Set<string | null>([checkpoint.nativeId]);
  for (const { nativeId, parent } of rows.toReversed())
    if (parent !== null && included.has(nativeId)) included.add(parent);
  for (const { nativeId, parent, namespace } of rows)
    if (namespace && included.has(parent)) included.add(nativeId);

  const forkPoint =
    session.relation === 'fork' &&
    (rows.find(({ nativeId }) => nativeId === session.parentCheckpoint) ?? rows[0]);
  let previous: LineRow | undefined;
  return rows
    .filter(({ nativeId }) => included.has(nativeId))
    .map((row) => {
      // A subgraph's time is inside its graph's.
      const durationMs = row.namespace ? null : durationOf(row, previous, previous === forkPoint);
      if (!row.namespace) previous = row;
      return { ...row, session, durationMs };
    });
}

function forkPointOf(
  library: Library,
  { relation, parentId, parentCheckpoint }: SessionRow,
): SessionStep | undefined {
  const session = relation === 'fork' ? findSession(library, parentId) : undefined;
  const checkpoint = session && findCheckpoint(library, session, parentCheckpoint);
  return session && checkpoint && { session, checkpoint };
}

/** A copied step cost what its original did. The copy may lack a side file with its tokens, or have a new time. */
function measuredAsOriginals(own: LineStep[], inherited: LineStep[]): LineStep[] {
  return own.map((step, index) => {
    const original = inherited[index];
    if (!original || (original.nativeId !== step.nativeId && original.digest !== step.digest)) return step;
    return { ...step, usage: original.usage ?? step.usage, durationMs: original.durationMs };
  });
}

/**
 * The steps that led to a checkpoint. Some formats copy a parent's steps into a fork, and others start it with
 * one step that holds the whole conversation. Those get the parent's earlier steps, so that both line up.
 */
export function readLine(
  library: Library,
  rowsUpTo: RowsUpTo,
  end: SessionStep,
  descendants = new Set<string>(),
): LineStep[] {
  const own = ownLine(rowsUpTo, end);
  const [first] = own;
  const point = forkPointOf(library, end.session);
  if (!first || !point || descendants.has(point.session.id)) return own;
  const inherited = readLine(library, rowsUpTo, point, new Set([...descendants, end.session.id]));
  const [origin, last] = [inherited[0], inherited.at(-1)];
  if (!origin || !last) return own;
  if (origin.nativeId === first.nativeId && origin.digest === first.digest)
    return measuredAsOriginals(own, inherited);

  const itemsAt = ({ id }: LineStep): Set<string> =>
    new Set(readConversation(library, requireStep(library, id)).map(itemDigest));
  const [atOrigin, atForkPoint, opening] = [itemsAt(origin), itemsAt(last), itemsAt(first)];
  if (opening.size <= atOrigin.size && atOrigin.size < atForkPoint.size)
    return measuredAsOriginals(own, inherited);

  // A format may restate a conversation in another order, or without its unanswered calls. Neither is an edit.
  const saysMore = !opening.isSubsetOf(atForkPoint);
  if (saysMore && atForkPoint.isSubsetOf(opening)) return [...inherited, ...own];
  const { session, id, position, stateDigest } = first;
  const restated = { ...last, session, id, position, stateDigest, digest: saysMore ? id : last.digest };
  return [...inherited.slice(0, -1), restated, ...own.slice(1)];
}
