import type { BranchRow, CheckpointRow, SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { findCheckpoint } from '../read/lookup.ts';

type Unplaced = Pick<CheckpointRow, 'key' | 'nativeId' | 'parent' | 'namespace'>;
type Place = Pick<CheckpointRow, 'position' | 'branch'>;

/** Whether every new checkpoint sorts after those that have a position, as in a run that only grows. */
function onlyAppended({ history }: Library, session: SessionRow): boolean {
  return !history.get(
    `SELECT 1 FROM checkpoints WHERE session = :key AND position IS NULL AND (sortOrder, nativeId) <
       (SELECT sortOrder, nativeId FROM checkpoints WHERE session = :key AND position = :last)`,
    { key: session.key, last: session.checkpointCount - 1 },
  );
}

/**
 * Gives new checkpoints their position and branch, so that any page of a timeline can be drawn without
 * reading the rest. The result does not depend on the order of arrival. A parent only counts if it comes
 * first, which also ends any cycle. Returns whether the earlier checkpoints were placed anew.
 */
export function placeCheckpoints(library: Library, session: SessionRow, anyMoved: boolean): boolean {
  const { history } = library;
  let position = session.checkpointCount;
  const anew = anyMoved || !onlyAppended(library, session);
  if (anew) {
    history.run('UPDATE checkpoints SET position = NULL WHERE session = ?', session.key);
    history.run('DELETE FROM branches WHERE session = ?', session.key);
    position = 0;
  }

  const places = new Map<string, Place>();
  const grown = new Map<number, BranchRow>();
  let branchCount = history.count(
    'SELECT coalesce(max(number) + 1, 0) FROM branches WHERE session = ?',
    session.key,
  );

  const placeOf = (nativeId: string | null): Place | undefined => {
    const place = places.get(nativeId ?? '') ?? findCheckpoint(library, session, nativeId);
    return nativeId === null || place?.position === null ? undefined : place;
  };
  const branchOf = ({ branch }: Place): BranchRow | undefined =>
    grown.get(branch) ??
    history.get('SELECT * FROM branches WHERE session = ? AND number = ?', session.key, branch);

  const unplaced = history.all<Unplaced>(
    'SELECT key, nativeId, parent, namespace FROM checkpoints WHERE session = ? AND position IS NULL ORDER BY sortOrder, nativeId',
    session.key,
  );
  for (const { key, nativeId, namespace, parent: parentId } of unplaced) {
    const parent = placeOf(parentId);
    let branch = parent && branchOf(parent);
    if (!branch || branch.last !== parent?.position || branch.namespace !== namespace) {
      const from = { parentBranch: parent?.branch ?? null, parentPosition: parent?.position ?? null };
      branch = { number: branchCount++, ...from, first: position, last: position, namespace };
    }
    branch.last = position;
    grown.set(branch.number, branch);
    places.set(nativeId, { position, branch: branch.number });
    history.run(
      'UPDATE checkpoints SET position = ?, branch = ? WHERE key = ?',
      position++,
      branch.number,
      key,
    );
  }

  for (const branch of grown.values()) {
    history.run(
      'INSERT OR REPLACE INTO branches VALUES (:session, :number, :parentBranch, :parentPosition, :first, :last, :namespace)',
      { ...branch, session: session.key },
    );
  }
  history.patch('sessions', session, { checkpointCount: position });
  return anew;
}
