import { auditRows, type AuditRow } from '#core/library/approvals/audit.ts';
import { SYNC_ACTOR } from '#core/library/approvals/records.ts';
import type { Library } from '#core/library/library.ts';
import { sameJson } from '#shared/json.ts';
import type { AuditEntry } from '#shared/model/approval.ts';

function holdsDecision({ detail }: AuditRow): boolean {
  return detail.answer !== null || detail.decisions.some(Boolean);
}

function decidersAt({ actor, detail }: AuditRow, before: AuditEntry | undefined): (string | null)[] {
  return detail.decisions.map((decision, index) => {
    if (!decision) return null;
    const stood = before && sameJson(decision, before.detail.decisions[index]);
    return detail.deciders?.[index] ?? (stood ? before.detail.deciders[index] : null) ?? actor;
  });
}

/** What happened to an approval. Rows of 0.1.0 name no deciders, so those are worked out from the row before. */
export function readTrail(library: Library, approvalId: string): AuditEntry[] {
  const trail: AuditEntry[] = [];
  for (const row of auditRows(library, approvalId)) {
    const before = trail.at(-1);
    const isEmptied = before !== undefined && holdsDecision(before) && !holdsDecision(row);
    trail.push({
      approvalId,
      ...row,
      withdrawn: isEmptied && row.actor !== SYNC_ACTOR,
      detail: { ...row.detail, deciders: decidersAt(row, before) },
    });
  }
  return trail;
}

/** Who made each decision that stands, by the call's index. */
export function decidersOf(library: Library, approvalId: string): (string | null)[] {
  return readTrail(library, approvalId).at(-1)?.detail.deciders ?? [];
}
