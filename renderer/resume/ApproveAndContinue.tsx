import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '#shared/model/approval.ts';
import { call } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { ApproveButton } from '../commands/ApproveButton.tsx';
import { openDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { LaunchText } from './LaunchText.tsx';
import { startRun } from './start.ts';

interface ApproveAndContinueProps {
  approval: Approval;
  /** A form is open on the card, and this would pass over what it holds. */
  hasOpenForm: boolean;
  /** Ties the decision to the files as the card shows them. */
  bind: (send: (seen: string | undefined) => Promise<Approval>) => Promise<Approval>;
  /** Runs it as the card's own action, which shows an error or a failed delivery. */
  onAct: (request: () => Promise<Approval>) => void;
}

/** For an agent that has stopped to wait, and whose store has a resume command. */
export function ApproveAndContinue({
  approval,
  hasOpenForm,
  bind,
  onAct,
}: ApproveAndContinueProps): ReactNode {
  const { id, sessionId, state, calls, direct, snapshot } = approval;
  const undecided = calls.filter(({ decision }) => !decision);
  const canApprove =
    state === 'pending' &&
    undecided.length > 0 &&
    undecided.every(({ choices }) => choices.includes('approve'));
  const applies = !direct && !snapshot && (canApprove || state === 'delivered');
  const launch = useApi('resume.get', applies ? { sessionId } : null).data?.launch;
  if (!applies || !launch) return null;

  async function act(): Promise<Approval> {
    const decided = canApprove
      ? await bind((seen) => call('approvals.decide', { id, decision: { type: 'approve' }, seen }))
      : approval;
    if (decided.state === 'delivered') openDialog(await startRun(sessionId));
    return decided;
  }
  const which = undecided.length === calls.length ? ' all' : ' the rest';
  return (
    <div className="approval-part row">
      {canApprove ? (
        <ApproveButton icon={Play} disabled={hasOpenForm} onApprove={() => onAct(act)}>
          Approve{calls.length > 1 && which} and continue
        </ApproveButton>
      ) : (
        <Button icon={Play} onClick={({ detail }) => detail <= 1 && onAct(act)}>
          Continue
        </Button>
      )}
      <span className="grow small">
        <LaunchText launch={launch} />
      </span>
    </div>
  );
}
