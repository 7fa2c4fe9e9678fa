import type { History, KeptCheckpoint } from '#core/library/contract/history.ts';
import type { NativeExport } from '../../source.ts';
import { keptRows } from '../decode/records.ts';
import type { CheckpointRow } from '../decode/rows.ts';
import { subgraphsByRoot } from '../fork/content.ts';
import { newStore } from './new-store.ts';

/** A checkpoint comes with its ancestors and the subgraphs that they ran. */
export function exportedIds(history: History, checkpoint: KeptCheckpoint | null): string[] {
  const ids = history.checkpoints().map(({ nativeId }) => nativeId);
  if (!checkpoint) return ids;
  const path = history.pathTo(checkpoint.nativeId);
  const subgraphs = subgraphsByRoot(history, keptRows(history));
  const inner = path.flatMap(({ nativeId }) => subgraphs.get(nativeId) ?? []);
  const wanted = new Set([
    ...path.map(({ nativeId }) => nativeId),
    ...inner.filter((id) => checkpoint.namespace === '' || id < checkpoint.nativeId),
  ]);
  return ids.filter((id) => wanted.has(id));
}

function* exportedRows(history: History, checkpoint: KeptCheckpoint | null): Generator<CheckpointRow> {
  const rows = keptRows(history);
  for (const id of exportedIds(history, checkpoint)) {
    const row = rows.load(id);
    if (row) yield row;
  }
}

/** A saver's file with the thread's rows, or with those that lead to one checkpoint. */
export function exportNative(history: History, checkpoint: KeptCheckpoint | null): NativeExport {
  return {
    extension: 'sqlite',
    chunks: () => newStore(history.ref.nativeId, exportedRows(history, checkpoint)),
  };
}
