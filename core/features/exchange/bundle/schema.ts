// What a bundle holds. docs/bundle.schema.json is made from this, and an import checks every entry against it.
import { z } from 'zod';
import { BUNDLE_FORMAT } from '#core/sync/bundle-opening.ts';
import { APPROVAL_STATES } from '#shared/model/approval.ts';
import { SESSION_STATUSES } from '#shared/model/session.ts';
import { USAGE_DOUBTS } from '#shared/model/usage.ts';
import { BUNDLE_VERSION } from './format.ts';
import { answer, billing, call, decision, field, item, json, notice, time, usage } from './model-schema.ts';

const text = z.string();
const maybeText = text.nullable();
const sessionId = text.regex(/^[0-9a-z]{10}$/).meta({ id: 'sessionId' });
const checkpointId = text.regex(/^[0-9a-z]{10}-c[0-9a-z]{10}$/).meta({ id: 'checkpointId' });
const base64 = text.regex(/^[A-Za-z0-9+/]*={0,2}$/);

const piece = z.union([
  z.object({ text }),
  z.object({ base64 }),
  z.object({ start: z.int().min(0), length: z.int().min(0) }),
]);
const whole = [z.object({ type: text, text }), z.object({ type: text, base64 })] as const;
const record = z.union([...whole, z.object({ type: text, patch: z.array(piece) })]).meta({
  id: 'record',
  description:
    "The agent's own bytes: as UTF-8 text, in base64, or as pieces to join. A piece with a `start` is that run of bytes of the record with the same key in the parent checkpoint.",
});

const part = z
  .object({ key: text, order: z.number(), items: z.array(item), native: record.nullable() })
  .meta({ id: 'part', description: 'A native record, the items that came from it, or both.' });

const graphStep = z
  .object({
    ran: z.array(text).optional(),
    routes: z.array(z.tuple([text, text])).optional(),
    waiting: z.array(text),
    finished: z.array(text).optional(),
  })
  .describe('The nodes that made it, where each led, and those that wait or have finished after it.');

const checkpoint = z
  .object({
    id: checkpointId,
    nativeId: text,
    parentId: checkpointId.nullable(),
    parentNativeId: maybeText,
    order: z.number(),
    step: z.number(),
    namespace: text,
    subgraph: text.optional().describe('The subgraph’s path in words.'),
    bookkeeping: z
      .literal(true)
      .optional()
      .describe('It is the framework’s own work, and changed no message.'),
    at: time.nullable(),
    durationMs: z.number().nullable(),
    origin: z.enum(['stored', 'rebuilt']),
    kind: z.enum(['prompt', 'response', 'tools', 'compaction', 'state']),
    node: maybeText,
    next: z.array(text),
    graph: graphStep.optional(),
    preview: text,
    error: maybeText,
    usage: usage.nullable().describe('The sum of its responses that are not inherited.'),
    forkObstacle: maybeText,
    forkInstead: maybeText,
    cutOff: z.literal(true).optional().describe('Its transcript was cut short, and went on without it.'),
    state: json.optional(),
    fields: z.array(field).optional(),
    context: z.array(text).optional().describe('The keys of the items that the model sees after this step.'),
    parts: z.array(part),
    revisions: z
      .array(z.object({ key: text, replacedAt: time, native: z.union(whole) }))
      .describe('Records that the agent later overwrote.'),
  })
  .meta({ id: 'checkpoint' });

const response = z
  .object({
    key: text.describe('Sessions of one source that share a key count the response once.'),
    checkpointId: checkpointId.nullable(),
    checkpointNativeId: maybeText,
    at: time.nullable(),
    model: maybeText,
    inherited: z.boolean().describe('It counts in another session.'),
    usage,
    aside: z.literal(true).optional().describe('A request beside that of its step, as to an advisor.'),
    billing: billing.optional(),
    doubt: z.enum(USAGE_DOUBTS).optional().describe('Its counts are too low, or contradict each other.'),
  })
  .meta({ id: 'response', description: 'One response of a model.' });

const state = z.enum(APPROVAL_STATES);
const approval = z
  .object({
    id: text.regex(/^[0-9a-z]{10}-[0-9a-z-]{1,64}$/),
    checkpointId: checkpointId.nullable(),
    state,
    calls: z.array(call),
    question: json,
    answer: answer.nullable(),
    detail: maybeText,
    decidedBy: maybeText,
    requestedAt: time,
    updatedAt: time,
    audit: z.array(
      z.object({
        at: time,
        state,
        actor: text,
        detail: z.object({
          decisions: z.array(decision.nullable()),
          deciders: z.array(maybeText).optional().describe('Who made each decision, where not the actor.'),
          answer: answer.nullable(),
          detail: maybeText,
        }),
      }),
    ),
  })
  .meta({ id: 'approval', description: 'History. Nothing in it can reach an agent.' });

export const sessionHead = z.object({
  id: sessionId,
  source: text,
  nativeId: text,
  scope: maybeText.describe('Tells apart sessions that have the same native id.'),
  title: text,
  cwd: maybeText,
  project: maybeText,
  worktree: maybeText,
  branch: maybeText,
  model: maybeText,
  status: z.enum(SESSION_STATUSES),
  startedAt: time.nullable(),
  lastActivityAt: time.nullable(),
  head: maybeText.describe('The native id of the checkpoint where the agent would continue.'),
  parentId: sessionId.nullable(),
  relation: z.enum(['fork', 'subagent']).nullable(),
  parentCheckpoint: maybeText,
  parentCall: maybeText,
  partial: z.boolean().describe('Only the steps that led to the selected checkpoints are here.'),
  redacted: z.boolean().describe('Likely secrets were replaced with asterisks.'),
  example: z
    .enum(['example', 'demo'])
    .optional()
    .describe('It came with Stepback, and is no run of the user.'),
  usage: usage.nullable().describe('The sum of its responses that are not inherited.'),
  recordedCost: z
    .number()
    .min(0)
    .optional()
    .describe('What the agent says that the session cost, in US dollars.'),
  fields: z.array(field),
  notices: z.array(notice),
  layout: json.describe('How its records make up a native export, in a source that needs to know.'),
});

/** A session's lists, which are written and read an entry at a time. */
export const ENTRIES = { checkpoints: checkpoint, parts: part, responses: response, approvals: approval };

export const bundleHead = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  selected: z.array(z.union([sessionId, checkpointId])).describe('What was asked for.'),
});

export type ListName = keyof typeof ENTRIES;
export type BundleEntry<List extends ListName> = z.infer<(typeof ENTRIES)[List]>;
export type SessionHead = z.infer<typeof sessionHead>;
export type BundleRecord = z.infer<typeof record>;

export function bundleJsonSchema(): object {
  const session = sessionHead
    .extend({
      checkpoints: z.array(checkpoint).describe('In timeline order.'),
      parts: z.array(part).describe('Records that belong to no checkpoint.'),
      responses: z.array(response),
      approvals: z.array(approval),
    })
    .meta({ id: 'session' });
  const bundle = bundleHead.extend({ sessions: z.array(session) }).meta({ title: 'Stepback bundle' });
  return z.toJSONSchema(bundle, { io: 'input' });
}
