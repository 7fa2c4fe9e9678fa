// Rewinding, undoing and applying a fork share this dialog: the diff, a tick for each file, and one button.
import { useState, type ReactNode } from 'react';
import { formatCount, plural } from '#shared/format.ts';
import {
  isAmong,
  outcomeOf,
  type PlannedFile,
  type RewindPlan,
  type RewindRequest,
  type RewindResult,
} from '#shared/model/rewind.ts';
import { useIsRefused } from '../api/access.ts';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/queries.ts';
import { closeDialog, finishDialog } from '../navigation/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Callout, Failure } from '../ui/Callout.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/States.tsx';
import { Steady } from '../ui/Steady.tsx';
import { showToast } from '../ui/toasts.ts';
import { PlanFiles, type Ticks } from './PlanFiles.tsx';
import './rewind.css';

interface PlanDialogProps {
  title: string;
  /** Such as "Rewind", to be followed by a number of files. */
  verb: string;
  request: RewindRequest;
  /** The files and folders that start ticked. Without it, all do. */
  paths?: string[];
  /** Goes above the plan. */
  children?: ReactNode;
}

/** A file that was shown unticked stays so in every later plan. A doubtful one loses its tick when it changes. */
function useTicks(plan: RewindPlan | undefined, paths: string[] | undefined): Ticks {
  const [shown, setShown] = useState(new Map<string, { mark: string; ticked: boolean }>());
  function isTicked({ path, mark, doubt }: PlannedFile): boolean {
    const last = shown.get(path);
    return last ? last.ticked && (!doubt || mark === last.mark) : !doubt && (!paths || isAmong(path, paths));
  }
  function note(files: PlannedFile[], tickOf: (file: PlannedFile) => boolean): void {
    const noted = files.map((file) => [file.path, { mark: file.mark, ticked: tickOf(file) }] as const);
    setShown(new Map([...shown, ...noted]));
  }
  const [notedPlan, setNotedPlan] = useState<RewindPlan>();
  if (plan && plan !== notedPlan) {
    setNotedPlan(plan);
    note(plan.files, isTicked);
  }
  return { isTicked, tick: (files, ticked) => note(files, () => ticked) };
}

function report({ files, skipped, failures }: RewindResult): void {
  const done = `Changed ${plural(files.length, 'file')}.`;
  if (skipped.length === 0) return showToast({ tone: 'success', text: done });
  if (failures === 0)
    return showToast({ tone: 'warning', text: `${done} Skipped ${formatCount(skipped.length)}.` });
  showToast({
    tone: 'error',
    text: `${done} ${plural(failures, 'file')} could not be changed.`,
    problems: skipped.slice(0, failures).map(({ path, reason }) => ({ path, message: reason })),
  });
}

export function PlanDialog({ title, verb, request, paths, children }: PlanDialogProps): ReactNode {
  const isRefused = useIsRefused('rewind.run');
  const query = useApi('rewind.plan', isRefused ? null : { request }, { once: true });
  const plan = query.error ? undefined : query.data;
  const ticks = useTicks(plan, paths);
  const files = plan ? outcomeOf(plan, ticks.isTicked).files : [];
  const run = useAction(async (shown: RewindPlan) => {
    try {
      report(await call('rewind.run', { request: shown.request, marks: files.map(({ mark }) => mark) }));
      finishDialog();
    } catch (error) {
      await query.refetch();
      throw error;
    }
  });

  const footer = (
    <>
      {query.error && <Button onClick={() => void query.refetch()}>Try again</Button>}
      <Button disabled={run.isPending} onClick={closeDialog}>
        Cancel
      </Button>
      {/* A new plan gets a new button, so that a key that is held down does not agree to it. */}
      <Steady key={plan?.snapshots.from} busy={run.isPending}>
        <Button variant="danger" disabled={files.length === 0} onClick={() => plan && run.mutate(plan)}>
          {files.length > 0 ? `${verb} ${plural(files.length, 'file')}` : verb}
        </Button>
      </Steady>
    </>
  );
  return (
    <Dialog title={title} footer={footer} busy={run.isPending}>
      <div className="rewind-plan stack">
        {children}
        {isRefused ? (
          <Callout tone="neutral">
            This page may not change files. Use the window, or <code>stepback serve --full-access</code>.
          </Callout>
        ) : (
          <Failure error={query.error ?? run.error} />
        )}
        {query.isLoading && <Loading />}
        {plan && (
          <>
            <p className="prose">
              {plan.summary} The files in <code>{plan.folder}</code> are saved first, so this can be undone.
            </p>
            {plan.warnings.map((warning) => (
              <Callout key={warning} tone="warning">
                {warning}
              </Callout>
            ))}
            <PlanFiles plan={plan} ticks={ticks} />
          </>
        )}
      </div>
    </Dialog>
  );
}
