import type { ReactNode } from 'react';
import { plural } from '#shared/format.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog, finishDialog, showView, type DeleteTarget } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showToast } from '../ui/toasts.ts';

interface Deletion {
  title: string;
  effect: ReactNode;
  run(): Promise<unknown>;
}

function StoreRemoval({ id }: { id: string }): ReactNode {
  const { data, error } = useApi('stores.removal', { id });
  if (!data) return error?.message ?? 'Counting its sessions…';
  const { path, leaving, staying } = data;
  return (
    <>
      Stepback stops reading <code>{path}</code>.{' '}
      <strong>{leaving === 0 ? 'No session' : plural(leaving, 'session')} will leave the library</strong>
      {leaving > 0 && ', approvals included'}.
      {staying > 0 && ` ${plural(staying, 'session')} that another store holds too will stay.`}
    </>
  );
}

function deletionOf(target: DeleteTarget): Deletion {
  if ('sessionId' in target) {
    return {
      title: 'Delete session',
      effect: (
        <>
          <strong>{target.title}</strong> leaves the library, with its subagents, approvals, rules and
          snapshots, and is not read again. Its forks stay whole.
        </>
      ),
      run: () => call('sessions.delete', { ids: [target.sessionId] }).then(() => showView('sessions')),
    };
  }
  if ('project' in target) {
    return {
      title: 'Exclude project',
      effect: (
        <>
          Every session of <code>{target.project}</code> leaves the library, and no more are read. The
          project’s snapshots are deleted and turned off.
        </>
      ),
      run: () => call('projects.exclude', target),
    };
  }
  return {
    title: 'Delete history',
    effect: <StoreRemoval id={target.storeId} />,
    run: () => call('stores.remove', { id: target.storeId, history: 'delete' }),
  };
}

export function DeleteDialog({ target }: { target: DeleteTarget }): ReactNode {
  const { title, effect, run } = deletionOf(target);
  const deletion = useAction(async () => {
    await run();
    finishDialog();
    showToast({ tone: 'success', text: 'Deleted from the library.' });
  });
  const footer = (
    <>
      <Button disabled={deletion.isPending} onClick={closeDialog}>
        Cancel
      </Button>
      <Button variant="danger" disabled={deletion.isPending} onClick={() => deletion.mutate()}>
        {title}
      </Button>
    </>
  );
  return (
    <Dialog title={title} footer={footer} busy={deletion.isPending}>
      <p className="prose">{effect}</p>
      <Callout tone="warning">
        There is no undo. The agent’s own store is not touched. Sessions that only Stepback still has are lost
        for good.
      </Callout>
      <Failure error={deletion.error} />
    </Dialog>
  );
}
