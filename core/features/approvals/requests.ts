import { approvalsExpiredBy, approvalsOfStore } from '#core/library/approvals/queries.ts';
import {
  changeApproval,
  findApproval,
  insertApproval,
  placeApproval,
  requestOf,
  SYNC_ACTOR,
  UNDECIDED,
} from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import { heldBy } from '#core/library/holdings.ts';
import { approvalIdOf, checkpointIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import { timeOfFork } from '#core/library/read/lookup.ts';
import { findStore } from '#core/library/stores.ts';
import type { Sighting } from '#core/sync/request-listener.ts';
import type { ApprovalState } from '#shared/model/approval.ts';
import { choicesOf } from './decision-checks.ts';
import { standingObjections } from './objections.ts';
import { applyRules } from './rules/apply.ts';

export const STORE_REMOVED = 'Its store was removed from Stepback.';
const ENDED: ApprovalState[] = ['applied', 'resolved-elsewhere', 'expired', 'abandoned'];

/** An example is a recording, so no agent waits for its answer. */
function asUnanswerable(request: ApprovalRequest): ApprovalRequest {
  return { ...request, snapshot: true, calls: request.calls.map((call) => ({ ...call, choices: [] })) };
}

/** Returns the approval if it is for the rules to look at: it is new, and nothing in it was objected to. */
function recordRequest(library: Library, sighting: Sighting, request: ApprovalRequest): ApprovalRow | null {
  const { source, storeId, sessionId, seenAt } = sighting;
  const id = approvalIdOf(sessionId, request);
  const columns = {
    storeId,
    checkpointId: request.checkpoint === null ? null : checkpointIdOf(sessionId, request.checkpoint),
    request: JSON.stringify(request),
    withdrawable: Number('retract' in source.approvals && !request.final),
  };
  const row = findApproval(library, id);
  if (!row) {
    // A fork's copy of a step has its parent's time, which would hide the question from the rules made since.
    const requestedAt = Math.max(Math.round(request.at ?? Date.now()), timeOfFork(library, sessionId));
    const added = insertApproval(library, request, SYNC_ACTOR, { id, sessionId, requestedAt, ...columns });
    const objections = standingObjections(library, added, request);
    if (!objections) return added;
    changeApproval(library, added, SYNC_ACTOR, objections);
    return null;
  }
  // Of two stores that ask the same, one that can take no answer leaves it with the other.
  const takesIt = row.storeId === storeId || choicesOf(request).length > 0;
  if (row.state === 'pending' && takesIt) placeApproval(library, row, columns);
  else if (ENDED.includes(row.state) && row.updatedAt <= seenAt) reopen(library, row, request, columns);
  return null;
}

/** Rules are not applied a second time, since that could loop with an agent that keeps asking. */
function reopen(
  library: Library,
  row: ApprovalRow,
  request: ApprovalRequest,
  place: Partial<ApprovalRow>,
): void {
  changeApproval(library, row, SYNC_ACTOR, {
    ...place,
    ...UNDECIDED,
    ...standingObjections(library, row, request),
  });
}

/**
 * Makes the session's pending approvals those that its store lists now. Returns those that the rules
 * decided, which the caller must deliver.
 */
export function recordRequests(
  library: Library,
  sighting: Sighting,
  listed: ApprovalRequest[],
): ApprovalRow[] {
  const isExample = listed.length > 0 && findStore(library, sighting.storeId)?.example;
  const requests = isExample ? listed.map(asUnanswerable) : listed;
  const pending = (): ApprovalRow[] => approvalsOfStore(library, sighting, ['pending']);
  if (requests.length === 0 && pending().length === 0) return [];
  return library.writeApprovals(() => {
    const asked = requests.flatMap((request) => recordRequest(library, sighting, request) ?? []);
    const ids = new Set(requests.map((request) => approvalIdOf(sighting.sessionId, request)));
    for (const row of pending().filter(({ id }) => !ids.has(id))) {
      changeApproval(library, row, SYNC_ACTOR, {
        state: 'resolved-elsewhere',
        detail: 'The agent no longer asks this.',
      });
    }
    return asked.map((row) => applyRules(library, row)).filter(({ state }) => state === 'decided');
  });
}

/** Ends the undelivered approvals of a store, or of one session in it, that can no longer be reached. */
export function expireRequests(
  library: Library,
  scope: { storeId: string; sessionId?: string },
  detail: string,
): void {
  const rows = approvalsOfStore(library, scope, ['pending', 'failed']);
  for (const row of rows) changeApproval(library, row, SYNC_ACTOR, { state: 'expired', detail });
}

/**
 * For a store that is added again, before it is read. A reader tells only of what has changed, so it would not
 * ask again what the removal ended. It does end those whose runs have gone on since.
 */
export function reopenRequests(library: Library, storeId: string): void {
  library.writeApprovals(() => {
    const ended = approvalsExpiredBy(library, STORE_REMOVED);
    const isMissing = ended.length > 0 ? heldBy(library, storeId) : undefined;
    for (const row of ended)
      if (isMissing?.get(row.sessionId) === false) reopen(library, row, requestOf(row), { storeId });
  });
}
