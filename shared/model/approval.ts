import type { Json } from '../json.ts';
import type { Guidance } from './field.ts';
import type { ToolAction } from './item.ts';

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
  | { type: 'approve' }
  | { type: 'approve-for-session' }
  | { type: 'edit'; arguments: Json }
  | { type: 'reject'; reason?: string }
  | { type: 'respond'; message: string } // Stands in for the tool's result.
  | { type: 'abort' }; // Ends the turn.

export type DecisionType = Decision['type'];

/** `answer` is a free-form value for the whole question. */
export type Choice = DecisionType | 'answer';

export interface RequestedCall {
  name: string;
  arguments: Json;
  callId?: string;
  description?: string;
  action?: ToolAction;
  /** The decisions that the agent accepts for this call. Empty when it takes an `answer`, or nothing from us. */
  choices: DecisionType[];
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
  project: string | null;
  state: ApprovalState;
  calls: (RequestedCall & { decision: Decision | null })[];
  /** A free-form interrupt's payload, or the agent's reason for asking. */
  question: Json;
  /** Everything that can be done with it. Empty when it cannot be answered from here; see `guidance`. */
  choices: Choice[];
  /** One decision covers all its calls. */
  together: boolean;
  /** A record with no agent attached: shown with its step, and never in the inbox. */
  snapshot: boolean;
  answer: Answer | null;
  /** Why it failed or ended, or what the channel said on delivery. */
  detail: string | null;
  /** What to know before answering. */
  guidance: Guidance | null;
  /** What happens, or what to do, once it is delivered. */
  afterwards: Guidance | null;
  withdrawable: boolean;
  requestedAt: number;
  updatedAt: number;
}

export interface AuditEntry {
  approvalId: string;
  at: number;
  state: ApprovalState;
  /** Who made the change: `window`, `cli`, or `sync` for what was seen in the store. */
  actor: string;
  detail: Json;
}
