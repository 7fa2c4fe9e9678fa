import type { Approval, Inbox } from '#shared/model/approval.ts';
import { holdOrder } from '../ui/hold-order.ts';

/** The rows that were `shown`, brought up to date and in their places, with newcomers at the end. */
export function holdRows(shown: Approval[], { open, finished }: Inbox): Approval[] {
  // One that finished long ago is no longer reported, and has not changed.
  const known = [...shown.filter((row) => row.finished), ...finished, ...open];
  const byId = new Map(known.map((row) => [row.id, row]));
  const idsOf = (rows: Approval[]): string[] => rows.map((row) => row.id);
  return holdOrder(idsOf(shown), idsOf(open)).flatMap((id) => byId.get(id) ?? []);
}
