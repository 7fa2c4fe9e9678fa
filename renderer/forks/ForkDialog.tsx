import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Input } from '#shared/api.ts';
import type { CheckpointDetail } from '#shared/model/checkpoint.ts';
import type { Fork, ForkFiles, ForkPreview } from '#shared/model/fork.ts';
import { CONTINUE } from '#shared/model/resume.ts';
import { useIsRefused } from '../api/access.ts';
import { call, IN_BROWSER } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { ApproveButton } from '../commands/ApproveButton.tsx';
import { GuidanceView } from '../content/GuidanceView.tsx';
import { closeDialog, finishDialog, openDialog, showSession } from '../navigation/navigation.ts';
import { sendDraft, setDraft, useReplyDrafts } from '../resume/drafts.ts';
import { LaunchText } from '../resume/LaunchText.tsx';
import { SetCommandButton } from '../resume/ResumeCommandDialog.tsx';
import { startRun } from '../resume/start.ts';
import { RunForkButton } from '../stores/DemoButtons.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Fact, Section } from '../ui/Section.tsx';
import { Loading } from '../ui/States.tsx';
import { showError } from '../ui/toasts.ts';
import { ForkEditor } from './ForkEditor.tsx';
import { FilesChoice, ImportedFolder } from './ForkFolders.tsx';
import { ForkPrompt } from './ForkPrompt.tsx';
import { useDiscardQuestion, type DiscardQuestion } from './use-discard-question.ts';
import { useForkEdit } from './use-fork-edit.ts';

function PlanView({
  step,
  plan,
  onChoosePath,
  children,
}: {
  step: CheckpointDetail;
  plan: ForkPreview;
  onChoosePath: () => void;
  /** The editor. */
  children: ReactNode;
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
        <Fact label="To run it">{plan.launch && <LaunchText launch={plan.launch} />}</Fact>
      </dl>
      {children}
      <p className="prose muted">The original run stays as it is, and no approval is inherited.</p>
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

function Created({ fork, demo }: { fork: Fork & Partial<ForkFiles>; demo: boolean }): ReactNode {
  const { sessionId } = fork;
  const { storeId, launch, hosted } = useApi('resume.get', demo ? null : { sessionId }).data ?? {};
  const footer = (
    <>
      {launch || hosted ? (
        <Button icon={Play} onClick={() => openDialog({ type: 'run', sessionId })}>
          Continue…
        </Button>
      ) : (
        storeId && <SetCommandButton storeId={storeId} sessionId={sessionId} />
      )}
      <span className="grow" />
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
      {fork.workspace && (
        <Callout tone="success">
          Its files are in <code>{fork.workspace}</code>
        </Callout>
      )}
      <Section title="To resume it">
        <GuidanceView guidance={fork.guidance} />
      </Section>
    </Dialog>
  );
}

function takeFocus(button: HTMLElement | null): void {
  button?.focus();
}

function DiscardBar({ keep, discard }: DiscardQuestion): ReactNode {
  return (
    <>
      <strong className="row grow" role="alert">
        Discard your edit?
      </strong>
      <Button variant="danger" onClick={discard}>
        Discard
      </Button>
      <Button variant="primary" ref={takeFocus} onClick={keep}>
        Keep editing
      </Button>
    </>
  );
}

export function ForkDialog({ checkpointId }: { checkpointId: string }): ReactNode {
  const { data: step, error } = useApi('checkpoints.get', { id: checkpointId });
  const session = useApi('sessions.get', step ? { id: step.sessionId } : null).data;
  const obstacle = session?.obstacles.fork ?? step?.forkObstacle;
  const insteadId = session?.obstacles.fork ? null : step?.forkInsteadId;
  const instead = useApi('checkpoints.get', obstacle && insteadId ? { id: insteadId } : null).data;

  const [target, setTarget] = useState<Input<'forks.create'>>({ checkpointId });
  const [files, setFiles] = useState<{ wanted: boolean; workspace?: string }>({ wanted: true });
  const filesObstacle = useApi('forks.filesObstacle', { checkpointId }, { once: true });
  const isRefused = useIsRefused('forks.createWithFiles');
  const withFiles = files.wanted && filesObstacle.data === null && !isRefused;
  const place = withFiles ? { withFiles, workspace: files.workspace } : {};
  const lacksFolder = Boolean(session?.imported) && target.folder === undefined;
  const canPlan = session !== undefined && !filesObstacle.isPending && !obstacle && !lacksFolder;
  // Each plan proposes a new id, so the one on screen must not be replaced behind the user's back.
  const planned = useApi('forks.plan', canPlan ? { ...target, ...place } : null, { once: true });
  const plan = planned.data;
  const nativeId = plan?.nativeId ?? undefined;
  const edit = useForkEdit(canPlan ? checkpointId : null, plan ? { ...target, ...place, nativeId } : null);
  const mayReply = !useIsRefused('resume.reply') && !session?.imported;
  const fork = plan && { nativeId: plan.nativeId, cwd: plan.cwd, pathIsChoosable: plan.pathIsChoosable };
  const replyPlan = useApi(
    'resume.planReply',
    step && fork && mayReply ? { sessionId: step.sessionId, fork } : null,
  ).data;
  const route = replyPlan?.route;
  // The prompt starts as the text in the session's reply box, which “Fork instead…” is meant to carry over.
  const draft = useReplyDrafts((drafts) => step && drafts[step.sessionId]);
  const [typed, setTyped] = useState<string>();
  const prompt = typed ?? draft ?? '';
  const hasPrompt = prompt.trim() !== '';

  /** A prompt that is not sent waits in the fork's reply box. */
  async function runFork(sessionId: string): Promise<void> {
    if (!route || (plan?.launch && !hasPrompt)) return finishDialog(await startRun(sessionId));
    await sendDraft(sessionId, hasPrompt ? prompt : CONTINUE, route.toAccept).catch(showError);
    finishDialog();
    showSession(sessionId);
  }
  const create = useAction(async (andRun: boolean) => {
    const input = { ...target, nativeId, edit: edit.patch };
    const made = await (withFiles
      ? call('forks.createWithFiles', { ...input, workspace: files.workspace })
      : call('forks.create', input));
    if (step && route && typed === undefined) setDraft(step.sessionId, undefined);
    if (andRun) await runFork(made.sessionId);
    else if (route && hasPrompt) setDraft(made.sessionId, prompt);
    return made;
  });
  const question = useDiscardQuestion((edit.hasTyped || Boolean(typed)) && !create.isPending && !create.data);
  const cannotCreate = !plan || !edit.isReady || create.isPending;
  const choosePath = useAction(async (suggestion: string) => {
    const path = await call('host.pickSavePath', { title: 'Write the fork to', suggestion });
    if (path) setTarget({ ...target, nativeId, path });
  });
  if (create.data) return <Created fork={create.data} demo={session?.demo ?? false} />;

  // One that is yet to be accepted is shown with the prompt.
  const shownLaunch = route && !route.toAccept ? route.launch : null;
  const failure = error ?? planned.error ?? create.error ?? choosePath.error;
  const footer = (
    <>
      {planned.error && target.path && (
        <Button onClick={() => setTarget({ checkpointId, folder: target.folder })}>
          Use the suggested place
        </Button>
      )}
      <Button disabled={create.isPending} onClick={closeDialog}>
        Cancel
      </Button>
      {plan &&
        (plan.launch ?? route) &&
        (plan.toolsThatRunAgain.length > 0 ? (
          <ApproveButton icon={Play} disabled={cannotCreate} onApprove={() => create.mutate(true)}>
            Fork and run
          </ApproveButton>
        ) : (
          <Button icon={Play} disabled={cannotCreate} onClick={() => create.mutate(true)}>
            Fork and run
          </Button>
        ))}
      {instead ? (
        <Button variant="primary" onClick={() => openDialog({ type: 'fork', checkpointId: instead.id })}>
          Use step {instead.step} instead
        </Button>
      ) : (
        <Button variant="primary" disabled={cannotCreate} onClick={() => create.mutate(false)}>
          {create.isPending && withFiles ? 'Writing the files…' : 'Create fork'}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title={step ? `Fork from step ${step.step}` : 'Fork'}
      footer={question ? <DiscardBar {...question} /> : footer}
      busy={create.isPending}
    >
      <Failure error={failure} />
      {obstacle && (
        <Callout tone="warning">
          <strong>This step cannot be forked.</strong> {obstacle}
        </Callout>
      )}
      {session?.imported && !obstacle && (
        <ImportedFolder
          isRefused={isRefused}
          folder={target.folder}
          onChange={(folder) => setTarget({ checkpointId, folder })}
        />
      )}
      {step && canPlan && !session.imported && (
        <FilesChoice
          {...{ step, plan, isRefused, withFiles }}
          obstacle={filesObstacle.error?.message ?? filesObstacle.data ?? null}
          setWithFiles={(wanted) => setFiles({ ...files, wanted })}
          folder={files.workspace}
          onChange={(workspace) => setFiles({ ...files, workspace })}
        />
      )}
      {step && plan && (
        <PlanView
          step={step}
          plan={{
            ...plan,
            launch: route && (hasPrompt || !plan.launch) ? shownLaunch : plan.launch,
            warnings: (edit.plan ?? plan).warnings,
          }}
          onChoosePath={() => choosePath.mutate(plan.path)}
        >
          <ForkEditor edit={edit} />
          {replyPlan && <ForkPrompt plan={replyPlan} prompt={prompt} onChange={setTyped} />}
        </PlanView>
      )}
      {!obstacle && !lacksFolder && !plan && !failure && <Loading />}
    </Dialog>
  );
}
