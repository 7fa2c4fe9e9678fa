import type { JsonObject } from '#shared/json.ts';

export const START = '__start__';
export const SENDS = '__pregel_tasks';
export const INTERRUPT = '__interrupt__';
export const RESUME = '__resume__';
/** The result of a function's `task`. */
export const RETURN = '__return__';
export const ERROR = '__error__';
/** The task of writes that come from the caller, such as `Command({ resume })`. */
export const NO_TASK = '00000000-0000-0000-0000-000000000000';

/** Stands for the type of a row that was over the size limit, and so has no bytes here. */
export const TOO_LARGE = 'stepback:too-large';

/** A serialised value, with the serialiser's name for its encoding. */
export interface Encoded {
  type: string | null;
  bytes: Buffer;
}

export interface WriteRow extends Encoded {
  taskId: string;
  idx: number;
  channel: string;
  /** Rises in the order that the thread's rows were written or replaced. */
  sequence: number;
  /** What else the store needs to write the row back as it was. */
  extra: JsonObject;
}

export interface CheckpointRow extends Encoded {
  id: string;
  /** Empty for the root graph. */
  namespace: string;
  parent: string | null;
  metadata: Buffer;
  /** What the tasks that ran from this checkpoint wrote, in `sequence` order. */
  writes: WriteRow[];
  extra: JsonObject;
}

/** One thread's checkpoints, from a store or from the library. */
export interface Rows {
  load(id: string): CheckpointRow | null;
}

/** What is known of a checkpoint without reading its body. */
export interface CheckpointEntry {
  id: string;
  namespace: string;
  parent: string | null;
  /** The tasks that have written on it. */
  taskIds: Set<string>;
  /** One of them asked a question. */
  asked: boolean;
  /** Changes when its row or its writes do. */
  stamp: string;
  /** Its tasks were saved side by side, so their order says nothing of which called which. */
  unordered?: boolean;
}

export interface Thread extends Rows {
  id: string;
  /** Oldest first. */
  entries: CheckpointEntry[];
  writes(id: string): WriteRow[];
  /** A sentence for each kind of row that belongs to no entry. */
  skipped: string[];
  /** Python's shallow saver: each checkpoint takes the place of the one before it. */
  keepsOnlyHead?: boolean;
}

/** The `idx` of the answers to an interrupt. Old savers number these rows like any other: the interrupt is 0. */
export function resumeIdx(interrupt: { idx: number }): number {
  return interrupt.idx < 0 ? -4 : 1;
}

export function isOutput({ channel }: WriteRow): boolean {
  return ![INTERRUPT, RESUME, ERROR, '__error_source_node__'].includes(channel);
}

export function isQuestionOrAnswer({ channel }: { channel: string }): boolean {
  return channel === INTERRUPT || channel === RESUME;
}

const GREGORIAN_TO_UNIX = 0x01b21dd213814000n;

const SAVING_MS = 60_000;

/** A saver writes a step's rows in no fixed order. Once a checkpoint is this old, a missing row will not come. */
export function isSettled(id: string): boolean {
  return Date.now() - (timeOfId(id) ?? 0) > SAVING_MS;
}

/** The time in a checkpoint id, which is a version 6 UUID. */
export function timeOfId(id: string): number | null {
  const digits = /^([\da-f]{8})-([\da-f]{4})-6([\da-f]{3})-/.exec(id)?.slice(1).join('');
  return digits ? Number((BigInt(`0x${digits}`) - GREGORIAN_TO_UNIX) / 10_000n) : null;
}
