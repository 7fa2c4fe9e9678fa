import type { ReactNode } from 'react';
import { MAX_PAGE_SIZE } from '#shared/api.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { useApi } from '../api/queries.ts';
import { ApprovalCard } from '../approvals/ApprovalCard.tsx';
import { Failure } from '../ui/Callout.tsx';

/** A step's approvals. One that names no step is shown with the head. */
export function StepApprovals({
  session,
  checkpointId,
}: {
  session: SessionDetail;
  checkpointId: string | null;
}): ReactNode {
  const { data, error } = useApi('approvals.list', {
    sessionId: session.id,
    order: 'latest-change',
    limit: MAX_PAGE_SIZE,
  });
  if (error) return <Failure error={error} />;
  return data?.rows
    .filter((approval) => (approval.checkpointId ?? session.head?.id ?? null) === checkpointId)
    .toSorted((a, b) => a.requestedAt - b.requestedAt || a.id.localeCompare(b.id))
    .map((approval) => <ApprovalCard key={approval.id} approval={approval} />);
}
