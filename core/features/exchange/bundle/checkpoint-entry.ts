import type { PartRow } from '#core/library/history-schema.ts';
import { findParent, type SessionStep } from '#core/library/read/lookup.ts';
import { readBody, readPartItems, readParts, readRevisions } from '#core/library/read/step-content.ts';
import { checkpointsAt } from '#core/library/read/timeline.ts';
import type { Checkpoint } from '#shared/model/checkpoint.ts';
import type { GraphStep } from '#shared/model/graph.ts';
import type { ExportContext, SelectedSession } from '../selection.ts';
import { encodeAsPatch, encodeBytes, MIN_PATCH_BYTES } from './records.ts';
import type { BundleEntry, BundleRecord } from './schema.ts';

const STEPS_AT_ONCE = 500;

/** Secrets are masked in whole records, before they are compared, so none hides across a patch's pieces. */
function recordOf(
  { library, redactor }: ExportContext,
  { name, type, native }: PartRow,
  parentParts: () => PartRow[],
): BundleRecord | null {
  if (type === null || native === null) return null;
  const bytes = redactor.record({ type, bytes: library.content.get(native) });
  const base = bytes.length < MIN_PATCH_BYTES ? undefined : parentParts().find((part) => part.name === name);
  if (!base?.native || base.type === null) return { type, ...encodeBytes(bytes) };
  const before = redactor.recordSeenBefore({ type: base.type, bytes: library.content.get(base.native) });
  return encodeAsPatch(type, before, bytes);
}

/** A large record is a patch on the one with the same key among `parentParts`. */
export function partEntry(
  context: ExportContext,
  part: PartRow,
  parentParts = (): PartRow[] => [],
): BundleEntry<'parts'> {
  const { library, redactor } = context;
  return {
    key: redactor.identifier(part.name),
    order: part.sortOrder,
    items: redactor.value(readPartItems(library, part)),
    native: recordOf(context, part, parentParts),
  };
}

function checkpointEntry(
  context: ExportContext,
  step: SessionStep,
  summary: Checkpoint,
): BundleEntry<'checkpoints'> {
  const { library, redactor } = context;
  const { session, checkpoint } = step;
  const { namespace, node, next, preview, error } = summary;
  const { state, fields, context: keys } = readBody(library, checkpoint);
  const parentParts = (): PartRow[] => {
    const parent = findParent(library, step);
    return parent ? readParts(library, session.key, parent.key) : [];
  };
  const revisions = readRevisions(library, checkpoint);
  return {
    id: summary.id,
    nativeId: redactor.identifier(summary.nativeId),
    parentId: summary.parentId,
    parentNativeId: checkpoint.parent,
    order: checkpoint.sortOrder,
    step: summary.step,
    at: summary.at,
    durationMs: summary.durationMs,
    origin: summary.origin,
    kind: summary.kind,
    usage: summary.usage,
    forkInstead: checkpoint.forkInstead,
    cutOff: checkpoint.cutOff ? true : undefined,
    bookkeeping: checkpoint.bookkeeping ? true : undefined,
    ...redactor.value({
      subgraph: checkpoint.subgraph ?? undefined,
      forkObstacle: checkpoint.forkObstacle,
      namespace,
      node,
      next,
      graph: checkpoint.graph === null ? undefined : (JSON.parse(checkpoint.graph) as GraphStep),
      preview,
      error,
      state,
      fields,
      context: keys,
    }),
    parts: readParts(library, session.key, checkpoint.key).map((part) =>
      partEntry(context, part, parentParts),
    ),
    revisions: revisions.map(({ name, type, native, replacedAt }) => ({
      key: name,
      replacedAt,
      native: { type, ...encodeBytes(redactor.record({ type, bytes: library.content.get(native) })) },
    })),
  };
}

export function* checkpointEntries(
  context: ExportContext,
  { session, checkpoints }: SelectedSession,
): Generator<BundleEntry<'checkpoints'>> {
  for (let first = 0; first < checkpoints.length; first += STEPS_AT_ONCE) {
    const page = checkpoints.slice(first, first + STEPS_AT_ONCE);
    const summaries = checkpointsAt(
      context.library,
      session,
      page.map(({ position }) => position),
      true,
    );
    for (const [index, checkpoint] of page.entries())
      yield checkpointEntry(context, { session, checkpoint }, summaries[index] as Checkpoint);
  }
}
