import type { IHasher } from 'hash-wasm';
import type { Earlier } from '#core/library/contract/history.ts';
import type { Batch } from '#core/library/contract/updates.ts';
import type { ReadContext } from '../../source.ts';
import { firstCheckpointOf } from '../decode/ref.ts';
import { readCursor, UNREAD } from '../steps/thread-batches.ts';
import { serverBatches } from './batches.ts';
import { keptMetadata, keptStep } from './kept.ts';
import { entryOf } from './state-rows.ts';

/** Yields every thread from its kept states. Its status is the one that the server last gave. */
export function* replayThreads(
  store: string,
  xxh3: IHasher,
  { cursors }: ReadContext,
  earlier: Earlier,
): Generator<Batch> {
  for (const [unit, histories] of Map.groupBy(earlier.sessions(), ({ ref }) => ref.nativeId)) {
    if (cursors.has(unit)) continue;
    for (const history of histories) {
      const { status, notices, fields } = history.facts();
      const batches = serverBatches({
        store,
        threadId: unit,
        metadata: keptMetadata(history),
        entries: history.checkpoints().map(({ nativeId }) => entryOf(keptStep(history, nativeId))),
        stepAt: (id) => keptStep(history, id),
        parts: history
          .records(null)
          .map(({ key, order, type, bytes }) => ({ key, order, native: { type, bytes } })),
        statusOf: () => ({ status, notices, fields, requests: undefined }),
        skipped: [],
        fingerprint: 'kept',
        cursor: {
          ...UNREAD,
          scope: firstCheckpointOf(store, history.ref),
          head: history.head()?.nativeId ?? '',
        },
        xxh3,
      });
      for (const { sessions } of batches) yield { unit, sessions };
    }
    const old = readCursor(earlier.cursors.get(unit));
    yield { unit, cursor: old && { ...old, fingerprint: old.fingerprint && '' } };
  }
}
