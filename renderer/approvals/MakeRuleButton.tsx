import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '#shared/model/approval.ts';
import { openDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { useAllDrafts } from './drafts.ts';

/** Of the calls that a rule could decide, it takes the one with an open form, else the first undecided, else the first. */
export function MakeRuleButton({ approval: { id, calls } }: { approval: Approval }): ReactNode {
  const drafts = useAllDrafts((all) => all[id]);
  const fit = calls.filter(({ form, choices }) => !form && choices.includes('approve'));
  const undecided = fit.filter(({ decision }) => !decision);
  const from = undecided.find((each) => drafts?.[calls.indexOf(each) + 1]?.form) ?? undecided[0] ?? fit[0];
  if (!from) return null;
  const open = (): void =>
    openDialog({ type: 'rule-from-call', approvalId: id, call: calls.indexOf(from) + 1 });
  return (
    <Button variant="quiet" icon={ListChecks} onClick={open}>
      Make a rule…
    </Button>
  );
}
