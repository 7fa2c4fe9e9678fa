import type { ReactNode } from 'react';
import type { HookChange, HookPart, HookPlan } from '#shared/model/agent.ts';
import { call } from '../api/client.ts';
import { useAction, useApi, useSourceLabel } from '../api/queries.ts';
import { Diff } from '../content/Diff.tsx';
import { closeDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { AgentNotes } from './AgentNotes.tsx';

const EFFECTS: Record<HookPlan['effect'], string> = {
  none: 'Nothing needs to change in',
  create: 'This creates',
  edit: 'This changes only these lines of',
  delete: 'This deletes the file that was made for the hook,',
};

interface HookDialogProps {
  source: string;
  change: HookChange;
  part?: HookPart;
}

export function HookDialog({ source, change, part = 'approvals' }: HookDialogProps): ReactNode {
  const label = useSourceLabel()(source);
  // Read once, so that the change cannot become another under the pointer.
  const {
    data: plan,
    error,
    refetch,
  } = useApi('agents.planHook', { source, change, parts: [part] }, { once: true });
  const hook = useApi('agents.get', change === 'install' ? { source } : null).data?.hook;
  const notes = part === 'approvals' ? hook?.notes : hook?.snapshotNotes;
  const apply = useAction(async ({ token }: HookPlan) => {
    // A plain `serve` may call only the first.
    if (part === 'approvals') await call('agents.changeHook', { source, change, token });
    else await call('agents.changeHookParts', { source, change, parts: [part], token });
    closeDialog();
  });
  const verb = change === 'install' ? 'Install' : 'Uninstall';
  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!plan || apply.isPending}
        // If the file has changed meanwhile, the dialog then shows the change that it would need now.
        onClick={() => plan && apply.mutate(plan, { onError: () => void refetch() })}
      >
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`${verb} the ${label} hook${part === 'snapshots' ? ' for snapshots' : ''}`}
      footer={footer}
    >
      {plan && (
        <p className="prose">
          {EFFECTS[plan.effect]} <code>{plan.path}</code>
        </p>
      )}
      {plan?.diff && (
        <div className="well">
          <Diff diff={plan.diff} />
        </div>
      )}
      {plan && notes && <AgentNotes notes={notes} />}
      <Failure error={error ?? apply.error} />
    </Dialog>
  );
}
