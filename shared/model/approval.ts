import type { Json } from '../json.ts';
import type { Guidance } from './field.ts';
import type { ToolAction } from './item.ts';
import type { Relation } from './session.ts';
import type { Suggestion, SuggestionWithBypasses } from './suggestion.ts';

export const APPROVAL_STATES = [
  'pending',
  'decided', // Durable in the library.
  'delivered', // Handed to the agent's channel.
  'applied', // Seen in the run.
  'failed', // Not delivered or not accepted; can be retried.
  'abandoned', // The asker died.
  'expired',
  'resolved-elsewhere',
] as const;
export type ApprovalState = (typeof APPROVAL_STATES)[number];

export type Decision =
  | { type: 'approve'; suggestion?: number } // With one of the call's suggestions, counted from 1.
  | { type: 'approve-for-session' }
  | { type: 'edit'; arguments: Json }
  | { type: 'reject'; reason?: string }
  | { type: 'respond'; message: string } // Stands in for the tool's result.
  | { type: 'choose'; answers: string[][] } // For each question of a form, the labels or free text chosen.
  | { type: 'abort' }; // Ends the turn.

export type DecisionType = Decision['type'];

/** `answer` is a free-form value for the whole question. */
export type Choice = DecisionType | 'answer';

export interface FormQuestion {
  question: string;
  header?: string;
  multiple: boolean;
  options: { label: string; description?: string }[];
}

/** A call that is really the agent talking to the person. No rule answers one. */
export type CallForm = { type: 'plan'; markdown: string } | { type: 'questions'; questions: FormQuestion[] };

export interface RequestedCall {
  name: string;
  arguments: Json;
  callId?: string;
  description?: string;
  action?: ToolAction;
  form?: CallForm;
  /** The arguments that the model words anew each time, and that do not change what the call does. */
  labels?: string[];
  /** The decisions that the agent accepts for this call. Empty when it takes an `answer`, or nothing from us. */
  choices: DecisionType[];
  /** A rejection's reason would not reach the agent, so none is asked for. */
  reasonless?: boolean;
  /** The agent's own words for these decisions, for their buttons. */
  wording?: { approve: string; reject: string };
  /** Only a person chooses one, and never a rule. */
  suggestions?: Suggestion[];
}

export function suggestionChosen({ suggestions }: RequestedCall, decision: Decision): Suggestion | undefined {
  return decision.type === 'approve' ? suggestions?.[(decision.suggestion ?? 0) - 1] : undefined;
}

/** Everything that an agent waits for: one decision per call, in order, or one free-form value. */
export type Answer = { type: 'decisions'; decisions: Decision[] } | { type: 'value'; value: Json };

export interface Approval {
  /** Derived from the calls and the question, so a decision can only ever apply to what was shown. */
  id: string;
  sessionId: string;
  checkpointId: string | null;
  source: string;
  sessionTitle: string;
  /** A fork starts with its parent's title, and often asks the same. */
  relation: Relation | null;
  /** False for a hook's run that is in no store: there is no step to open. */
  hasSession: boolean;
  project: string | null;
  /** The URL of the store that the answer goes to, if it has one. */
  server: string | null;
  state: ApprovalState;
  calls: (Omit<RequestedCall, 'suggestions'> & {
    decision: Decision | null;
    decidedBy?: string;
    suggestions?: SuggestionWithBypasses[];
  })[];
  /** A free-form interrupt's payload, or the agent's reason for asking. */
  question: Json;
  /** Everything that can be done with it. Empty when it cannot be answered from here; see `guidance`. */
  choices: Choice[];
  /** An answer is refused unless the person says that the agent always asks in one order. `guidance` warns why. */
  needsFixedOrder: boolean;
  /** One decision covers all its calls. */
  together: boolean;
  /** A record with no agent attached: shown with its step, and never in the inbox. */
  snapshot: boolean;
  answer: Answer | null;
  /** Why it failed or ended, which rule or suggestion was used, or what the channel said on delivery. */
  detail: string | null;
  /** What to know before answering. */
  guidance: Guidance | null;
  /** What happens, or what to do, once it is delivered. */
  afterwards: Guidance | null;
  withdrawable: boolean;
  /** Its store's id, if an allow rule covers a waiting call while allow rules are off there. */
  ruleWithheldBy: string | null;
  /** A process asked for itself, as a gate or a hook does. Once `delivered`, nothing is left to do. */
  direct: boolean;
  /**
   * Set while it is pending, if an answer will have to wait for the agent. `gone`: the process that asked has
   * ended. `paused`: the run has stopped at the question, and its program must continue it.
   */
  absence: 'gone' | 'paused' | null;
  /** Nothing is left to do or to wait for. */
  finished: boolean;
  /** It can be handed back to the agent's own terminal. */
  terminal: boolean;
  /** What the agent last said before it asked. Only while it is pending. */
  lastWords: string | null;
  /** Who completed the answer: `window`, `browser`, `cli`, or `rule` and its id. Each call names its own. */
  decidedBy: string | null;
  requestedAt: number;
  updatedAt: number;
}

/** The states in which a person has to act. */
export const WAITING_STATES: ApprovalState[] = ['pending', 'failed'];

export interface Inbox {
  /** Those that have not finished, oldest first. */
  open: Approval[];
  openCount: number;
  /** The latest first. */
  finished: Approval[];
}

export interface AuditEntry {
  approvalId: string;
  at: number;
  state: ApprovalState;
  /** Who made the change: a decider, an asker such as `gate`, or `sync` for what Stepback saw. */
  actor: string;
  /** The actor took back what had been decided, which is why it is `pending` again. */
  withdrawn: boolean;
  detail: {
    decisions: (Decision | null)[];
    /** Who made each of `decisions`. */
    deciders: (string | null)[];
    answer: Answer | null;
    detail: string | null;
  };
}

export interface AuditRecord extends Approval {
  trail: AuditEntry[];
}
