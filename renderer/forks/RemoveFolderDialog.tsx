import type { ReactNode } from 'react';
import type { FolderRemoval } from '#shared/model/fork.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog, finishDialog, openDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/States.tsx';
import { OmissionLists, PathList } from './PathList.tsx';

function Losses({ changed, omitted, commits }: FolderRemoval): ReactNode {
  if (changed.length + omitted.length + commits.length === 0)
    return (
      <Callout tone="neutral">
        It holds only the files that the fork began with. Forking the same step again brings them back.
      </Callout>
    );
  return (
    <Callout tone="warning">
      <div className="stack tight">
        <strong>These go with it, and there is no undo.</strong>
        <PathList label="New or changed files" paths={changed} />
        <OmissionLists label="In no snapshot" omitted={omitted} />
        <PathList label="Commits on no branch" paths={commits} />
        {commits[0] && (
          <span>
            To keep the commits, run <code>git branch NAME {commits[0].split(' ')[0]}</code> first.
          </span>
        )}
      </div>
    </Callout>
  );
}

export function RemoveFolderDialog({ sessionId }: { sessionId: string }): ReactNode {
  const plan = useApi('forks.planFolderRemoval', { sessionId }, { once: true });
  const removal = useAction(async (stamp: string) => {
    try {
      await call('forks.removeFolder', { sessionId, stamp });
      finishDialog();
    } catch (error) {
      await plan.refetch();
      throw error;
    }
  });
  const seen = plan.error ? undefined : plan.data;
  const footer = (
    <>
      {seen && seen.changed.length > 0 && (
        <Button onClick={() => openDialog({ type: 'apply-fork', sessionId })}>
          Apply to the original folder…
        </Button>
      )}
      <span className="grow" />
      <Button disabled={removal.isPending} onClick={closeDialog}>
        Cancel
      </Button>
      <Button
        variant="danger"
        disabled={!seen || removal.isPending}
        onClick={() => seen && removal.mutate(seen.stamp)}
      >
        Remove folder
      </Button>
    </>
  );
  return (
    <Dialog title="Remove the fork’s folder" footer={footer} busy={removal.isPending}>
      <Failure error={plan.error ?? removal.error} />
      {plan.isPending && <Loading />}
      {seen && (
        <>
          <p className="prose">
            This deletes <code>{seen.folder}</code>. The fork’s conversation and the original folder stay.
          </p>
          <Losses {...seen} />
        </>
      )}
    </Dialog>
  );
}
