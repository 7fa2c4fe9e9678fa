import type { CheckpointUpdate } from '#core/library/contract/updates.ts';
import { asArray, asNumber, asObject, asString } from '#shared/json.ts';
import { textOf, type EntryKind, type TranscriptEntry } from './entry.ts';
import { hasOpenCalls, type Placement } from './outline.ts';
import type { StepProgress } from './state.ts';
import { tagText } from './tags.ts';

const OBSTACLES = {
  subagent: { reason: 'Claude Code cannot resume a subagent by itself. Fork the session that started it.' },
  openCall: { reason: 'A tool call in this step has no result, and Claude Code would make one up.' },
  thinking: { reason: 'This response has only thinking so far, which Claude Code would drop.' },
  boundary: { reason: 'This compaction has no summary yet, so the conversation would be lost.' },
  failure: { reason: 'This request failed, and added nothing to the conversation.' },
  empty: { reason: 'The conversation has not started at this step.' },
};

export function noProgress(): StepProgress {
  return { lastAt: null, since: null, spoke: false, preserved: [], fields: [] };
}

function compactionFields({ value }: TranscriptEntry): StepProgress['fields'] {
  const { trigger, preTokens, postTokens } = asObject(value.compactMetadata);
  const fields = [
    { name: 'trigger', label: 'Trigger', value: asString(trigger), format: 'text' },
    { name: 'preTokens', label: 'Tokens before', value: asNumber(preTokens), format: 'count' },
    { name: 'postTokens', label: 'Tokens after', value: asNumber(postTokens), format: 'count' },
  ] as const;
  return fields.flatMap((field) => (field.value === undefined ? [] : { ...field, value: field.value }));
}

function compactionBody({ fields }: StepProgress, context: string[]): CheckpointUpdate['body'] {
  return { context, fields: fields.map((field) => ({ ...field, group: 'Compaction' })) };
}

const OPENINGS: Partial<Record<EntryKind, (entry: TranscriptEntry) => Partial<CheckpointUpdate>>> = {
  prompt: () => ({}),
  'warm-up': () => ({ preview: 'Warm-up' }),
  command: () => ({}),
  local: () => ({}),
  caveat: () => ({}),
  response: () => ({}),
  results: () => ({ forkObstacle: OBSTACLES.empty }),
  summary: () => ({ kind: 'compaction', preview: 'Conversation compacted' }),
  notification: ({ blocks }) => ({ preview: tagText(textOf(blocks), 'summary') }),
  failure: ({ blocks }) => ({ kind: 'response', error: textOf(blocks), forkObstacle: OBSTACLES.failure }),
  boundary: ({ value }) => ({
    kind: 'compaction',
    preview: 'Conversation compacted',
    durationMs: asNumber(asObject(value.compactMetadata).durationMs),
    forkObstacle: OBSTACLES.boundary,
  }),
};

function openStep(update: CheckpointUpdate, entry: TranscriptEntry, progress: StepProgress): void {
  const opening = OPENINGS[entry.kind]?.(entry) ?? {
    preview: 'Session start',
    forkObstacle: OBSTACLES.empty,
  };
  Object.assign(update, { at: entry.at, forkObstacle: null }, opening);
  Object.assign(progress, noProgress(), { since: progress.lastAt });
  if (entry.kind !== 'boundary') return;
  const { uuids } = asObject(asObject(entry.value.compactMetadata).preservedMessages);
  progress.preserved = asArray(uuids).flatMap((uuid) => asString(uuid) ?? []);
  progress.fields = compactionFields(entry);
  update.body = compactionBody(progress, []);
}

export interface StepContext {
  progress: StepProgress;
  /** The keys of what a compaction does not drop. */
  standing: string[];
  isSubagent: boolean;
}

/** Adds to a step's update what a line changes about the step itself. */
export function advanceStep(
  update: CheckpointUpdate,
  entry: TranscriptEntry,
  { step, opened, answered, lane }: Placement,
  { progress, standing, isSubagent }: StepContext,
): void {
  const { kind, at, uuid } = entry;
  if (opened) openStep(update, entry, progress);
  const latest = lane.step?.id === step ? lane.step : null;
  if (kind === 'local') update.kind = 'state';
  if (kind === 'local' && opened?.parent === null) update.forkObstacle = OBSTACLES.empty;

  if (kind === 'response')
    progress.spoke ||= entry.blocks.some(({ type }) => !asString(type)?.endsWith('thinking'));
  if (kind === 'response' || answered?.size) {
    const onlyThinking = latest?.kind === 'response' && !progress.spoke;
    update.forkObstacle = hasOpenCalls(lane, step)
      ? OBSTACLES.openCall
      : onlyThinking
        ? OBSTACLES.thinking
        : null;
    if (latest && at !== null && progress.since !== null && at >= progress.since)
      update.durationMs = at - progress.since;
  }
  if (kind === 'summary' && latest?.kind === 'boundary' && uuid !== null) {
    update.body = compactionBody(progress, [...standing, uuid, ...progress.preserved]);
    update.forkObstacle = null;
  }
  if (isSubagent) update.forkObstacle = OBSTACLES.subagent;
  progress.lastAt = at ?? progress.lastAt;
}
