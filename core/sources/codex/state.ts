// What is remembered of a rollout between two reads. It is saved with every batch, so each list is bounded
// or grows only with the thread's subagents and rollbacks.
import { z } from 'zod';
import { SESSION_STATUSES } from '#shared/model/session.ts';
import { cursorSchema } from '../kit/transcript/cursor.ts';
import { header } from './header.ts';
import { rolloutName, type RolloutName } from './layout.ts';

const [text, count, flag] = [z.string(), z.number(), z.boolean()];
const [textOrNull, countOrNull] = [text.nullable(), count.nullable()];

const step = z.object({
  id: text,
  parent: textOrNull,
  /** `opening` has only a turn's preamble so far, and becomes whatever follows. */
  phase: z.enum(['opening', 'prompt', 'response', 'compaction']),
  /** When the line before it was written. */
  since: countOrNull,
  /** What the model wrote last in it. */
  output: z.enum(['reasoning', 'summary', 'other']).nullable(),
  unanswered: count,
  hasResults: flag,
  hasUsage: flag,
  /** Its items are written all at once after its end, each call followed by its result. */
  batched: flag,
  webSearches: count,
});

const usage = z.object({
  input: count,
  cacheRead: count,
  cacheWrite: count,
  output: count,
  reasoning: count,
});
const line = z.object({ step: text, order: count });

const openCall = z.object({
  id: text,
  name: text,
  step: text,
  /** The file that a plain read prints. */
  reads: textOrNull,
  /** Its exit status says whether it found something. */
  searches: flag,
  /** An event gave the result ahead of the output. */
  reported: flag,
  /** Where the output is, if the process outlived it. */
  running: line.nullable(),
  outcome: z.enum(['ok', 'error', 'denied', 'unknown']).nullable(),
});

/** Whose file a rollout is. Every version of the reader can read this much, and the titles. */
export const rolloutIdentity = z.object({
  /** Null until the first line. */
  name: rolloutName.nullable(),
  /** The file is a store by itself. */
  alone: flag,
  /** It is one of a plain folder's rollouts. */
  loose: flag.optional(),
  archived: flag,
});

export const titlesState = z.object({ titles: z.record(text, text) });

const rolloutState = rolloutIdentity.extend({
  header: header.nullable(),
  /** The last line's ordinal, or in a legacy file its number. */
  order: count,
  at: countOrNull,

  turn: textOrNull,
  /** The lines so far were copied from an ancestor. */
  inherited: flag,
  lastInheritedStep: textOrNull,
  firstStep: textOrNull,
  /** The parent of the next step. */
  head: textOrNull,
  step: step.nullable(),
  stepCount: count,
  stepsInTurn: count,
  /** The step before each of the latest prompts, which is where a rollback leads. */
  beforePrompts: z.array(textOrNull),
  /** Each rollback's step, with the last step that it undid. */
  rollbacks: z.array(z.tuple([text, textOrNull])),
  /** A prompt is written twice. This is the copy that still waits for the other. */
  promptCopy: z
    .object({ from: z.enum(['item', 'event']), length: count, order: count, shown: flag })
    .nullable(),
  calls: z.array(openCall),
  /** Where the outputs of the latest calls are, for a report that comes after its output. */
  answered: z.array(line.extend({ id: text })),
  lastScript: textOrNull,
  /** The header's base instructions, until the first prompt's step takes them. */
  instructions: textOrNull,
  instructed: flag,

  /** The running total of the last `token_count`. */
  total: textOrNull,
  /** The latest response that a `token_count` alone has reported. */
  counted: z.object({ key: text, usage, doubt: z.literal('contradictory').optional() }).nullable(),
  hasUsageRecords: flag,
  lastResponse: textOrNull,
  /** The thread of the latest `session_meta`. In a copy it is the ancestor that wrote the lines. */
  lastHeader: textOrNull,

  title: textOrNull,
  inheritedTitle: textOrNull,
  model: textOrNull,
  status: z.enum(SESSION_STATUSES),
  error: textOrNull,
  settings: z.record(text, text.or(count)),
  /** The call that started each subagent, by its thread. */
  spawned: z.record(text, text),
});

export type OpenStep = z.output<typeof step>;
export type OpenCall = z.output<typeof openCall>;
export type RolloutState = z.output<typeof rolloutState>;
export type FileState = RolloutState | z.output<typeof titlesState>;

export const fileCursor = cursorSchema<FileState>(rolloutState.or(titlesState));

export function isRollout(state: FileState): state is RolloutState & { name: RolloutName } {
  return 'name' in state && state.name !== null;
}

export function startState(): RolloutState {
  return {
    name: null,
    header: null,
    alone: false,
    archived: false,
    order: -1,
    at: null,
    turn: null,
    inherited: false,
    lastInheritedStep: null,
    firstStep: null,
    head: null,
    step: null,
    stepCount: 0,
    stepsInTurn: 0,
    beforePrompts: [],
    rollbacks: [],
    promptCopy: null,
    calls: [],
    answered: [],
    lastScript: null,
    instructions: null,
    instructed: false,
    total: null,
    counted: null,
    hasUsageRecords: false,
    lastResponse: null,
    lastHeader: null,
    title: null,
    inheritedTitle: null,
    model: null,
    status: 'idle',
    error: null,
    settings: {},
    spawned: {},
  };
}
