import { StepbackError } from '#shared/errors.ts';
import { parseJson } from '#shared/json.ts';
import type { Answer, ApprovalState, Decision } from '#shared/model/approval.ts';
import type { ApprovalRequest } from '../contract/updates.ts';
import type { Library } from '../library.ts';
import { appendToAudit, type AuditRow } from './audit.ts';
import type { ApprovalRow } from './schema.ts';

export interface ApprovalChange extends Partial<ApprovalRow> {
  state: ApprovalState;
  /** For the audit: who made each call's decision, where that is not simply whoever makes this change. */
  deciders?: (string | null)[];
}

/** Who is named in the audit for what was seen in a store, and not done by a person. */
export const SYNC_ACTOR = 'sync';

export const UNDECIDED = {
  state: 'pending',
  decisions: '[]',
  answer: null,
  decidedBy: null,
  detail: null,
  handedOver: 0,
} as const;

export function withAnswer(answer: Answer, actor: string): ApprovalChange {
  return {
    state: 'decided',
    answer: JSON.stringify(answer),
    decidedBy: actor,
    deliverer: process.pid,
    detail: null,
  };
}

/** It stays pending until every call is decided. */
export function withDecisions(decisions: (Decision | null)[], actor: string): ApprovalChange {
  const change = decisions.every((each) => each !== null)
    ? withAnswer({ type: 'decisions', decisions }, actor)
    : UNDECIDED;
  return { ...change, decisions: JSON.stringify(decisions) };
}

export function findApproval({ approvals }: Library, id: string): ApprovalRow | undefined {
  return approvals.get('SELECT * FROM approvals WHERE id = ?', id);
}

export function requireApproval(library: Library, id: string): ApprovalRow {
  const row = findApproval(library, id);
  if (!row) throw new StepbackError('not-found', `There is no approval "${id}".`);
  return row;
}

export function requestOf(row: ApprovalRow): ApprovalRequest {
  return parseJson<ApprovalRequest>(row.request);
}

export function answerOf(row: ApprovalRow): Answer | null {
  return row.answer === null ? null : parseJson<Answer>(row.answer);
}

/** One for each call, null where it is undecided. */
export function decisionsOf(row: ApprovalRow, request: ApprovalRequest): (Decision | null)[] {
  const decisions = parseJson<(Decision | null)[]>(row.decisions);
  return request.calls.map((_call, index) => decisions[index] ?? null);
}

function audit(library: Library, row: ApprovalRow, actor: string, deciders?: (string | null)[]): void {
  const decisions = parseJson<(Decision | null)[]>(row.decisions);
  const detail = { decisions, deciders, answer: answerOf(row), detail: row.detail };
  appendToAudit(library, row.id, { at: row.updatedAt, state: row.state, actor, detail });
}

export function insertApproval(
  library: Library,
  request: ApprovalRequest,
  actor: string,
  columns: Pick<ApprovalRow, 'id' | 'sessionId' | 'withdrawable'> & Partial<ApprovalRow>,
): ApprovalRow {
  const now = Date.now();
  library.approvals.insert('approvals', {
    ...columns,
    ...UNDECIDED,
    request: JSON.stringify(request),
    snapshot: Number(request.snapshot ?? false),
    requestedAt: columns.requestedAt ?? Math.round(request.at ?? now),
    updatedAt: now,
  });
  const row = requireApproval(library, columns.id);
  audit(library, row, actor);
  return row;
}

/**
 * The only way that an approval changes: with an audit row, and only if nobody has changed it since `row` was
 * read. Returns the approval as it then stands, whoever won.
 */
export function changeApproval(
  library: Library,
  row: ApprovalRow,
  actor: string,
  { deciders, ...change }: ApprovalChange,
): ApprovalRow {
  return library.approvals.write(() => {
    const current = requireApproval(library, row.id);
    if (current.version !== row.version) return current;
    const patch = { deliverer: null, ...change, version: row.version + 1, updatedAt: Date.now() };
    library.approvals.patch('approvals', current, patch);
    const changed = { ...current, ...patch };
    audit(library, changed, actor, deciders);
    return changed;
  });
}

/** Says where an approval is shown and how it is reached. That is no change of state, so the audit has no row. */
export function placeApproval(
  { approvals }: Library,
  row: ApprovalRow,
  place: Partial<Pick<ApprovalRow, 'storeId' | 'checkpointId' | 'callId' | 'request' | 'withdrawable'>>,
): void {
  approvals.patch<ApprovalRow>('approvals', row, place);
}

export function moveApprovalsToStep(
  { approvals }: Library,
  sessionId: string,
  from: string,
  to: string,
): void {
  const sql = 'SELECT * FROM approvals WHERE sessionId = ? AND checkpointId = ?';
  for (const row of approvals.all<ApprovalRow>(sql, sessionId, from))
    approvals.patch('approvals', row, { checkpointId: to });
}

/** Puts an approval from a bundle, with its trail, in place of any that has its id. */
export function replaceApproval(
  library: Library,
  row: Partial<ApprovalRow> & Pick<ApprovalRow, 'id'>,
  trail: AuditRow[],
): void {
  library.approvals.run('DELETE FROM approvals WHERE id = ?', row.id);
  library.approvals.insert('approvals', row);
  for (const entry of trail) appendToAudit(library, row.id, entry);
}
