import type { CheckpointUpdate, Part } from '#core/library/contract/updates.ts';
import type { Yielded } from './cursors.ts';
import { digestOf } from './digest.ts';
import { checkpointId, checkpointUpdate, type StoredCheckpoint } from './run-checkpoint.ts';
import { exchangesOf, type MessageStep } from './steps.ts';
import type { Timing } from './times.ts';

export const NOTHING_YIELDED: Yielded = { checkpoints: {}, anchors: {} };

const NO_SESSION = 'A RunCheckpoint holds no messages. Add its workspace, and fork the session there.';

function forkObstacleOf(step: MessageStep): CheckpointUpdate['forkObstacle'] {
  if (step.unsaved) return { reason: 'codetether has not saved this session.' };
  const isOpen = exchangesOf(step).some(({ result }) => !result);
  return isOpen ? { reason: 'The session file has no result for a tool call of this step.' } : null;
}

function stepUpdate(step: MessageStep, { at, durationMs, unsaved }: Timing): CheckpointUpdate {
  const parts = step.messages.map(({ text, items }, index): Part => ({
    key: `message ${step.messageCount - step.messages.length + index}`,
    order: index,
    native: { type: 'json', bytes: Buffer.from(text) },
    items,
    keepReplaced: true,
  }));
  // It is yielded even when empty, to take back a result that the session file has now.
  parts.push({ key: 'unsaved results', order: parts.length, items: unsaved });
  return {
    nativeId: step.id,
    at,
    durationMs,
    origin: 'rebuilt',
    forkObstacle: forkObstacleOf(step),
    parts,
  };
}

function fingerprint(update: CheckpointUpdate): string {
  const parts = update.parts?.map(({ native, ...part }) => [part, native && digestOf(native.bytes)]);
  return digestOf(JSON.stringify({ ...update, parts }));
}

function merged(copies: StoredCheckpoint[]): CheckpointUpdate | undefined {
  const updates = copies.map(checkpointUpdate);
  const last = updates.at(-1);
  const parts = new Map(updates.flatMap((update) => update.parts ?? []).map((part) => [part.key, part]));
  return last && { ...last, parts: [...parts.values()] };
}

export interface TimelineChanges {
  checkpoints: CheckpointUpdate[];
  head: string | null;
  yielded: Yielded;
}

/** `stored` lists the copy in the session's metadata last, since that one wins. */
export function timelineChanges(
  steps: MessageStep[],
  stored: StoredCheckpoint[],
  timingOf: (step: MessageStep) => Timing,
  earlier: Yielded,
): TimelineChanges {
  const yielded = { checkpoints: { ...earlier.checkpoints }, anchors: { ...earlier.anchors } };
  const checkpoints: CheckpointUpdate[] = [];
  let nextOrder = Object.keys(yielded.checkpoints).length;
  let head: string | null = null;
  let headOrder = -1;

  function append(nativeId: string, update: CheckpointUpdate | undefined): void {
    const [knownOrder = -1, knownDigest = ''] = yielded.checkpoints[nativeId] ?? [];
    // A step moves only when a RunCheckpoint turns up before it.
    const order = knownOrder > headOrder ? knownOrder : Math.max(nextOrder, headOrder + 1);
    const placed = { nativeId, ...update, parent: head, order };
    const digest = fingerprint(placed);
    if (digest !== knownDigest) checkpoints.push(placed);
    yielded.checkpoints[nativeId] = [order, digest];
    [head, headOrder, nextOrder] = [nativeId, order, Math.max(nextOrder, order + 1)];
  }

  const copiesById = Map.groupBy(stored, ({ value }) => checkpointId(value));
  for (const { value } of stored) {
    const anchor = steps.find(({ messageCount }) => messageCount === value.message_count);
    if (anchor) yielded.anchors[checkpointId(value)] ??= anchor.id;
  }
  const anchored = Map.groupBy(Object.keys(yielded.anchors), (id) => yielded.anchors[id]);
  for (const step of steps) {
    const update = stepUpdate(step, timingOf(step));
    append(step.id, update);
    for (const id of anchored.get(step.id) ?? []) {
      const checkpoint = merged(copiesById.get(id) ?? []);
      append(id, checkpoint && { ...checkpoint, forkObstacle: update.forkObstacle });
    }
  }

  const lastStep = head;
  for (const [id, copies] of copiesById) {
    const checkpoint = merged(copies);
    if (!checkpoint || id in yielded.anchors) continue;
    const reason = steps.length > 0 ? 'The session no longer has the messages that led here.' : NO_SESSION;
    [head, headOrder] = [null, -1];
    append(id, { ...checkpoint, forkObstacle: { reason } });
  }
  return { checkpoints, head: lastStep ?? head, yielded };
}
