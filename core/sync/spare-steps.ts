// A step that is edited out of one copy of a session leaves the library only if no other copy has it.
import type { Batch, SessionUpdate } from '#core/library/contract/updates.ts';
import type { StoreRow } from '#core/library/history-schema.ts';
import { holdersOf } from '#core/library/holdings.ts';
import { sessionIdOf } from '#core/library/ids.ts';
import { sparedSteps } from '#core/library/write/removed-steps.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Json } from '#shared/json.ts';
import type { WriteContext } from './commit-batch.ts';
import { openReader } from './store-access.ts';

/** The native ids of each session's steps, by the session's id. */
type StoreSteps = Map<string, Set<string>>;

/** The library does not know which store a step came from, so the store is read from its start. Nothing is written. */
async function stepsIn(context: WriteContext, store: StoreRow, stop: AbortSignal): Promise<StoreSteps> {
  const steps: StoreSteps = new Map();
  if (store.removed) return steps;
  const reader = openReader(context, sourceNamed(context.sources, store.source), store);
  const cursors = new Map<string, Json>();
  try {
    const batches = reader.read({ cursors, changed: null, progress() {}, kept: () => null });
    for await (const { unit, cursor, sessions = [] } of batches) {
      stop.throwIfAborted();
      if (cursor === null) cursors.delete(unit);
      else if (cursor !== undefined) cursors.set(unit, cursor);
      for (const { ref, checkpoints = [] } of sessions) {
        const id = sessionIdOf(store.source, ref);
        for (const { nativeId } of checkpoints)
          steps.set(id, (steps.get(id) ?? new Set<string>()).add(nativeId));
      }
    }
  } catch {
    // Half a reading proves nothing. The store's own pass reports its faults.
    steps.clear();
  } finally {
    reader.close?.();
  }
  return steps;
}

/** A pass's batches, whose withdrawals spare what a store still has, and take what was spared and none has now. */
export async function* sparingSteps(
  context: WriteContext,
  store: StoreRow,
  batches: Iterable<Batch> | AsyncIterable<Batch>,
  stop: AbortSignal,
): AsyncGenerator<Batch> {
  const known = new Map<string, StoreSteps>();
  async function spare(update: SessionUpdate): Promise<void> {
    if (!update.withdrawn?.steps.length) return;
    const id = sessionIdOf(store.source, update.ref);
    const holders = holdersOf(context.library, id);
    const sparedBefore = sparedSteps(context.library, id);
    if (holders.length < 2 && sparedBefore.length === 0) return;
    for (const holder of holders)
      if (!known.has(holder.id)) known.set(holder.id, await stepsIn(context, holder, stop));
    // A copy that has gone or cannot be read may have had any of them.
    const isHeld = (step: string): boolean =>
      holders.some((holder) => known.get(holder.id)?.get(id)?.has(step) ?? true);
    // Those that the file still has are about to be written anew.
    const editedOut = update.withdrawn.steps.filter((step) => !known.get(store.id)?.get(id)?.has(step));
    const spared = new Set([...editedOut, ...sparedBefore].filter(isHeld));
    const steps = [...update.withdrawn.steps, ...sparedBefore].filter((step) => !spared.has(step));
    update.withdrawn = { ...update.withdrawn, steps, spared: [...spared] };
  }

  for await (const batch of batches) {
    for (const update of batch.sessions ?? []) if (update.withdrawn) await spare(update);
    yield batch;
  }
}
