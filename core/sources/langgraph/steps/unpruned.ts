// A step is read against its parent, and a gate is known only by its writes. So a step that is read again after
// its store was pruned needs the rows that the library has kept.
import type { History } from '#core/library/contract/history.ts';
import { keptRow, keptWriteNames, keptWritesExcept, type WriteName } from '../decode/records.ts';
import { isQuestionOrAnswer, type CheckpointEntry, type Rows, type Thread } from '../decode/rows.ts';

/** A pass asks about few of a thread's entries, so the library is read only for those. */
function withKeptWrites(entry: CheckpointEntry, history: History): CheckpointEntry {
  let names: WriteName[] | undefined;
  const kept = (): WriteName[] => (names ??= keptWriteNames(history, entry.id));
  return {
    ...entry,
    get taskIds() {
      return entry.taskIds.union(new Set(kept().map(({ taskId }) => taskId)));
    },
    get asked() {
      return entry.asked || kept().some(isQuestionOrAnswer);
    },
  };
}

/** Those newer than the head were rolled back, and not pruned. */
function prunedEntries(kept: Map<string, CheckpointEntry>, thread: Thread, head: string): CheckpointEntry[] {
  const stored = new Set(thread.entries.map(({ id }) => id));
  return [...kept.values()].filter(({ id }) => id < head && !stored.has(id));
}

/** Without their writes. */
function keptEntries(history: History): Map<string, CheckpointEntry> {
  const checkpoints = history.checkpoints();
  const namespaces = new Map(checkpoints.map(({ nativeId, namespace }) => [nativeId, namespace]));
  return new Map(
    checkpoints.map(({ nativeId: id, namespace, parent: above }) => {
      // The library hangs a subgraph's first step on the step that ran it.
      const parent = namespaces.get(above ?? '') === namespace ? above : null;
      return [id, { id, namespace, parent, taskIds: new Set(), asked: false, stamp: id }];
    }),
  );
}

/** The thread with the past that its store has lost. A row that the store has always counts as it is there. */
export function unpruned(thread: Thread, head: string, history: History): Rows & Pick<Thread, 'entries'> {
  const kept = keptEntries(history);
  const pruned = prunedEntries(kept, thread, head);
  const entries = [...pruned, ...thread.entries].sort((left, right) => (left.id < right.id ? -1 : 1));
  const parents = new Set(entries.map(({ parent }) => parent));
  const keptParents = new Set([...kept.values()].map(({ parent }) => parent));
  // Until a checkpoint has a child, its writes may be taken back, as a withdrawn answer is. That leaves the
  // question, so one that was last read without a child counts as pruned only if it has no write left.
  const past = entries.filter(
    ({ id, taskIds }) => kept.has(id) && parents.has(id) && (keptParents.has(id) || taskIds.size === 0),
  );
  const prunedIds = new Set(pruned.map(({ id }) => id));
  const filled = new Set(past.map(({ id }) => id)).union(prunedIds);
  return {
    entries: entries.map((entry) => (filled.has(entry.id) ? withKeptWrites(entry, history) : entry)),
    load(id) {
      if (prunedIds.has(id)) return keptRow(history, id);
      const row = thread.load(id);
      if (!row || !filled.has(id)) return row;
      return { ...row, writes: [...keptWritesExcept(history, id, row.writes), ...row.writes] };
    },
  };
}
