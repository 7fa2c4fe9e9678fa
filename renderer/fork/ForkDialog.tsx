import { useState, type ReactNode } from 'react';
import type { Input } from '#shared/api.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { Fork, ForkPlan } from '#shared/model/fork.ts';
import { call, IN_BROWSER } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog, openDialog, showSession } from '../app/navigation.ts';
import { GuidanceView } from '../content/GuidanceView.tsx';
import { RunForkButton } from '../first-run/DemoButtons.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Fact, Section } from '../ui/Section.tsx';
import { Loading } from '../ui/States.tsx';

function PlanView({
  step,
  plan,
  onChoosePath,
}: {
  step: CheckpointDetail;
  plan: ForkPlan;
  onChoosePath: () => void;
}): ReactNode {
  return (
    <>
      <dl className="facts">
        <Fact label="Continues after">{step.preview}</Fact>
        <Fact label="Writes">{plan.writes}</Fact>
        <Fact label="Where">
          <code>{plan.path}</code>{' '}
          {plan.pathIsChoosable && !IN_BROWSER && (
            <button className="link" onClick={onChoosePath}>
              Change…
            </button>
          )}
        </Fact>
        <Fact label="New id">{plan.nativeId && <code>{plan.nativeId}</code>}</Fact>
      </dl>
      <Callout tone="neutral">
        The original run stays as it is. Files in your workspace are not rolled back, and no approval is
        inherited.
      </Callout>
      {plan.toolsThatRunAgain.length > 0 && (
        <Callout tone="warning">
          When the fork resumes, these tools run again without asking:{' '}
          <code>{plan.toolsThatRunAgain.join(', ')}</code>
        </Callout>
      )}
      {plan.warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
    </>
  );
}

function Created({ fork, demo }: { fork: Fork; demo: boolean }): ReactNode {
  const footer = (
    <>
      <Button onClick={closeDialog}>Done</Button>
      <Button variant={demo ? undefined : 'primary'} onClick={() => showSession(fork.sessionId)}>
        Open fork
      </Button>
      {demo && <RunForkButton run={fork.nativeId} />}
    </>
  );
  return (
    <Dialog title="Fork created" footer={footer}>
      <Callout tone="success">
        Written to <code>{fork.path}</code>
      </Callout>
      <Section title="To resume it">
        <GuidanceView guidance={fork.guidance} />
      </Section>
    </Dialog>
  );
}

export function ForkDialog({ checkpointId }: { checkpointId: string }): ReactNode {
  const { data: step, error } = useApi('checkpoints.get', { id: checkpointId });
  const session = useApi('sessions.get', step ? { id: step.sessionId } : null).data;
  const obstacle = session?.obstacles.fork ?? step?.forkObstacle;
  const insteadId = session?.obstacles.fork ? null : step?.forkInsteadId;
  const instead = useApi('checkpoints.get', obstacle && insteadId ? { id: insteadId } : null).data;

  const [target, setTarget] = useState<Input<'forks.plan'>>({ checkpointId });
  // Each plan proposes a new id, so the one on screen must not be replaced behind the user's back.
  const planned = useApi('forks.plan', session && !obstacle ? target : null, { once: true });
  const plan = planned.data;
  const nativeId = plan?.nativeId ?? undefined;
  const create = useAction(() => call('forks.create', { ...target, nativeId }));
  const choosePath = useAction(async (suggestion: string) => {
    const path = await call('host.pickSavePath', { title: 'Write the fork to', suggestion });
    if (path) setTarget({ checkpointId, nativeId, path });
  });
  if (create.data) return <Created fork={create.data} demo={session?.demo ?? false} />;

  const failure = error ?? planned.error ?? create.error ?? choosePath.error;
  const footer = (
    <>
      {planned.error && target.path && (
        <Button onClick={() => setTarget({ checkpointId })}>Use the suggested place</Button>
      )}
      <Button onClick={closeDialog}>Cancel</Button>
      {instead ? (
        <Button variant="primary" onClick={() => openDialog({ type: 'fork', checkpointId: instead.id })}>
          Use step {instead.step} instead
        </Button>
      ) : (
        <Button variant="primary" disabled={!plan || create.isPending} onClick={() => create.mutate()}>
          Create fork
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={step ? `Fork from step ${step.step}` : 'Fork'} footer={footer}>
      {obstacle && (
        <Callout tone="warning">
          <strong>This step cannot be forked.</strong> {obstacle}
        </Callout>
      )}
      {step && plan && <PlanView step={step} plan={plan} onChoosePath={() => choosePath.mutate(plan.path)} />}
      {!obstacle && !plan && !failure && <Loading />}
      <Failure error={failure} />
    </Dialog>
  );
}
