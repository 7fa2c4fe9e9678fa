import type { ApprovalRow } from '#core/library/approvals-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findSession, requireSession } from '#core/library/read/lookup.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import type { CheckedInput, Page } from '#shared/api.ts';
import { parseJson } from '#shared/json.ts';
import { APPROVAL_STATES, type Approval, type AuditEntry } from '#shared/model/approval.ts';
import { choicesOf } from './decision-rules.ts';
import { answerOf, decisionsOf, requestOf, requireApproval, UNDECIDED } from './records.ts';

function canWithdraw(row: ApprovalRow): boolean {
  if (row.state === 'pending') return row.decisions !== UNDECIDED.decisions;
  return row.state === 'failed' || (row.state === 'delivered' && Boolean(row.withdrawable));
}

export function toApproval(library: Library, row: ApprovalRow): Approval {
  const request = requestOf(row);
  const decisions = decisionsOf(row, request);
  // An approval commits a moment before the session that it came with.
  const session = findSession(library, row.sessionId);
  return {
    id: row.id,
    sessionId: row.sessionId,
    checkpointId: row.checkpointId,
    source: session?.source ?? '',
    sessionTitle: session ? titleOf(session) : '',
    project: session?.project ?? null,
    state: row.state,
    calls: request.calls.map((call, index) => ({ ...call, decision: decisions[index] ?? null })),
    question: request.question ?? null,
    choices: choicesOf(request),
    together: request.together ?? false,
    snapshot: Boolean(row.snapshot),
    answer: answerOf(row),
    detail: row.detail,
    guidance: request.guidance ?? null,
    afterwards: request.afterwards ?? null,
    withdrawable: canWithdraw(row),
    requestedAt: row.requestedAt,
    updatedAt: row.updatedAt,
  };
}

export function listApprovals(library: Library, query: CheckedInput<'approvals.list'>): Page<Approval> {
  const sessionId = query.sessionId === undefined ? null : requireSession(library, query.sessionId).id;
  const from = `FROM approvals WHERE state IN (SELECT value FROM json_each(:states))
    AND ${sessionId === null ? 'NOT snapshot' : 'sessionId = :sessionId'}`;
  const order = query.order === 'oldest-request' ? 'requestedAt, key' : 'updatedAt DESC, key DESC';
  const parameters = {
    states: JSON.stringify(query.states ?? APPROVAL_STATES),
    sessionId,
    limit: query.limit,
    offset: query.offset,
  };
  return {
    total: library.approvals.count(`SELECT count(*) ${from}`, parameters),
    rows: library.approvals
      .all<ApprovalRow>(`SELECT * ${from} ORDER BY ${order} LIMIT :limit OFFSET :offset`, parameters)
      .map((row) => toApproval(library, row)),
  };
}

export function readAudit(library: Library, id: string): AuditEntry[] {
  return library.approvals
    .all<AuditEntry & { detail: string }>(
      'SELECT approvalId, at, state, actor, detail FROM audit WHERE approvalId = ? ORDER BY key',
      requireApproval(library, id).id,
    )
    .map((entry) => ({ ...entry, detail: parseJson(entry.detail) }));
}
