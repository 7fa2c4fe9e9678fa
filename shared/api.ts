import { z } from 'zod';
import type { ErrorCode } from './errors.ts';
import type { Json } from './json.ts';
import { MAX_PAGE_SIZE } from './limits.ts';
import { HOOK_CHANGES, type AgentStatus, type HookPlan } from './model/agent.ts';
import {
  APPROVAL_STATES,
  type Approval,
  type AuditEntry,
  type AuditRecord,
  type Inbox,
} from './model/approval.ts';
import type { Checkpoint, CheckpointDetail, NodeVisit, RawRecord, StripBar } from './model/checkpoint.ts';
import { EXPORT_FORMATS } from './model/export-formats.ts';
import type { ExportSummary } from './model/exchange.ts';
import type { AlignedSteps, Changes, Comparison, Relative } from './model/comparison.ts';
import { CONTEXT_KINDS, type ContextEntry, type ContextSummary } from './model/context.ts';
import type { Guidance, Snippet } from './model/field.ts';
import type { Editable, ForkPreview, Fork } from './model/fork.ts';
import type { Item } from './model/item.ts';
import type { ProgramRun, Resume, ResumeCommand } from './model/resume.ts';
import { ruleDraft, type Rule, type RuleDraft } from './model/rule.ts';
import { TEXT_KINDS, type SearchPage } from './model/search.ts';
import {
  SESSION_SORT_KEYS,
  SESSION_STATUSES,
  type Session,
  type SessionDetail,
  type SessionFacets,
  type SessionLabel,
  type SessionSpending,
  type Turn,
} from './model/session.ts';
import type { AddReport, FoundStore, SourceInfo, Store, SyncProgress, SyncReport } from './model/store.ts';
import type { DiskUse } from './model/upkeep.ts';
import { TROUBLE_KINDS, type TroubleCounts } from './model/trouble.ts';
import { USAGE_GROUPINGS, type ModelPrice, type UsageReport } from './model/usage.ts';

export { EXPORT_FORMATS };
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface Page<Row> {
  total: number;
  rows: Row[];
}

export interface AppInfo {
  version: string;
  libraryPath: string;
  homePath: string;
  sources: SourceInfo[];
}

export interface LauncherStatus {
  path: string;
  /** With `other`, it starts a Stepback other than this one, which may have gone. */
  state: 'current' | 'other' | 'missing';
  /** What to type in a terminal for the `stepback` command on this library. */
  command: string;
  /** Null when it is on the engine's PATH already. */
  addToPath: Snippet | null;
}

export interface DemoRun {
  sessionId: string;
  run: string;
  /** Where its journal is. */
  folder: string;
  cwd: string;
  /** Whether a window or `serve` is open on the library. */
  attended: boolean;
}

const id = z.string().min(1).max(1000);
const path = z.string().min(1).max(32_768);
const json = z.custom<Json>((value) => value !== undefined, 'Expected a JSON value');
const paging = {
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(MAX_PAGE_SIZE).default(200),
};
const days = { from: z.iso.date().optional(), to: z.iso.date().optional() };
/** A null selects what was not recorded. Examples and demos are never added to real usage: it is one or the other. */
const usageFilters = {
  ...days,
  day: z.iso.date().nullish(),
  model: z.string().nullish(),
  source: z.string().optional(),
  project: z.string().nullish(),
  examples: z.boolean().default(false),
};
/** Each is a checkpoint, for the steps that led to it, or a session, for those that led to its head. */
const twoRuns = { left: id, right: id };
const troubleFilter = {
  sessionId: id,
  kinds: z
    .array(z.enum(TROUBLE_KINDS))
    .min(1)
    .default([...TROUBLE_KINDS]),
};
const rate = z.number().min(0).max(1_000_000);
const decision = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['approve', 'approve-for-session', 'abort']) }),
  z.strictObject({ type: z.literal('edit'), arguments: json }),
  z.strictObject({ type: z.literal('reject'), reason: z.string().optional() }),
  z.strictObject({ type: z.literal('respond'), message: z.string() }),
  z.strictObject({ type: z.literal('choose'), answers: z.array(z.array(z.string().min(1)).min(1)) }),
]);
const approvalFilter = { states: z.array(z.enum(APPROVAL_STATES)).optional(), sessionId: id.optional() };
const callOfApproval = { approvalId: id, call: z.int().min(1).default(1) };
const hookChange = { source: id, change: z.enum(HOOK_CHANGES) };
const exportTarget = {
  id: z.union([id, z.array(id).min(1)]),
  format: z.enum(EXPORT_FORMATS).default('bundle'),
  redact: z.boolean().default(false),
};
/** `edit` is a JSON Patch for the checkpoint's `forks.editable`. */
const forkTarget = {
  checkpointId: id,
  nativeId: id.optional(),
  path: path.optional(),
  edit: json.optional(),
};

export interface MethodSpec<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  input: Schema;
  /** Never set: it only carries the type. */
  result?: Result;
}

function returns<Result>() {
  return <Shape extends z.ZodRawShape>(
    shape: Shape,
  ): MethodSpec<z.ZodObject<Shape, z.core.$strict>, Result> => ({
    input: z.strictObject(shape),
  });
}

/** Everything the engine can do. A session or checkpoint id may be a native id, if that is unambiguous. */
export const ENGINE_METHODS = {
  'app.info': returns<AppInfo>()({}),
  'launcher.get': returns<LauncherStatus>()({}),
  /** Points the launcher at this Stepback, as opening the window or `serve` does. */
  'launcher.write': returns<null>()({}),

  /** Stores in their usual places that have not been added. */
  'stores.discover': returns<FoundStore[]>()({}),
  'stores.list': returns<Store[]>()({}),
  'stores.add': returns<AddReport>()({ paths: z.array(path).min(1) }),
  'stores.sync': returns<SyncReport>()({}),
  /** Stops reading a store. */
  'stores.remove': returns<null>()({ id, history: z.enum(['keep', 'delete']).default('keep') }),
  /** `values` has the inputs of the store's pairing form, by name. */
  'stores.pair': returns<Store>()({ id, values: z.record(z.string(), z.string()) }),
  'examples.load': returns<AddReport>()({}),
  /** Deletes the example copies, their history and their forks. */
  'examples.remove': returns<null>()({}),
  /** Makes a new run for the demo agent, or reads the one that `run` names, which may be a fork. */
  'demo.prepare': returns<DemoRun>()({ run: id.optional() }),
  /** Also starts the agent, which lives no longer than the engine. */
  'demo.start': returns<DemoRun>()({ run: id.optional() }),

  'sessions.list': returns<Page<Session>>()({
    ...paging,
    text: z.string().max(1000).optional(),
    source: z.string().optional(),
    status: z.enum(SESSION_STATUSES).optional(),
    project: z.string().optional(),
    worktree: z.string().optional(),
    branch: z.string().optional(),
    storeId: z.string().optional(),
    subagents: z.boolean().default(false),
    sort: z.enum(SESSION_SORT_KEYS).default('lastActivityAt'),
    descending: z.boolean().default(true),
  }),
  'sessions.facets': returns<SessionFacets>()({}),
  'sessions.get': returns<SessionDetail>()({ id }),
  'sessions.strip': returns<StripBar[]>()({ id, maxBars: z.int().min(1).max(MAX_PAGE_SIZE) }),
  /** The root graph's nodes on the way to the head, oldest first. */
  'sessions.nodePath': returns<Page<NodeVisit>>()({ id, ...paging }),
  /** An empty title brings back the source's own. */
  'sessions.rename': returns<SessionLabel>()({ id, title: z.string().max(10_000) }),
  'sessions.pin': returns<SessionLabel>()({ id, pinned: z.boolean() }),
  /** Writes a kept session back into its store. */
  'sessions.restore': returns<{ paths: string[]; resume: string; guidance: Guidance }>()({ id }),

  /** Oldest first; `offset` is a position. */
  'checkpoints.list': returns<Page<Checkpoint>>()({ sessionId: id, ...paging }),
  'checkpoints.get': returns<CheckpointDetail>()({ id }),
  /** The conversation as it stood after the step. */
  'checkpoints.context': returns<Page<Item>>()({ id, ...paging }),
  'checkpoints.raw': returns<Page<RawRecord>>()({ id, ...paging }),

  /** Here and in `changes.get`, a session's id stands for its head. */
  'context.summary': returns<ContextSummary>()({ id }),
  'context.items': returns<Page<ContextEntry>>()({
    id,
    ...paging,
    part: z.enum(['all', 'dropped', 'added']).default('all'),
    kind: z.enum(CONTEXT_KINDS).optional(),
    order: z.enum(['largest', 'conversation']).default('largest'),
  }),
  /** `from` is by default the parent of `to`. The scope `step` compares only what the two steps added. */
  'changes.get': returns<Changes>()({
    from: id.nullish(),
    to: id.nullable(),
    scope: z.enum(['conversation', 'step']).default('conversation'),
    ...paging,
  }),
  'compare.summary': returns<Comparison>()(twoRuns),
  'compare.steps': returns<Page<AlignedSteps>>()({
    ...twoRuns,
    ...paging,
    onlyDifferences: z.boolean().default(false),
  }),
  /** The index of the next row that differs, going round at the end. */
  'compare.nextDifference': returns<number | null>()({ ...twoRuns, index: z.int(), backwards: z.boolean() }),
  'compare.family': returns<Page<Relative>>()({ id, ...paging }),
  'trouble.counts': returns<TroubleCounts>()({ sessionId: id }),
  /** The steps that have any of these marks, oldest first. */
  'trouble.list': returns<Page<Checkpoint>>()({ ...troubleFilter, ...paging }),
  /** Where a position lies among those steps. */
  'trouble.place': returns<{ before: number; marked: boolean; total: number }>()({
    ...troubleFilter,
    position: z.int().min(0),
  }),

  /** Steps that hold every word: newest first, to the hour, or in timeline order within a `sessionId`. */
  'search.query': returns<SearchPage>()({
    text: z.string().max(1000),
    sessionId: id.optional(),
    source: z.string().optional(),
    project: z.string().optional(),
    kinds: z.array(z.enum(TEXT_KINDS)).min(1).optional(),
    ...days,
    after: z.int().optional(),
    limit: z.int().min(1).max(MAX_PAGE_SIZE).default(30),
  }),
  /** Returns once every step can be found. An engine that watches gets there by itself. */
  'search.finishIndex': returns<null>()({}),

  'usage.report': returns<UsageReport>()({ by: z.enum(USAGE_GROUPINGS).default('day'), ...usageFilters }),
  /** The costliest first. */
  'usage.sessions': returns<Page<SessionSpending>>()({ ...paging, ...usageFilters }),
  'prices.list': returns<ModelPrice[]>()({}),
  /** Null goes back to the bundled price. */
  'prices.set': returns<null>()({
    model: z.string().min(1).max(1000),
    rates: z.strictObject({ input: rate, cacheRead: rate, cacheWrite: rate, output: rate }).nullable(),
  }),

  /** `limit` is for the open ones. */
  'approvals.inbox': returns<Inbox>()({ limit: z.int().min(1).default(200) }),
  /** Snapshots are listed only for a `sessionId`. */
  'approvals.list': returns<Page<Approval>>()({
    ...paging,
    ...approvalFilter,
    order: z.enum(['oldest-request', 'latest-change']).default('oldest-request'),
  }),
  'approvals.get': returns<Approval>()({ id }),
  'approvals.audit': returns<AuditEntry[]>()({ id }),
  /**
   * Decides one call, counted from 1, or every undecided call, and delivers once all are decided.
   * A delivery that fails is not an error: the approval comes back `failed`, with the reason in `detail`.
   */
  'approvals.decide': returns<Approval>()({ id, call: z.int().min(1).optional(), decision }),
  'approvals.answer': returns<Approval>()({ id, value: json }),
  'approvals.retry': returns<Approval>()({ id }),
  'approvals.withdraw': returns<Approval>()({ id }),
  /** Leaves the question to the agent's own terminal. */
  'approvals.handBack': returns<Approval>()({ id }),
  'audit.list': returns<Page<AuditRecord>>()({ ...paging, ...approvalFilter }),

  /** The latest first. */
  'turns.list': returns<Turn[]>()({}),
  'turns.dismiss': returns<null>()({ turns: z.array(z.strictObject({ sessionId: id, mark: id })) }),

  'rules.list': returns<Rule[]>()({}),
  /** Adds a rule, or replaces the one with this id. It decides only what is asked from now on. */
  'rules.save': returns<Rule>()({ id: id.optional(), rule: ruleDraft }),
  'rules.revoke': returns<Rule>()({ id }),
  /** A narrow rule for one of an approval's calls, not yet saved. */
  'rules.draft': returns<RuleDraft>()(callOfApproval),
  /** Whether a rule, whatever its scope, matches one of an approval's calls. */
  'rules.try': returns<'yes' | 'no' | 'unknown'>()({ ...callOfApproval, rule: ruleDraft }),

  /** The agents that can ask through a hook, and how each is set up. */
  'agents.list': returns<AgentStatus[]>()({}),
  'agents.get': returns<AgentStatus>()({ source: id }),
  /** What would change in the agent's settings file. It writes nothing. */
  'agents.planHook': returns<HookPlan>()(hookChange),
  /** `token` is a plan's, so that the only change that can be made is one that was shown. */
  'agents.changeHook': returns<AgentStatus>()({ ...hookChange, token: id }),
  /** Whether a window or `serve` joins the agent's background server. */
  'agents.setServer': returns<AgentStatus>()({ source: id, enabled: z.boolean() }),

  /** With their subagents, for good. They do not return at the next sync. */
  'sessions.delete': returns<{ sessionIds: string[] }>()({ ids: z.array(id).min(1) }),
  'projects.excluded': returns<string[]>()({}),
  /** Deletes the project's sessions, and reads no more of them. */
  'projects.exclude': returns<{ project: string; sessionIds: string[] }>()({ project: path }),
  'projects.include': returns<SyncReport>()({ project: path }),
  'library.diskUse': returns<DiskUse>()({}),
  /** Reads all of the library, and lists what is damaged. */
  'library.check': returns<string[]>()({}),
  'library.backup': returns<{ path: string; bytes: number }>()({ path }),

  'forks.editable': returns<Editable>()({ checkpointId: id }),
  'forks.plan': returns<ForkPreview>()(forkTarget),
  'forks.create': returns<Fork>()(forkTarget),

  /** Null clears it. Without a `folder` it runs in the store's. `serve` refuses this method. */
  'resume.set': returns<ResumeCommand | null>()({
    storeId: id,
    command: z.string().max(10_000).nullable(),
    folder: path.optional(),
  }),
  'resume.get': returns<Resume>()({ sessionId: id }),
  /** Starts the store's resume command. Closing the engine stops it. */
  'resume.start': returns<ProgramRun>()({ sessionId: id }),
  'resume.stop': returns<null>()({ sessionId: id }),

  /** `id` is a session's or a checkpoint's, or a list of them. */
  'exports.plan': returns<{ fileName: string }>()(exportTarget),
  /** Makes the whole export, and keeps none of it. A later preview ends one that is under way. */
  'exports.preview': returns<ExportSummary>()(exportTarget),
  'exports.write': returns<ExportSummary & { path: string }>()({ ...exportTarget, path }),
  /** `stores.add` does the same for a path that it can tell is a bundle. */
  'bundles.import': returns<AddReport>()({ paths: z.array(path).min(1) }),
} satisfies Record<string, MethodSpec>;

/** What the window's host adds. Each dialog gives null or nothing when it is cancelled. */
export const HOST_METHODS = {
  'host.pickStores': returns<string[]>()({ kind: z.enum(['file', 'folder', 'bundle']) }),
  /** The window can only name a path to write to, in a fork or an export, that it got from this dialog. */
  'host.pickSavePath': returns<string | null>()({ title: z.string().max(200), suggestion: path }),
  'host.copy': returns<null>()({ text: z.string() }),
  'host.reveal': returns<null>()({ path }),
  /** Opens an http or https link in the browser, after asking. */
  'host.openLink': returns<null>()({ url: z.string().max(8192) }),
  'host.setAttention': returns<null>()({ notify: z.boolean(), keepInTray: z.boolean() }),
  'host.setTheme': returns<null>()({ theme: z.enum(['system', 'light', 'dark']) }),
} satisfies Record<string, MethodSpec>;

type Methods = typeof ENGINE_METHODS & typeof HOST_METHODS;
export type Method = keyof Methods;
export type EngineMethod = keyof typeof ENGINE_METHODS;
export type HostMethod = keyof typeof HOST_METHODS;

/** What a caller passes. */
export type Input<Name extends Method> = z.input<Methods[Name]['input']>;
/** What a handler gets: checked, with defaults filled in. */
export type CheckedInput<Name extends Method> = z.output<Methods[Name]['input']>;
export type Result<Name extends Method> = Required<Methods[Name]>['result'];

export type Handlers<Names extends Method> = {
  [Name in Names]: (input: CheckedInput<Name>) => Result<Name> | Promise<Result<Name>>;
};

export type MenuCommand =
  | 'add-file'
  | 'add-folder'
  | 'import-bundle'
  | 'show-inbox'
  | 'show-sessions'
  | 'show-search'
  | 'show-usage'
  | 'show-stores'
  | 'show-settings'
  | 'palette'
  | 'shortcuts'
  | 'fork'
  | 'export';

export type ApiEvent =
  /** The library changed, in this process or another. `sessionIds` is null when they are not known. */
  | { type: 'changed'; sessionIds: string[] | null }
  /** A resume command has started, printed or ended. */
  | { type: 'program'; sessionId: string }
  | { type: 'progress'; progress: SyncProgress }
  | { type: 'engine'; state: 'restarting' | 'ready' | 'stopped' }
  /** Its notification was clicked. */
  | { type: 'show-approval'; id: string }
  | { type: 'menu'; command: MenuCommand };

export type Reply =
  { ok: true; result: unknown } | { ok: false; error: { code: ErrorCode; message: string } };

/** What the preload script gives the page. Payloads cross as JSON text, which keeps exact numbers exact. */
export interface Bridge {
  /** Resolves to a `Reply`. */
  call(method: string, input: string): Promise<string>;
  /** The listener gets an `ApiEvent`. Returns the function that unsubscribes. */
  subscribe(listener: (event: string) => void): () => void;
  /** The path of a dropped `File`. */
  pathOf(file: File): string;
}
