import type { ReactNode } from 'react';
import type { SessionDetail } from '#shared/model/session.ts';
import { ApprovalCard } from '../approvals/ApprovalCard.tsx';
import { Failure } from '../ui/Callout.tsx';
import { useSessionApprovals } from './use-session-approvals.ts';

/** A step's approvals. One that names no step is shown with the head. */
export function StepApprovals({
  session,
  checkpointId,
}: {
  session: SessionDetail;
  checkpointId: string | null;
}): ReactNode {
  const { data, error } = useSessionApprovals(session.id);
  if (error) return <Failure error={error} />;
  const approvals = (data?.rows ?? [])
    .filter((approval) => (approval.checkpointId ?? session.head?.id ?? null) === checkpointId)
    .toSorted((a, b) => a.requestedAt - b.requestedAt || a.id.localeCompare(b.id));
  return approvals.map((approval, index) => (
    <ApprovalCard
      key={approval.id}
      approval={approval}
      surroundings={[session.status, ...approvals.slice(0, index).map(({ updatedAt }) => updatedAt)].join()}
    />
  ));
}
