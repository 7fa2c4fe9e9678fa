import { resolve } from 'node:path';
import type { Engine } from '#core/host/engine.ts';
import { shellLine } from '#core/io/shell.ts';
import { StepbackError } from '#shared/errors.ts';
import { formatCount, plural } from '#shared/format.ts';
import {
  isAmong,
  outcomeOf,
  type PlannedFile,
  type RewindPlan,
  type RewindRequest,
  type RewindResult,
  type RewoundFile,
  type SkippedFile,
} from '#shared/model/rewind.ts';
import { confirm } from '../ask.ts';
import { printNote } from '../output.ts';
import type { Invoked, Report } from '../run.ts';
import { inline, lines, paragraphs, section, table } from '../text/layout.ts';
import { timeText } from '../text/values.ts';

interface Choices {
  only?: string[];
  overwrite?: string[];
  dryRun?: boolean;
  yes?: boolean;
}

function skippedText(skipped: SkippedFile[]): string {
  return section('Skipped:', skipped.map(({ path, reason }) => inline(`${path}: ${reason}`)).join('\n'));
}

async function diffText(engine: Engine, { snapshots }: RewindPlan, files: PlannedFile[]): Promise<string> {
  const diffs = await engine.call('rewind.diff', { ...snapshots, paths: files.map(({ path }) => path) });
  return diffs
    .flatMap(({ path, hunks }) => (hunks ? section(path, hunks.replace(/\n$/, '')) : []))
    .join('\n\n');
}

function planText(plan: RewindPlan, files: PlannedFile[], skipped: SkippedFile[]): string {
  const rows = table(files, [
    { heading: 'ACTION', cell: ({ action }) => action },
    { heading: '+', cell: ({ added }) => formatCount(added), right: true },
    { heading: '−', cell: ({ removed }) => formatCount(removed), right: true },
    { heading: 'PATH', cell: ({ path }) => path },
    { heading: 'NOTE', cell: ({ remark }) => remark ?? '' },
  ]);
  const [left, doubted] = [new Set(skipped.map(({ path }) => path)), plan.files.filter(({ doubt }) => doubt)];
  return paragraphs(
    lines(inline(plan.summary), inline(`In ${plan.folder}`)),
    files.length > 0 ? rows : 'No file would change.',
    skippedText(skipped),
    doubted.some(({ path }) => left.has(path)) &&
      'To write a skipped file all the same, add --overwrite PATH.',
  );
}

/** A mistyped path must not pass for a file with nothing to do. */
function requireKnown({ files, impossible }: RewindPlan, given: string[]): void {
  const unknown = given.find((each) => ![...files, ...impossible].some(({ path }) => isAmong(path, [each])));
  if (unknown !== undefined)
    throw new StepbackError('invalid', `The plan has no file "${unknown}". Name it as --dry-run does.`);
}

function resultText({ folder, files, skipped, undo }: RewindResult, { type }: RewindRequest): string {
  const count = (action: RewoundFile['action']): number =>
    files.filter((file) => file.action === action).length;
  const command = shellLine([
    { run: ['stepback', 'rewind', '--undo', folder, ...(type === 'undo' ? ['--id', String(undo)] : [])] },
  ]);
  return paragraphs(
    files.length === 0
      ? 'No file was changed.'
      : `Created ${count('create')}, replaced ${count('replace')} and deleted ${count('delete')}.`,
    skippedText(skipped),
    undo !== null && inline(`To undo this: ${command}`),
  );
}

async function change(engine: Engine, request: RewindRequest, invoked: Invoked<Choices>): Promise<Report> {
  const { only, overwrite = [], dryRun, yes, json } = invoked.optsWithGlobals();
  const plan = await engine.call('rewind.plan', { request });
  requireKnown(plan, [...(only ?? []), ...overwrite]);
  const isChosen = ({ path }: { path: string }): boolean => !only || isAmong(path, [...only, ...overwrite]);
  const outcome = outcomeOf(plan, (file) => isChosen(file) && (!file.doubt || isAmong(file.path, overwrite)));
  const [files, skipped] = [outcome.files, outcome.skipped.filter(isChosen)];
  const isRead = !json || !(dryRun || yes);
  const shown = isRead ? paragraphs(await diffText(engine, plan, files), planText(plan, files, skipped)) : '';
  const notes = plan.warnings.map(inline);
  if (dryRun) {
    const listed = files.map(({ path, action }) => ({ path, action }));
    return { json: { folder: plan.folder, files: listed, skipped }, text: () => shown, notes };
  }

  const preface = paragraphs(files.length > 0 && shown, ...notes);
  if (preface) printNote(`${preface}\n`);
  if (files.length > 0) await confirm(`Change ${plural(files.length, 'file')}?`, yes);
  const done = await engine.call('rewind.run', {
    request: plan.request,
    marks: files.map(({ mark }) => mark),
  });
  const result = { ...done, skipped: done.skipped.filter(isChosen) };
  return { json: result, text: () => resultText(result, request), failed: result.failures > 0 };
}

export function rewind(
  engine: Engine,
  checkpointId: string | undefined,
  { undo = '', id }: { undo?: string; id?: number },
  invoked: Invoked<Choices>,
): Promise<Report> {
  const request: RewindRequest =
    checkpointId === undefined
      ? { type: 'undo', folder: resolve(undo), id }
      : { type: 'rewind', checkpointId };
  return change(engine, request, invoked);
}

export function apply(
  engine: Engine,
  sessionId: string,
  _options: Choices,
  invoked: Invoked<Choices>,
): Promise<Report> {
  return change(engine, { type: 'apply', sessionId }, invoked);
}

export async function undos(
  engine: Engine,
  { forget, yes }: { forget?: number; yes?: boolean },
): Promise<Report> {
  if (forget) {
    await confirm(`Give up undo ${forget}, and the files that were saved for it?`, yes);
    return { json: await engine.call('rewind.forget', { id: forget }), text: () => `Forgot undo ${forget}.` };
  }
  const all = await engine.call('rewind.undos', {});
  const rows = (): string =>
    table(all, [
      { heading: 'ID', cell: ({ id }) => String(id), right: true },
      { heading: 'TIME', cell: ({ at }) => timeText(at) },
      { heading: 'CHANGE', cell: ({ type }) => type },
      { heading: 'FILES', cell: ({ fileCount }) => formatCount(fileCount), right: true },
      { heading: 'FOLDER', cell: ({ folder }) => folder },
      { heading: 'NOTE', cell: ({ undone, finished }) => (undone ? 'undone' : finished ? '' : 'cut off') },
    ]);
  return { json: all, text: () => (all.length > 0 ? rows() : 'There is nothing to undo.') };
}
