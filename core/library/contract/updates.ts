import type { Json } from '#shared/json.ts';
import type { RequestedCall } from '#shared/model/approval.ts';
import type { StepKind } from '#shared/model/checkpoint.ts';
import type { Field, Guidance, Notice } from '#shared/model/field.ts';
import type { GraphStep } from '#shared/model/graph.ts';
import type { Item } from '#shared/model/item.ts';
import type { Relation, SessionStatus } from '#shared/model/session.ts';
import type { Problem } from '#shared/model/store.ts';
import type { Billing, Usage, UsageDoubt } from '#shared/model/usage.ts';

// What a reader yields. Everything is an upsert: a property that is left out keeps its value, and yielding
// the same thing twice changes nothing. Sessions and checkpoints may name others that have not arrived yet.

/** A session's identity within its source. It must never change once yielded. */
export interface SessionRef {
  nativeId: string;
  /** Tells apart native ids that are not globally unique: usually the first checkpoint's id. */
  scope?: string;
}

export interface NativeRecord {
  /** `json`, `text`, or a label of the source's own, which its `describeRecord` understands. */
  type: string;
  /** Exactly as the source has them. */
  bytes: Uint8Array;
}

/**
 * A native record, the items that came from it, or both. A large record is stored as its difference from
 * the one it replaces or the one with the same key in the parent checkpoint, so a format that repeats its
 * whole history in every checkpoint should yield it whole, under a constant key.
 */
export interface Part {
  /** Unique within its checkpoint, or among the session's own parts. */
  key: string;
  /** Parts are listed by this, then by key. A line's offset in its file keeps a transcript in order. */
  order?: number;
  native?: NativeRecord;
  items?: Item[];
  /** The native id of the checkpoint whose record to differ from, where that is not the parent. */
  base?: string;
  /** Keep the record that this one replaces, if they differ, as an earlier revision. */
  keepReplaced?: boolean;
  /** It is a line of a journal, which no other checkpoint repeats, so the library need not look for its like. */
  unique?: boolean;
}

/** What a checkpoint holds beside its items. Yielding it replaces all of it. */
export interface CheckpointBody {
  state?: Json;
  fields?: Field[];
  /**
   * The item keys that the model sees after this step, in order. Leave it out when the step only appends
   * to its parent's conversation or replaces keyed messages in place.
   */
  context?: string[];
}

export interface CheckpointUpdate {
  /** Unique within the session. */
  nativeId: string;
  /** The parent's native id. A parent must sort before its child. */
  parent?: string | null;
  /** The timeline is sorted by this, then by native id. Required when the checkpoint is new. */
  order?: number;
  step?: number;
  namespace?: string;
  /** The subgraph's path in words, such as `team › researcher`. */
  subgraph?: string | null;
  /** It is the framework's own work, such as a middleware's hook, and changed no message. */
  bookkeeping?: boolean;
  at?: number | null;
  durationMs?: number | null;
  /** A checkpoint that was once `stored` keeps that origin and its body when it is `rebuilt` later. */
  origin?: 'stored' | 'rebuilt';
  /** Follows from the items unless it is given. Null takes back one that was given. */
  kind?: StepKind | null;
  /** Likewise. */
  preview?: string | null;
  node?: string | null;
  next?: string[];
  graph?: GraphStep | null;
  error?: string | null;
  /** Why it cannot be forked, and the native id of one to offer instead (else its nearest forkable ancestor). */
  forkObstacle?: { reason: string; instead?: string } | null;
  body?: CheckpointBody;
  parts?: Part[];
  /** `parts` is complete: drop any other that was yielded before. */
  dropOtherParts?: boolean;
}

/** One model response. */
export interface UsageUpdate {
  /** Unique to the response across the whole source. Sessions that share a key count it once. */
  key: string;
  /** Null takes the response back, as when an unexplained remainder gets explained. */
  usage: Usage | null;
  /** The checkpoint's native id, or null for tokens that no step explains. */
  checkpoint: string | null;
  at: number | null;
  model: string | null;
  billing?: Billing;
  doubt?: UsageDoubt;
  /** A request beside the step's own, as to an advisor. It is paid for, but is not the step's context or model. */
  aside?: boolean;
  /** The session that paid for it, where the record says so. */
  origin?: SessionRef;
  /** It is known to be an ancestor's, so it never counts here, even if no other session holds it. */
  inherited?: boolean;
}

/** A question that an agent waits on. */
export interface ApprovalRequest {
  /** The same for as long as this question is open, and different for the session's next one. */
  key: string;
  /** The native id of the checkpoint that it is shown with. */
  checkpoint: string | null;
  at: number | null;
  calls: RequestedCall[];
  question?: Json;
  /** It takes a free-form value in place of decisions. */
  freeForm?: boolean;
  /** The question that `calls` were read from. It makes the id and takes a value, as it did before they were. */
  freeFormQuestion?: Json;
  /** Set if the calls' paths are not this computer's. It has those of their files whose text the run holds. */
  ownFiles?: Record<string, string>;
  /** Its answer could reach another call, for the reason that `guidance` warns of. */
  needsFixedOrder?: boolean;
  /** An approval could let something other than `calls` run, so only a person gives one. Deny rules still apply. */
  onlyDenyRules?: boolean;
  together?: boolean;
  snapshot?: boolean;
  guidance?: Guidance;
  /** How the run goes on after the answer. Only for a run that does not go on by itself. */
  afterwards?: Guidance;
  /** The run goes on as soon as it is answered, so the answer cannot be withdrawn. */
  final?: boolean;
  /** What the source needs to deliver and confirm an answer. It never leaves the engine. */
  address: Json;
  /** Never set by a reader: it describes a process that asked for itself, and a run that may be unknown. */
  direct?: {
    source: string;
    title: string;
    cwd: string | null;
    project: string | null;
    durable: boolean;
    terminal: boolean;
  };
}

export interface Lineage {
  session: SessionRef;
  relation: Relation;
  /** The native id of the parent's checkpoint. */
  checkpoint?: string;
  /** The parent's tool call, which also locates the checkpoint. */
  callId?: string;
}

export interface SessionFacts {
  title?: string | null;
  /** The folder it ran in, from which the library works out project and worktree. */
  cwd?: string | null;
  branch?: string | null;
  model?: string | null;
  /** The library turns `running` into `idle` after a quiet spell, and sets `waiting` for a pending approval. */
  status?: SessionStatus;
  /** A process on this machine that says it is at work. While it lives, a quiet session stays `running`. */
  busyProcess?: number | null;
  /** It holds only the program's own commands, such as `/exit`. The window hides it by default. */
  onlyCommands?: boolean;
  /** What the agent itself says that the session cost, in US dollars. */
  recordedCost?: number | null;
  startedAt?: number | null;
  lastActivityAt?: number | null;
  /** The native id of the checkpoint where the agent would continue. By default the last. */
  head?: string | null;
  /** The source no longer has it. */
  missing?: boolean;
  /** Lineage that the source records. A fork made by Stepback keeps the lineage that the library recorded. */
  parent?: Lineage;
  fields?: Field[];
  notices?: Notice[];
  /** What the source needs later to fork, export or restore it, such as its file. It never leaves the engine. */
  address?: Json;
}

/** What goes when a session's file has been rewritten, before its new form is yielded. */
export interface Withdrawal {
  /** Native ids. Their text leaves the library for good. */
  steps: string[];
  /** The keys of the session's own parts, likewise. */
  parts: string[];
  /** Steps that the file has lost from its end. They stay, until one with the same id takes their place. */
  cutOff: string[];
  /** Never set by a reader: steps that stay like those cut off, but only while a store still has them. */
  spared?: string[];
}

export interface SessionUpdate extends SessionFacts {
  ref: SessionRef;
  withdrawn?: Withdrawal;
  /** Native records that belong to no checkpoint. */
  parts?: Part[];
  /** Parents first, where possible: only then can a record be stored as a difference. */
  checkpoints?: CheckpointUpdate[];
  usage?: UsageUpdate[];
  /** All the questions that have no answer in their channel. Leave it out to say nothing about them. */
  requests?: ApprovalRequest[];
}

/** Written in one transaction, so keep it to a few megabytes. */
export interface Batch {
  /** The piece of the store that has its own cursor and problems: a file, a thread. */
  unit: string;
  /** Where to continue in the unit. It commits with the batch; null forgets the unit. */
  cursor?: Json;
  sessions?: SessionUpdate[];
  /** Added to the unit's problems. */
  problems?: ReportedProblem[];
  /** Drops the unit's earlier problems first. */
  clearProblems?: boolean;
}

/** One that comes from an error is made by `problemFrom`. Without a code it is `other`. */
export type ReportedProblem = Omit<Problem, 'code'> & Partial<Pick<Problem, 'code'>>;
