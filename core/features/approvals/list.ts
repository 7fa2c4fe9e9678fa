import { approvalRows, inboxRows } from '#core/library/approvals/queries.ts';
import { answerOf, decisionsOf, requestOf, UNDECIDED } from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import type { Library } from '#core/library/library.ts';
import { findSession, requireSession } from '#core/library/read/lookup.ts';
import { lastWords } from '#core/library/read/recent-steps.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { findStore } from '#core/library/stores.ts';
import type { CheckedInput, Page } from '#shared/api.ts';
import type { Approval, AuditRecord, Inbox } from '#shared/model/approval.ts';
import { isUrl } from '#shared/url.ts';
import { choicesOf } from './decision-checks.ts';
import { storeWithholdingRule } from './rules/withheld.ts';
import { withBypassedRules } from './suggestions/bypasses.ts';
import { decidersOf, readTrail } from './trail.ts';

const RECENTLY_FINISHED = 50;

function isFinished(row: ApprovalRow): boolean {
  // A process that asked for itself has taken its answer, and its run may never show that it used it.
  if (row.state === 'delivered') return row.storeId === null && !canWithdraw(row);
  return !['pending', 'decided', 'failed'].includes(row.state);
}

function canWithdraw(row: ApprovalRow): boolean {
  if (row.snapshot) return false;
  if (row.state === 'pending') return row.decisions !== UNDECIDED.decisions;
  if (row.storeId === null && row.handedOver) return false;
  return row.state === 'failed' || (row.state === 'delivered' && Boolean(row.withdrawable));
}

function absenceOf(row: ApprovalRow, { direct, afterwards }: ApprovalRequest): Approval['absence'] {
  if (row.state !== 'pending' || row.snapshot) return null;
  if (direct) return row.asker === null ? 'gone' : null;
  return afterwards ? 'paused' : null;
}

export function toApproval(library: Library, row: ApprovalRow): Approval {
  const request = requestOf(row);
  const decisions = decisionsOf(row, request);
  const deciders = decisions.some(Boolean) ? decidersOf(library, row.id) : [];
  const { direct } = request;
  // An approval commits a moment before its session, and a hook may ask for a run that is in no store.
  const session = findSession(library, row.sessionId);
  const place = findStore(library, row.storeId)?.path ?? '';
  return {
    id: row.id,
    sessionId: row.sessionId,
    checkpointId: row.checkpointId,
    source: session?.source ?? direct?.source ?? '',
    sessionTitle: session ? titleOf(session) : (direct?.title ?? ''),
    relation: session?.relation ?? null,
    hasSession: Boolean(session),
    project: direct?.project ?? session?.project ?? null,
    server: isUrl(place) ? place : null,
    state: row.state,
    calls: request.calls.map(({ suggestions, ...call }, index) => ({
      ...(row.callId !== null && { callId: row.callId }),
      ...call,
      ...(suggestions && {
        suggestions: suggestions.map((each) =>
          row.state === 'pending' ? withBypassedRules(library, row, each) : { ...each, bypasses: [] },
        ),
      }),
      decision: decisions[index] ?? null,
      ...(deciders[index] && { decidedBy: deciders[index] }),
    })),
    question: request.question ?? null,
    choices: choicesOf(request),
    needsFixedOrder: request.needsFixedOrder ?? false,
    together: request.together ?? false,
    snapshot: Boolean(row.snapshot),
    answer: answerOf(row),
    detail: row.detail,
    guidance: request.guidance ?? null,
    afterwards: request.afterwards ?? null,
    withdrawable: canWithdraw(row),
    ruleWithheldBy: storeWithholdingRule(library, row),
    direct: Boolean(direct),
    absence: absenceOf(row, request),
    finished: isFinished(row),
    terminal: direct?.terminal ?? false,
    lastWords: session && row.state === 'pending' ? lastWords(library, session, row.checkpointId) : null,
    decidedBy: row.decidedBy,
    requestedAt: row.requestedAt,
    updatedAt: row.updatedAt,
  };
}

export function readInbox(library: Library, limit: number): Inbox {
  const { open, openCount, finished } = inboxRows(library, limit, RECENTLY_FINISHED);
  const shown = (row: ApprovalRow): Approval => toApproval(library, row);
  return { open: open.map(shown), openCount, finished: finished.map(shown) };
}

export function listApprovals(library: Library, query: CheckedInput<'approvals.list'>): Page<Approval> {
  const sessionId = query.sessionId === undefined ? null : requireSession(library, query.sessionId).id;
  const { total, rows } = approvalRows(library, sessionId, query);
  return { total, rows: rows.map((row) => toApproval(library, row)) };
}

/** Every approval with its trail, the latest change first. */
export function listAudit(library: Library, query: CheckedInput<'audit.list'>): Page<AuditRecord> {
  const { total, rows } = listApprovals(library, { ...query, order: 'latest-change' });
  return { total, rows: rows.map((approval) => ({ ...approval, trail: readTrail(library, approval.id) })) };
}
