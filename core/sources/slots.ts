import type { Json } from '#shared/json.ts';

// What a fork lets the user change. A source only finds each value in the fork that it has drafted, and puts
// another in its place. `put` changes that draft alone, or throws a `StepbackError` that says why it cannot.

export interface MessageSlot {
  text: string;
  put(text: string): void;
}

export interface ResultSlot {
  callId: string;
  /** Needed only where the conversation has no call with this id. */
  tool?: string;
  text: string;
  /** Left out where the format has no such flag. */
  failed?: boolean;
  put(text: string, failed: boolean): void;
}

export interface StateSlot {
  value: Json;
  put(value: Json): void;
}

/** Only what the agent will read when it resumes: nothing that a compaction has dropped. */
export interface Slots {
  /** The last one that a person sent. */
  message?: MessageSlot;
  /** Oldest first. */
  results: ResultSlot[];
  state?: StateSlot;
}
