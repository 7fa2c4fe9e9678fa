import { hash } from 'node:crypto';
import type { CheckpointUpdate } from '#core/library/contract/updates.ts';
import { sameJson, type Json } from '#shared/json.ts';
import { storedPart, type Stored } from '../checkpoint.ts';
import { internalKind, isCompactionMark } from '../conversation.ts';
import { checkpointFields } from '../fields.ts';
import { itemsOf, keysOf } from '../items.ts';
import { activityOf } from '../summary.ts';
import type { Cursor } from './cursor.ts';
import type { AddedStep, Timeline } from './timeline.ts';

function appendedBy(steps: AddedStep[]): Json[] {
  return steps.flatMap(({ natives }) => natives.filter((item) => !isCompactionMark(item)));
}

function restate(update: AddedStep['update'], context: Json[], isNews: (item: Json) => boolean): void {
  const items = itemsOf(context, `context-${update.nativeId}`, (index) => !isNews(context[index] ?? null));
  update.parts.push({ key: 'context', order: 1, items });
  update.body = { ...update.body, context: keysOf(items) };
}

/**
 * The transcript only ever grows, while compaction and offloading rewrite the context. Where the two have
 * parted, the stored context is stated again: at the compaction, if what came after it can be told apart.
 */
function followContext(
  stored: Stored,
  steps: AddedStep[],
  update: AddedStep['update'],
  cursor: Cursor,
): void {
  const { context, context_epoch: epoch } = stored.checkpoint;
  const compaction = steps.findLast((step) => step.update.kind === 'compaction');
  const appended = appendedBy(compaction ? steps.slice(steps.indexOf(compaction) + 1) : steps);
  const start = context.length - appended.length;
  if (compaction && start >= 0 && (appended.length === 0 || sameJson(context[start], appended[0]))) {
    const isSummary = (item: Json): boolean => /^(compaction|handoff)/.test(internalKind(item) ?? '');
    restate(compaction.update, context.slice(0, start), isSummary);
  } else if (compaction || epoch !== cursor.context.epoch || start !== cursor.context.length) {
    const hasTranscript = cursor.step !== null;
    restate(update, context, () => !hasTranscript);
  }
  cursor.context = { epoch, length: context.length };
}

/**
 * A stored checkpoint joins the step that it ends. One that follows another with no step between, such as
 * the one saved when a message is queued, is the next checkpoint on the line, and is returned.
 */
export function keepStored(
  stored: Stored,
  { sequence, at }: { sequence: number; at: number },
  timeline: Timeline,
  cursor: Cursor,
): CheckpointUpdate[] {
  const step = timeline.steps.at(-1)?.update;
  const digest = hash('sha256', stored.bytes, 'base64url');
  if (!step && digest === cursor.digest) return [];
  cursor.digest = digest;

  const isRewrite = !step && cursor.head !== null && sequence <= cursor.read.checkpoint;
  const update: AddedStep['update'] =
    step ?? (isRewrite ? { nativeId: cursor.head ?? '', parts: [] } : timeline.append(sequence, at));
  if (!step && !isRewrite) Object.assign(update, { kind: 'state', preview: activityOf(stored.checkpoint) });

  // A new body replaces the old one's list of the context too.
  if (isRewrite) cursor.context.epoch = -1;

  update.origin = 'stored';
  update.parts.push(storedPart(stored, cursor.stored ?? undefined));
  update.body = {
    ...update.body,
    fields: [
      ...(update.body?.fields ?? []),
      ...checkpointFields(stored.json, stored.checkpoint.context.length),
    ],
  };
  followContext(stored, timeline.steps, update, cursor);
  cursor.stored = update.nativeId;
  return step ? [] : [update];
}
