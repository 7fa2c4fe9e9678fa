import { z } from 'zod';
import { HOOK_CHANGES, type AgentStatus, type HookPlan } from '../model/agent.ts';
import {
  APPROVAL_STATES,
  type Approval,
  type AuditEntry,
  type AuditRecord,
  type Inbox,
} from '../model/approval.ts';
import { ruleDraft, type Rule, type RuleDraft } from '../model/rule.ts';
import type { Turn } from '../model/session.ts';
import { id, json, paging, returns, type Page } from './method.ts';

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

export const APPROVAL_METHODS = {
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
};
