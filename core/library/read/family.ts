import type { Relative } from '#shared/model/comparison.ts';
import type { SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { findSession } from './lookup.ts';
import { relate } from './session-detail.ts';
import { selectSessions } from './session-list.ts';

function rootOf(library: Library, session: SessionRow): SessionRow {
  const seen = new Set<string | null>();
  for (let root = session; ;) {
    seen.add(root.id);
    const parent = seen.has(root.parentId) ? undefined : findSession(library, root.parentId);
    if (!parent) return root;
    root = parent;
  }
}

/** The session's oldest ancestor and everything that came from it, each before its own forks and subagents. */
export function readFamily(library: Library, session: SessionRow): Relative[] {
  const root = rootOf(library, session);
  const members = selectSessions(
    library,
    `WHERE id IN (WITH RECURSIVE family(id) AS (SELECT :root UNION SELECT sessions.id FROM sessions JOIN family ON parentId = family.id)
       SELECT id FROM family) ORDER BY startedAt, id`,
    { root: root.id },
  );
  const childrenOf = Map.groupBy(members, (member) => (member.id === root.id ? null : member.parentId));
  const below = (parent: SessionRow | undefined, depth: number): Relative[] =>
    relate(library, parent, childrenOf.get(parent?.id ?? null) ?? []).flatMap(
      ({ parentCheckpointId, parentCallId: _call, ...child }) => {
        const [fromStep = null] = library.history.column<number>(
          'SELECT coalesce(step, position) FROM checkpoints WHERE id = ?',
          parentCheckpointId,
        );
        const descendants = childrenOf.has(child.id) ? below(findSession(library, child.id), depth + 1) : [];
        return [{ ...child, depth, fromStep }, ...descendants];
      },
    );
  return below(undefined, 0);
}
