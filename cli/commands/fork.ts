import { readFileSync } from 'node:fs';
import type { Engine } from '#core/host/engine.ts';
import { causeOf } from '#core/io/file-errors.ts';
import { parseJsonBytes } from '#core/io/json-file.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import { pointerTo } from '#shared/json-pointer.ts';
import type { Json } from '#shared/json.ts';
import type { ForkPreview } from '#shared/model/fork.ts';
import { omissionsByReason, someOf } from '#shared/path-lists.ts';
import type { StateChange } from '#shared/state-changes.ts';
import { textDiff } from '#shared/text-diff.ts';
import { readInput } from '../input.ts';
import { escapedJson, printNote } from '../output.ts';
import type { Invoked, Report } from '../run.ts';
import { inline, labelled, lines, paragraphs } from '../text/layout.ts';
import { guidanceText } from '../text/values.ts';
import { continueAfter, isHosted, requireLaunch } from './resume.ts';

interface ForkOptions {
  to?: string;
  in?: string;
  workspace?: string;
  edit?: string;
  editable?: boolean;
  dryRun?: boolean;
  run?: boolean;
}

async function readEdit(file: string): Promise<Json> {
  try {
    return parseJsonBytes(file === '-' ? await readInput('all') : readFileSync(file));
  } catch (error) {
    throw new StepbackError('invalid', `${file === '-' ? 'Standard input' : file}: ${causeOf(error)}`);
  }
}

function changeText({ path, before, after }: StateChange): string {
  const diff =
    typeof before === 'string' && typeof after === 'string'
      ? textDiff(before, after)
      : lines(
          before !== undefined && `-${JSON.stringify(before)}`,
          after !== undefined && `+${JSON.stringify(after)}`,
        );
  return `${inline(pointerTo(path))}\n${diff}`;
}

function filesText(
  { workspace, original, commit, omitted = [] }: ForkPreview,
  changedSince: string[],
): string {
  if (!workspace)
    return lines(
      'Files in the workspace are not rolled back.',
      changedSince.length > 0 && inline(`These have changed since that step: ${someOf(changedSince)}.`),
    );
  const kind = commit ? `a detached git worktree at ${commit.slice(0, 7)}` : 'a plain folder';
  return lines(
    inline(`The files of ${original}, as they were after that step, go to ${workspace}, ${kind}.`),
    ...omissionsByReason(omitted).map(([reason, paths]) => inline(`Left out (${reason}): ${someOf(paths)}.`)),
  );
}

/** An imported run's files are not on this machine, and a fork with the files has none that changed. */
async function changedAfter(engine: Engine, checkpointId: string, options: ForkOptions): Promise<string[]> {
  if (options.workspace ?? options.in) return [];
  const { id, sessionId } = await engine.call('checkpoints.get', { id: checkpointId });
  // They are only advice, so a snapshot that cannot be read must not stop the fork.
  const list = await engine
    .call('files.between', { left: id, right: sessionId })
    .catch((error: unknown) => printNote(inline(messageOf(error))));
  return list?.files.map(({ path }) => path) ?? [];
}

function planText(plan: ForkPreview, changedSince: string[]): string {
  const { changes, toolsThatRunAgain, warnings } = plan;
  return paragraphs(
    ...changes.map(changeText),
    lines(
      filesText(plan, changedSince),
      toolsThatRunAgain.length > 0 &&
        inline(`These tools will run on resuming, without asking: ${toolsThatRunAgain.join(', ')}.`),
      ...warnings.map(inline),
    ),
  );
}

export async function fork(
  engine: Engine,
  checkpointId: string,
  options: ForkOptions,
  invoked: Invoked,
): Promise<Report> {
  if (options.editable) {
    const editable = await engine.call('forks.editable', { checkpointId });
    return { json: editable, text: () => escapedJson(editable) };
  }
  const edit = options.edit === undefined ? undefined : await readEdit(options.edit);
  const target = { checkpointId, path: options.to, folder: options.in, edit };
  const { workspace } = options;
  const plan = await engine.call('forks.plan', { ...target, workspace });
  const changedSince = await changedAfter(engine, checkpointId, options);
  if (options.dryRun) {
    const facts = labelled([
      ['Would write', plan.writes],
      ['To', plan.path],
      ['Works in', plan.cwd],
    ]);
    return { json: { ...plan, changedSince }, text: () => paragraphs(facts, planText(plan, changedSince)) };
  }
  if (options.run) {
    const { sessionId } = await engine.call('checkpoints.get', { id: checkpointId });
    if (!(await isHosted(engine, sessionId))) await requireLaunch(engine, sessionId);
    if (workspace && !plan.launch)
      throw new StepbackError(
        'unsupported',
        'The resume command would not run in the new folder. Let it run in {cwd}, or pass it {cwd}.',
      );
  }

  const { nativeId, warnings, toolsThatRunAgain, changes } = plan;
  const planned = { ...target, nativeId: nativeId ?? undefined };
  const created = await (workspace
    ? engine.call('forks.createWithFiles', { ...planned, workspace })
    : engine.call('forks.create', planned));
  const report = {
    json: { ...created, warnings, toolsThatRunAgain, changes, changedSince },
    text: () =>
      paragraphs(
        labelled([
          ['New session', created.sessionId],
          ['Native id', created.nativeId],
          ['Written to', created.path],
        ]),
        planText(plan, changedSince),
        options.run ? '' : guidanceText(created.guidance),
      ),
  };
  return options.run ? continueAfter(engine, created.sessionId, invoked, report) : report;
}

export async function restore(engine: Engine, id: string): Promise<Report> {
  const restored = await engine.call('sessions.restore', { id });
  return {
    json: restored,
    text: () =>
      paragraphs(
        lines(...restored.paths.map((path) => inline(`Wrote ${path}`))),
        guidanceText(restored.guidance),
      ),
  };
}
