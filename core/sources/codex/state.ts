// What is remembered of a rollout between two reads. It is saved with every batch, so each list is bounded
// or grows only with the thread's subagents and rollbacks.
import type { ToolOutcome } from '#shared/model/item.ts';
import type { SessionStatus } from '#shared/model/session.ts';
import type { Header } from './header.ts';
import type { RolloutName } from './layout.ts';

export type Step = {
  id: string;
  parent: string | null;
  /** `opening` has only a turn's preamble so far, and becomes whatever follows. */
  phase: 'opening' | 'prompt' | 'response' | 'compaction';
  /** When the line before it was written. */
  since: number | null;
  /** What the model wrote last in it. */
  output: 'reasoning' | 'summary' | 'other' | null;
  unanswered: number;
  hasResults: boolean;
  hasUsage: boolean;
};

export type OpenCall = {
  id: string;
  name: string;
  step: string;
  /** The file that a plain read prints. */
  reads: string | null;
  /** An event gave the result ahead of the output. */
  reported: boolean;
  /** Where the output is, if the process outlived it. */
  running: { step: string; order: number } | null;
  outcome: ToolOutcome | null;
};

export type RolloutState = {
  /** Null until the first line. */
  name: RolloutName | null;
  header: Header | null;
  /** The file is a store by itself. */
  alone: boolean;
  archived: boolean;
  /** The last line's ordinal, or in a legacy file its number. */
  order: number;
  at: number | null;

  turn: string | null;
  /** The lines so far were copied from an ancestor. */
  inherited: boolean;
  lastInheritedStep: string | null;
  firstStep: string | null;
  /** The parent of the next step. */
  head: string | null;
  step: Step | null;
  stepCount: number;
  stepsInTurn: number;
  /** The step before each of the latest prompts, which is where a rollback leads. */
  beforePrompts: (string | null)[];
  /** Each rollback's step, with the last step that it undid. */
  rollbacks: [step: string, undone: string | null][];
  /** A prompt is written twice. This is the copy that still waits for the other. */
  promptCopy: { from: 'item' | 'event'; length: number; order: number; shown: boolean } | null;
  calls: OpenCall[];
  lastScript: string | null;

  /** The running total of the last `token_count`. */
  total: string | null;
  /** The latest response that a `token_count` alone has reported. */
  counted: { key: string; figures: string } | null;
  hasUsageRecords: boolean;
  lastResponse: string | null;
  /** The thread of the latest `session_meta`. In a copy it is the ancestor that wrote the lines. */
  lastHeader: string | null;

  title: string | null;
  inheritedTitle: string | null;
  model: string | null;
  status: SessionStatus;
  error: string | null;
  settings: Record<string, string | number>;
  /** The call that started each subagent, by its thread. */
  spawned: Record<string, string>;
};

export type TitlesState = { titles: Record<string, string> };

export type FileState = RolloutState | TitlesState;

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
    lastScript: null,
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
