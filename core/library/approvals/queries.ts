import type { CheckedInput } from '#shared/api.ts';
import type { Page } from '#shared/api/method.ts';
import { APPROVAL_STATES, type ApprovalState } from '#shared/model/approval.ts';
import { Library } from '../library.ts';
import type { ApprovalRow } from './schema.ts';

/** The same test as `isFinished` in features/approvals/list.ts. */
const FINISHED = `CASE state WHEN 'delivered' THEN storeId IS NULL AND (handedOver OR NOT withdrawable)
  ELSE state NOT IN ('pending', 'decided', 'failed') END`;

export function inboxRows(
  { approvals }: Library,
  openLimit: number,
  finishedLimit: number,
): { open: ApprovalRow[]; openCount: number; finished: ApprovalRow[] } {
  const open = `FROM approvals WHERE state IN ('pending', 'decided', 'delivered', 'failed')
    AND NOT snapshot AND NOT ${FINISHED}`;
  // One transaction, so that an approval that changes meanwhile is in exactly one of the lists.
  return approvals.read(() => ({
    open: approvals.all(`SELECT * ${open} ORDER BY requestedAt, key LIMIT ?`, openLimit),
    openCount: approvals.count(`SELECT count(*) ${open}`),
    finished: approvals.all(
      `SELECT * FROM approvals WHERE NOT snapshot AND ${FINISHED} ORDER BY updatedAt DESC, key DESC LIMIT ?`,
      finishedLimit,
    ),
  }));
}

/** Snapshots are among them only for one session. */
export function approvalRows(
  { approvals }: Library,
  sessionId: string | null,
  query: Omit<CheckedInput<'approvals.list'>, 'sessionId'>,
): Page<ApprovalRow> {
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
    total: approvals.count(`SELECT count(*) ${from}`, parameters),
    rows: approvals.all(`SELECT * ${from} ORDER BY ${order} LIMIT :limit OFFSET :offset`, parameters),
  };
}

export function approvalsOfSession({ approvals }: Library, sessionId: string): ApprovalRow[] {
  return approvals.all('SELECT * FROM approvals WHERE sessionId = ? ORDER BY requestedAt, id', sessionId);
}

/** The session's other requests from a store that have this call id somewhere in them, the latest first. */
export function approvalsNaming(
  { approvals }: Library,
  { id, sessionId }: ApprovalRow,
  callId: string,
): ApprovalRow[] {
  return approvals.all(
    `SELECT * FROM approvals WHERE sessionId = ? AND id != ? AND storeId IS NOT NULL AND NOT snapshot
     AND instr(request, ?) ORDER BY key DESC`,
    sessionId,
    id,
    JSON.stringify(callId),
  );
}

/** Those that came through a store, or through one session in it. */
export function approvalsOfStore(
  { approvals }: Library,
  { storeId, sessionId }: { storeId: string; sessionId?: string },
  states: ApprovalState[],
): ApprovalRow[] {
  return approvals.all(
    `SELECT * FROM approvals WHERE state IN (SELECT value FROM json_each(:states)) AND storeId = :storeId
     ${sessionId === undefined ? '' : 'AND sessionId = :sessionId'}`,
    { states: JSON.stringify(states), storeId, sessionId: sessionId ?? null },
  );
}

export function approvalsExpiredBy({ approvals }: Library, detail: string): ApprovalRow[] {
  return approvals.all(`SELECT * FROM approvals WHERE state = 'expired' AND detail = ?`, detail);
}

/** Those that a process waits on. */
export function awaitedApprovals({ approvals }: Library): (ApprovalRow & { asker: string })[] {
  return approvals.all(`SELECT * FROM approvals WHERE state IN ('pending', 'decided') AND asker IS NOT NULL`);
}

/** A session's open requests from processes that asked for themselves and no longer wait. */
export function orphanedApprovals({ approvals }: Library, sessionId: string): ApprovalRow[] {
  return approvals.all(
    `SELECT * FROM approvals WHERE sessionId = ? AND storeId IS NULL AND asker IS NULL
     AND state IN ('pending', 'delivered') ORDER BY key`,
    sessionId,
  );
}

/** A session's requests from processes that asked for themselves, whose calls have no known result yet. */
export function unsettledApprovals(
  { approvals }: Library,
  sessionId: string,
  deliveredAfter: number,
): ApprovalRow[] {
  return approvals.all(
    `SELECT * FROM approvals WHERE sessionId = ? AND storeId IS NULL
     AND (state = 'pending' OR state = 'delivered' AND handedOver AND updatedAt > ?) ORDER BY key`,
    sessionId,
    deliveredAfter,
  );
}

export function linkedCallIds({ approvals }: Library, sessionId: string): string[] {
  return approvals.column(
    'SELECT callId FROM approvals WHERE sessionId = ? AND callId IS NOT NULL',
    sessionId,
  );
}

export function lastApprovalBefore(
  { approvals }: Library,
  sessionId: string,
  at: number,
): ApprovalRow | undefined {
  return approvals.get(
    'SELECT * FROM approvals WHERE sessionId = ? AND requestedAt <= ? ORDER BY requestedAt DESC, key DESC LIMIT 1',
    sessionId,
    at,
  );
}

/** The latest first. Some of them are in no store. */
export function sessionsThatAsked({ approvals }: Library): string[] {
  return approvals.column(
    'SELECT sessionId FROM approvals GROUP BY sessionId ORDER BY max(requestedAt) DESC',
  );
}
