import { validate as isUuid } from 'uuid';
import { z } from 'zod';
import { anyJson } from '#core/io/shape.ts';
import type { CheckpointUpdate, SessionRef, SessionUpdate } from '#core/library/contract/updates.ts';
import { asObject } from '#shared/json.ts';
import type { FolderFormat, Mark, Run, DocumentStep } from '../kit/json-folder/format.ts';
import { digestOf, keptCount, listMark, markList } from '../kit/json-folder/growth.ts';
import {
  checkpointShape,
  parseHeader,
  parseStored,
  storedPart,
  WHAT,
  type Checkpoint,
} from './checkpoint.ts';
import { forkLength } from './conversation.ts';
import { checkpointFields } from './fields.ts';
import { itemsOf, keysOf } from './items.ts';
import { requestsOf } from './requests.ts';
import { activityOf, sessionFacts } from './summary.ts';
import { firstUsageKey, usageOf } from './usage.ts';

const summarySchema = z.object({ header: z.record(z.string(), anyJson), context: listMark, at: z.number() });

type Summary = z.output<typeof summarySchema>;

/** Apart from the session in the database that the file may have been exported from. */
export function fileRef({ session_id: nativeId, first_user_message: message }: Checkpoint): SessionRef {
  return { nativeId, scope: isUuid(nativeId) ? 'file' : `file ${digestOf(message ?? null)}` };
}

function checkpointOf({ bytes, seen, previous }: DocumentStep<Checkpoint, Summary>): CheckpointUpdate {
  const stored = parseStored(bytes);
  const { context } = stored.checkpoint;
  const kept = keptCount(context, previous?.summary.context);
  const items = itemsOf(context, 'context');
  const known = itemsOf(context.slice(0, kept ?? 0), 'context').length;
  const added = items.slice(known);
  return {
    nativeId: seen.nativeId,
    parent: previous?.nativeId ?? null,
    order: seen.order,
    at: seen.summary.at,
    origin: 'stored',
    ...(kept === null && { kind: 'compaction' }),
    ...(added.length === 0 && { preview: activityOf(stored.checkpoint) }),
    forkObstacle: forkLength(context) > 0 ? null : { reason: 'It holds no message to fork at.' },
    body: { fields: checkpointFields(stored.json, context.length), context: keysOf(items) },
    parts: [{ ...storedPart(stored), items: added }],
  };
}

function sessionOf({ first, last, folder }: Run<Summary>): Omit<SessionUpdate, 'ref'> {
  const { header, context, at } = last.summary;
  const stored = parseHeader(header);
  const { session_id: nativeId, model_route: route, total_usage: total } = stored.checkpoint;
  const approval = stored.checkpoint.pending_approval;
  const model = route ?? null;
  const origin = isUuid(nativeId) ? { nativeId } : last.ref;
  return {
    ...sessionFacts(stored, context.count),
    // A file's approval is a snapshot that nobody can answer, so its turn is not going on.
    ...(approval && !approval.decision_received && { status: 'idle' }),
    title: stored.checkpoint.first_user_message ?? nativeId,
    model,
    startedAt: first.summary.at,
    lastActivityAt: at,
    address: { folder },
    usage: [{ key: firstUsageKey(origin), usage: usageOf(total), checkpoint: null, at, model, origin }],
    requests: requestsOf(stored, { checkpoint: last.nativeId, at, snapshot: true }),
  };
}

/** Checkpoints as JSON files. Those with the same session id make one timeline, in order of `sequence`. */
export const fileFormat: FolderFormat<typeof checkpointShape, Summary> = {
  what: WHAT,
  textKeys: ['first_user_message', 'message', 'arguments', 'text', 'reason'],
  schema: checkpointShape,
  summary: summarySchema,
  mark: (checkpoint, { value, modifiedAt }): Mark<Summary> => {
    const { context: _context, ...header } = asObject(value);
    const ref = fileRef(checkpoint);
    return {
      run: JSON.stringify(ref),
      ref,
      nativeId: JSON.stringify(header.sequence),
      order: checkpoint.sequence,
      summary: { header, context: markList(checkpoint.context), at: modifiedAt },
    };
  },
  step: (step) => ({ checkpoints: [checkpointOf(step)] }),
  session: sessionOf,
};
