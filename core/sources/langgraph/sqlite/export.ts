import type { History, KeptCheckpoint } from '../../history.ts';
import type { NativeExport } from '../../source.ts';
import { subgraphsByRoot } from '../decode/fork-rows.ts';
import { keptRows } from '../decode/records.ts';
import type { CheckpointRow } from '../decode/rows.ts';
import { newStore } from './new-store.ts';

function* exportedRows(history: History, checkpoint: KeptCheckpoint | null): Generator<CheckpointRow> {
  const rows = keptRows(history);
  let ids = history.checkpoints().map(({ nativeId }) => nativeId);
  if (checkpoint) {
    const path = history.pathTo(checkpoint.nativeId);
    const subgraphs = subgraphsByRoot(history, rows);
    const inner = path.flatMap(({ nativeId }) => subgraphs.get(nativeId) ?? []);
    const wanted = new Set([
      ...path.map(({ nativeId }) => nativeId),
      ...inner.filter((id) => checkpoint.namespace === '' || id < checkpoint.nativeId),
    ]);
    ids = ids.filter((id) => wanted.has(id));
  }
  for (const id of ids) {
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
