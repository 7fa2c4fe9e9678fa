import { CircleCheck, CirclePause, CirclePlay, CircleX, Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { CONTINUE, exitText, type ProgramRun } from '#shared/model/resume.ts';
import { useIsRefused } from '../api/access.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { withoutTerminalCodes } from '#shared/terminal-text.ts';
import { closeDialog, showSession } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Fact } from '../ui/Section.tsx';
import { Status, type StatusLook } from '../ui/Status.tsx';
import { LaunchText } from './LaunchText.tsx';
import { SetCommandButton } from './ResumeCommandDialog.tsx';
import { ResumeLine } from './ResumeLine.tsx';
import { RouteNotes } from './RouteNotes.tsx';
import './resume.css';

function lookOf(run: ProgramRun): StatusLook {
  if (run.state !== 'ended')
    return { label: run.state === 'running' ? 'Running' : 'Stopping', icon: CirclePlay, tone: 'info' };
  // A program that catches the signal ends with a status of its own.
  const label = run.stopped && !run.signal ? 'Stopped' : exitText(run);
  if (run.signal || run.stopped) return { label, icon: CirclePause, tone: 'warning' };
  return run.exitCode === 0
    ? { label, icon: CircleCheck, tone: 'success' }
    : { label, icon: CircleX, tone: 'error' };
}

function Output({ run }: { run: ProgramRun }): ReactNode {
  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, so the keyboard must reach it. */}
      <div className="well program-output" role="log" aria-label="Output" tabIndex={0}>
        <pre className={`code ${run.output ? '' : 'muted'}`}>
          {withoutTerminalCodes(run.output) ||
            (run.state === 'ended' ? 'It printed nothing.' : 'No output yet.')}
        </pre>
      </div>
      <div className="row">
        <output>
          <Status {...lookOf(run)} />
        </output>
        <span className="grow" />
        <span className="muted small">
          {run.truncated && 'Only the end of the output is kept. '}
          {run.state === 'running' && 'It keeps running if you close this dialog.'}
        </span>
      </div>
    </>
  );
}

export function RunDialog({ sessionId, failure }: { sessionId: string; failure?: Error }): ReactNode {
  const { data: resume, error } = useApi('resume.get', { sessionId });
  const { run, launch, obstacle, storeId } = resume ?? {};
  const isRunning = Boolean(run && run.state !== 'ended');
  const session = useApi('sessions.get', { id: sessionId }).data;
  const demo = session?.demo && !session.imported ? session : null;
  // The store's own command comes first, and without one the agent's built-in command goes on.
  const isRefused = useIsRefused('resume.reply');
  const plan = useApi(
    'resume.planReply',
    resume && !launch && !obstacle && !isRefused ? { sessionId } : null,
  ).data;
  const route = isRunning ? null : plan?.route;
  const shown = isRunning ? run : (launch ?? route?.launch ?? run);
  const whyNot = obstacle ?? (isRunning ? null : plan?.obstacle);

  async function start(): Promise<unknown> {
    if (demo) return showSession((await call('demo.start', { run: demo.nativeId })).sessionId);
    if (!route) return call('resume.start', { sessionId });
    return call('resume.reply', { sessionId, text: CONTINUE, accept: route.toAccept ?? undefined });
  }
  const action = useAction((act: () => Promise<unknown>) => act());

  // Two keys, so that a press meant for Stop never lands on Run.
  const footer = (
    <>
      {storeId && !isRunning && !demo && !resume?.hosted && (
        <SetCommandButton storeId={storeId} sessionId={sessionId} />
      )}
      <span className="grow" />
      {isRunning ? (
        <Button
          key="stop"
          icon={Square}
          onClick={() => action.mutate(() => call('resume.stop', { sessionId }))}
        >
          {run?.state === 'stopping' ? 'Kill' : 'Stop'}
        </Button>
      ) : (
        <Button
          key="start"
          icon={Play}
          variant={run ? undefined : 'primary'}
          disabled={!(launch ?? route ?? demo) || action.isPending}
          onClick={() => action.mutate(start)}
        >
          {route?.toAccept ? 'Accept and run' : run && !route ? 'Run again' : 'Run'}
        </Button>
      )}
      <Button onClick={closeDialog}>Done</Button>
      <Button variant={run ? 'primary' : undefined} onClick={() => showSession(sessionId)}>
        Open session
      </Button>
    </>
  );
  return (
    <Dialog title="Continue the run" footer={footer}>
      <dl className="facts">
        <Fact label="Command">{shown && !route?.toAccept && <LaunchText launch={shown} />}</Fact>
        <Fact label="Last sent">{run?.prompt}</Fact>
        <Fact label="Run sends">{route && CONTINUE}</Fact>
      </dl>
      {route && <RouteNotes route={route} />}
      {whyNot && <Callout tone="warning">{whyNot}</Callout>}
      {resume && !shown && !whyNot && !demo && (plan ?? isRefused) && (
        <Callout tone="neutral">
          Stepback does not know which program continues this run. Set a resume command for its store.
        </Callout>
      )}
      <Failure error={error ?? (action.isIdle && !obstacle ? (failure ?? null) : action.error)} />
      {run && <Output run={run} />}
      {!isRunning && <ResumeLine sessionId={sessionId} />}
    </Dialog>
  );
}
