import type { StepKind } from '#shared/model/checkpoint.ts';
import type { Relation, SessionStatus } from '#shared/model/session.ts';
import type { Billing, Usage, UsageDoubt } from '#shared/model/usage.ts';

export const SESSION_ITSELF = 0;

export type UsageColumns = { [Count in keyof Usage]: number | null } & { doubts: string | null };

export type BillingColumns = { [Fact in keyof Billing]-?: NonNullable<Billing[Fact]> | null } & {
  doubt: UsageDoubt | null;
};

export interface StoreRow {
  id: string;
  source: string;
  path: string;
  example: number;
  addedAt: number;
  removed: number;
  revision: number;
  readerVersion: number;
}

export interface SessionRow extends UsageColumns {
  key: number;
  id: string;
  source: string;
  nativeId: string;
  scope: string | null;
  store: string | null;
  title: string | null;
  givenTitle: string | null;
  pinned: number;
  dismissedTurn: string | null;
  cwd: string | null;
  project: string | null;
  worktree: string | null;
  branch: string | null;
  model: string | null;
  status: SessionStatus;
  busyProcess: number | null;
  onlyCommands: number;
  recordedCost: number | null;
  startedAt: number | null;
  lastActivityAt: number | null;
  head: string | null;
  missing: number;
  imported: number;
  partial: number;
  redacted: number;
  importedAs: 'example' | 'demo' | null;
  parentId: string | null;
  relation: Relation | null;
  parentCheckpoint: string | null;
  parentCall: string | null;
  checkpointCount: number;
}

export interface SessionDetailRow {
  key: number;
  fields: string;
  notices: string;
  address: string;
}

export interface CheckpointRow {
  key: number;
  id: string;
  session: number;
  nativeId: string;
  parent: string | null;
  sortOrder: number;
  /** Null only inside the transaction that adds the row. */
  position: number;
  branch: number;
  step: number | null;
  namespace: string;
  subgraph: string | null;
  bookkeeping: number;
  at: number | null;
  durationMs: number | null;
  origin: 'stored' | 'rebuilt';
  node: string | null;
  next: string;
  graph: string | null;
  error: string | null;
  forkObstacle: string | null;
  forkInstead: string | null;
  givenKind: StepKind | null;
  givenPreview: string | null;
  kind: StepKind;
  preview: string;
  tools: string;
  digest: string;
  stateDigest: string | null;
  traits: string;
  troubles: string;
  troubleBits: number;
  /** 1 if its file lost it from the end, 2 if it was edited out but another store has it. */
  cutOff: number;
  edits: string | null;
  changedPaths: string | null;
  deletion: string | null;
  body: number | null;
}

export interface BranchRow {
  number: number;
  parentBranch: number | null;
  parentPosition: number | null;
  first: number;
  last: number;
  namespace: string;
}

export interface PartRow {
  name: string;
  sortOrder: number;
  type: string | null;
  native: number | null;
  items: number | null;
}

export interface RevisionRow {
  name: string;
  type: string;
  native: number;
  replacedAt: number;
}

export interface ResponseRow extends Usage, BillingColumns {
  response: string;
  checkpoint: string | null;
  at: number | null;
  model: string | null;
  origin: string | null;
  aside: number;
  owned: number;
}
