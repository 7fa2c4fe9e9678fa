import { basename, join } from 'node:path';
import { z } from 'zod';
import type { CheckpointUpdate, SessionFacts, SessionUpdate } from '#core/library/contract/updates.ts';
import type { FolderFormat, Mark, Origin, Run, DocumentStep } from '../kit/json-folder/format.ts';
import { digestOf } from '../kit/json-folder/growth.ts';
import { documentPart } from '../kit/json-folder/source.ts';
import { requestsOf } from './approvals/requests.ts';
import { fieldsOf, forkObstacleOf, headerOf, headerSchema, noticesOf, statusOf } from './facts.ts';
import { documentSchema, stateOf, WHAT, type RunState } from './state.ts';
import { followSave, saveProgress, type TurnStep } from './steps.ts';
import { responseKeys } from './usage.ts';

const summarySchema = z.object({
  /** See `startOf`. */
  start: z.string(),
  savedAt: z.number(),
  stepCount: z.number(),
  header: headerSchema,
  progress: saveProgress,
});

type Summary = z.output<typeof summarySchema>;

const NOT_SAVED = 'The program did not save the run at this step.';

/** Tells a run from another that is saved to the same file: its first response, and until then its input. */
function startOf(state: RunState): string {
  return responseKeys(state)[0] ?? digestOf(state.originalInput);
}

/** A state has no id, and each copy of it continues by itself, so a session is one run in one file. */
export function refOf(path: string, state: RunState): { nativeId: string; scope: string } {
  return { nativeId: basename(path).replace(/(?<=.)\.json$/i, ''), scope: digestOf([path, startOf(state)]) };
}

function mark(document: unknown, { path, hash, modifiedAt, earlier }: Origin<Summary>): Mark<Summary> {
  const state = stateOf(document);
  const [start, latest] = [startOf(state), earlier.at(-1)];
  const previous =
    latest?.summary.start === digestOf(state.originalInput)
      ? latest
      : earlier.findLast(({ summary }) => summary.start === start);
  // The same bytes again, as after a look at the file while it was being rewritten.
  if (previous?.hash === hash) return previous;

  // A withdrawal brings back an earlier content, so the content alone would not do as an id.
  const nativeId = `save-${digestOf([previous?.nativeId ?? null, hash])}`;
  const { steps, progress } = followSave(state, nativeId, previous?.summary.progress);
  const ref = previous?.ref ?? refOf(path, state);
  return {
    run: ref.scope ?? '',
    ref,
    nativeId,
    order: Math.max(modifiedAt * 1000, previous ? previous.order + previous.summary.stepCount : 0),
    summary: { start, savedAt: modifiedAt, stepCount: steps.length, header: headerOf(state), progress },
  };
}

function rebuiltUpdate({
  nativeId,
  parent,
  namespace,
  agent,
  items,
  compacts,
  startsContext,
}: TurnStep): CheckpointUpdate {
  const key = 'input';
  const isGivenPrompt = items.length > 0 && items.every((item) => item.kind === 'message' && item.injected);
  return {
    nativeId,
    parent,
    namespace,
    node: agent,
    origin: 'rebuilt',
    kind: compacts ? 'compaction' : isGivenPrompt ? 'prompt' : null,
    body: startsContext ? { context: [key] } : undefined,
    parts: [{ key: 'items', items: startsContext ? items.map((item) => ({ ...item, key })) : items }],
  };
}

function step({
  document,
  bytes,
  seen,
  previous,
}: DocumentStep<unknown, Summary>): Pick<SessionUpdate, 'checkpoints' | 'usage' | 'requests'> {
  const { header, savedAt: at } = seen.summary;
  const state = stateOf(document);
  const { steps, responses } = followSave(state, seen.nativeId, previous?.summary.progress);
  const obstacle = forkObstacleOf(header);
  const checkpoints = steps.map((each, index): CheckpointUpdate => {
    const update = { ...rebuiltUpdate(each), order: seen.order + index };
    if (each.nativeId !== seen.nativeId) {
      return {
        ...update,
        forkObstacle: { reason: NOT_SAVED, instead: obstacle ? undefined : seen.nativeId },
      };
    }
    return {
      ...update,
      at,
      origin: 'stored',
      preview: each.items.length === 0 ? 'Saved again' : null,
      forkObstacle: obstacle ? { reason: obstacle } : null,
      body: { state: state.context.context ?? null, fields: fieldsOf(header) },
      parts: [{ ...documentPart(bytes, each.items), base: previous?.nativeId }],
    };
  });
  return {
    checkpoints,
    usage: responses.map((response) => ({ ...response, at })),
    requests: requestsOf(state, { file: seen.file, checkpoint: seen.nativeId, at }),
  };
}

function session({
  first,
  last,
  folder,
  missing,
}: Run<Summary>): SessionFacts & Pick<SessionUpdate, 'requests'> {
  const { header } = last.summary;
  return {
    title: first.summary.header.title ?? `${header.agent}: ${first.ref.nativeId}`,
    cwd: folder,
    status: statusOf(header),
    startedAt: first.summary.savedAt,
    lastActivityAt: last.summary.savedAt,
    head: last.nativeId,
    fields: [
      { name: 'file', label: 'File', group: 'Run state', value: join(folder, last.file), format: 'code' },
      ...fieldsOf(header),
    ],
    notices: noticesOf(header, missing ? null : join(folder, last.file)),
    address: { folder },
    ...(missing && { requests: [] }),
  };
}

export const stateFormat: FolderFormat<typeof documentSchema, Summary> = {
  what: WHAT,
  textKeys: ['title', 'decided'],
  schema: documentSchema,
  summary: summarySchema,
  mark,
  step,
  session,
};
