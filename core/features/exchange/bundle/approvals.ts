import { toApproval } from '#core/features/approvals/list.ts';
import { auditRows } from '#core/library/approvals/audit.ts';
import { approvalsOfSession } from '#core/library/approvals/queries.ts';
import { findApproval, replaceApproval } from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import type { Library } from '#core/library/library.ts';
import type { BundleEntry } from './schema.ts';

// An imported approval has an id that no request can have and a store that does not exist. So no agent that
// later asks the same question can find its answer, and nothing that follows live approvals selects it.
const ID_SUFFIX = '-imported';
const NO_STORE = 'imported';

/** Where the library has seen an approval for itself and in a bundle, its own record stands. */
export function approvalsOf(library: Library, sessionId: string): ApprovalRow[] {
  const rows = approvalsOfSession(library, sessionId);
  const doubles = new Set(rows.map(({ id }) => id + ID_SUFFIX));
  return rows.filter(({ id }) => !doubles.has(id));
}

export function approvalEntry(library: Library, row: ApprovalRow): BundleEntry<'approvals'> {
  const { checkpointId, state, calls, question, answer, detail, decidedBy } = toApproval(library, row);
  return {
    id: row.storeId === NO_STORE ? row.id.slice(0, -ID_SUFFIX.length) : row.id,
    checkpointId,
    state,
    calls: calls.map(
      ({ choices: _choices, decidedBy: _decider, labels: _labels, suggestions: _offered, ...call }) => call,
    ),
    question,
    answer,
    detail,
    decidedBy,
    requestedAt: row.requestedAt,
    updatedAt: row.updatedAt,
    audit: auditRows(library, row.id),
  };
}

/** Keeps an approval as a snapshot, unless a later state of it is here and `overwrite` does not say otherwise. */
export function keepApproval(
  library: Library,
  sessionId: string,
  entry: BundleEntry<'approvals'>,
  overwrite: boolean,
): void {
  const { checkpointId, state, detail, decidedBy, requestedAt, updatedAt } = entry;
  const id = entry.id + ID_SUFFIX;
  const request: ApprovalRequest = {
    key: id,
    checkpoint: null,
    at: requestedAt,
    calls: entry.calls.map(({ decision: _decision, ...call }) => ({ ...call, choices: [] })),
    question: entry.question,
    snapshot: true,
    address: null,
  };
  library.writeApprovals(() => {
    const kept = findApproval(library, id);
    if (kept && kept.updatedAt >= updatedAt && !overwrite) return;
    const row = {
      id,
      sessionId,
      storeId: NO_STORE,
      checkpointId,
      snapshot: 1,
      request: JSON.stringify(request),
      withdrawable: 0,
      state,
      decisions: JSON.stringify(entry.calls.map((call) => call.decision)),
      answer: entry.answer && JSON.stringify(entry.answer),
      decidedBy,
      detail,
      requestedAt,
      updatedAt,
    };
    replaceApproval(library, row, entry.audit);
  });
}
