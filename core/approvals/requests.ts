import type { ApprovalRow } from '#core/library/approvals-schema.ts';
import { approvalIdOf, checkpointIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import type { Source } from '#core/sources/source.ts';
import type { ApprovalRequest } from '#core/sources/updates.ts';
import type { ApprovalState } from '#shared/model/approval.ts';
import { audit, changeApproval, findApproval, requireApproval, SYNC_ACTOR, UNDECIDED } from './records.ts';

const ENDED: ApprovalState[] = ['applied', 'resolved-elsewhere', 'expired', 'abandoned'];

/** What one store said of one session. */
export interface Sighting {
  source: Source;
  storeId: string;
  sessionId: string;
  /** When the store began to be read. Whatever happened to an approval after that is newer than this sighting. */
  seenAt: number;
}

function recordRequest(library: Library, sighting: Sighting, request: ApprovalRequest): string {
  const { source, storeId, sessionId, seenAt } = sighting;
  const id = approvalIdOf(sessionId, request);
  const columns = {
    storeId,
    checkpointId: request.checkpoint === null ? null : checkpointIdOf(sessionId, request.checkpoint),
    request: JSON.stringify(request),
    withdrawable: Number('retract' in source.approvals),
  };
  const row = findApproval(library, id);
  if (!row) {
    const now = Date.now();
    const times = { requestedAt: Math.round(request.at ?? now), updatedAt: now };
    const snapshot = Number(request.snapshot ?? false);
    library.approvals.insert('approvals', { id, sessionId, snapshot, ...columns, ...UNDECIDED, ...times });
    audit(library, requireApproval(library, id), SYNC_ACTOR);
  } else if (row.state === 'pending') {
    library.approvals.patch('approvals', row, columns);
  } else if (ENDED.includes(row.state) && row.updatedAt <= seenAt) {
    changeApproval(library, row, SYNC_ACTOR, { ...columns, ...UNDECIDED });
  }
  return id;
}

/** Makes the session's pending approvals those that its store lists now. */
export function recordRequests(library: Library, sighting: Sighting, requests: ApprovalRequest[]): void {
  const pending = (): ApprovalRow[] =>
    library.approvals.all(
      `SELECT * FROM approvals WHERE sessionId = ? AND storeId = ? AND state = 'pending'`,
      sighting.sessionId,
      sighting.storeId,
    );
  if (requests.length === 0 && pending().length === 0) return;
  library.approvals.write(() => {
    const listed = new Set(requests.map((request) => recordRequest(library, sighting, request)));
    for (const row of pending().filter(({ id }) => !listed.has(id))) {
      changeApproval(library, row, SYNC_ACTOR, {
        state: 'resolved-elsewhere',
        detail: 'The agent no longer asks this.',
      });
    }
  });
}

/** Ends the undelivered approvals of a store, or of one session in it, that can no longer be reached. */
export function expireRequests(
  library: Library,
  scope: { storeId: string; sessionId?: string },
  detail: string,
): void {
  const rows = library.approvals.all<ApprovalRow>(
    `SELECT * FROM approvals WHERE state IN ('pending', 'failed') AND storeId = ? AND sessionId = coalesce(?, sessionId)`,
    scope.storeId,
    scope.sessionId ?? null,
  );
  for (const row of rows) changeApproval(library, row, SYNC_ACTOR, { state: 'expired', detail });
}
