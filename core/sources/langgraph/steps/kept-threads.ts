import type { IHasher } from 'hash-wasm';
import type { Earlier, History } from '#core/library/contract/history.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import type { ReadContext } from '../../source.ts';
import { keptRows } from '../decode/records.ts';
import { firstCheckpointOf } from '../decode/ref.ts';
import { isQuestionOrAnswer, type CheckpointEntry, type Thread } from '../decode/rows.ts';
import { Snapshots } from '../decode/snapshots.ts';
import { readCursor, threadBatches, UNREAD, type ThreadCursor } from './thread-batches.ts';

function keptThread(history: History): Thread {
  const { load } = keptRows(history);
  const entries = history.checkpoints().flatMap(({ nativeId }): CheckpointEntry[] => {
    const row = load(nativeId);
    if (!row) return [];
    const { id, namespace, parent, writes } = row;
    const taskIds = new Set(writes.map(({ taskId }) => taskId));
    return [{ id, namespace, parent, taskIds, asked: writes.some(isQuestionOrAnswer), stamp: id }];
  });
  return {
    id: history.ref.nativeId,
    entries: entries.sort((left, right) => (left.id < right.id ? -1 : 1)),
    load,
    writes: (id) => load(id)?.writes ?? [],
    skipped: [],
  };
}

/**
 * Yields every thread from its kept rows, which may be more than the store still has. The marks of the rows that
 * were read are handed on, so that the first step after a pruned one is not read again without its parent.
 */
export function* keptThreadBatches(
  store: string,
  xxh3: IHasher,
  { cursors, progress }: ReadContext,
  earlier: Earlier,
): Generator<Batch> {
  const runs = Map.groupBy(earlier.sessions(), ({ ref }) => ref.nativeId);
  const units = [...new Set([...earlier.cursors.keys(), ...runs.keys()])];
  for (const [index, unit] of units.entries()) {
    if (cursors.has(unit)) continue;
    const old = readCursor(earlier.cursors.get(unit));
    let last: Batch = { unit };
    for (const history of runs.get(unit) ?? []) {
      const { ref } = history;
      const [thread, scope] = [keptThread(history), firstCheckpointOf(store, ref)];
      const cursor = { ...UNREAD, scope, head: history.head()?.nativeId ?? '' };
      const pass = { store, thread, fingerprint: 'kept', cursor, snapshots: new Snapshots(thread), xxh3 };
      for (const batch of threadBatches({
        ...pass,
        progress: (share) => progress(index + share, units.length),
      })) {
        yield { unit, sessions: batch.sessions };
        if (scope === old?.scope) last = { ...batch, sessions: [] };
      }
      if (scope !== old?.scope || old?.fingerprint === null) yield { unit, sessions: [{ ref, notices: [] }] };
    }
    const replayed = readCursor(last.cursor);
    const cursor: ThreadCursor | null = old && {
      ...(replayed ?? UNREAD),
      scope: old.scope,
      head: old.head,
      fingerprint: old.fingerprint && '',
      marks: replayed ? old.marks : '',
    };
    yield { ...last, cursor };
    progress(index + 1, units.length);
  }
}
