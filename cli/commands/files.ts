import { Readable } from 'node:stream';
import type { Engine } from '#core/host/engine.ts';
import type { FileSteps } from '#shared/api/files.ts';
import { StepbackError } from '#shared/errors.ts';
import { countsText, fileRemarks, incompleteText, omissionText, SHARED_TEXT } from '#shared/files-text.ts';
import { formatCount, plural } from '#shared/format.ts';
import { totalsOf, type ChangedFile, type FileList } from '#shared/model/files.ts';
import { oneLine } from '#shared/visible-text.ts';
import { checkFilters, type Filters } from '../filters.ts';
import { printChunks, printNote } from '../output.ts';
import type { Invoked, Report } from '../run.ts';
import { inline, lines, paragraphs, section, table } from '../text/layout.ts';
import { timeText } from '../text/values.ts';

const COMMANDS_SHOWN = 10;

async function stepsAfter(engine: Engine, id: string, after: string): Promise<FileSteps> {
  const { sessionId, position } = await engine.call('checkpoints.get', { id: after });
  if (sessionId === (await engine.call('files.list', { id, first: 0, last: 0 })).sessionId)
    return { id, first: position + 1 };
  throw new StepbackError('invalid', `"${after}" is a step of another session.`);
}

function filesTable(changedFiles: ChangedFile[]): string {
  return table(changedFiles, [
    { heading: 'CHANGE', cell: ({ change }) => change },
    { heading: '+', cell: ({ added }) => formatCount(added), right: true },
    { heading: '−', cell: ({ removed }) => formatCount(removed), right: true },
    { heading: 'PATH', cell: ({ path }) => path },
    { heading: 'NOTE', cell: (file) => fileRemarks(file).join(', ') },
  ]);
}

function listText(list: FileList): string {
  const totals = totalsOf(list);
  if (totals.files === 0) return list.complete ? 'No file changed.' : 'No edit was recorded.';
  return paragraphs(filesTable(list.files), `${plural(totals.files, 'file')}, ${countsText(totals)}`);
}

async function commandsText(engine: Engine, steps: FileSteps): Promise<string> {
  const { rows, more } = await engine.call('files.commands', steps);
  const shown = rows
    .slice(0, COMMANDS_SHOWN)
    .map(({ step, command }) => inline(`${step.id}  $ ${oneLine(command, 100)}`));
  const hasMore = rows.length > COMMANDS_SHOWN || more;
  return section('These commands may have changed more:', lines(...shown, hasMore && '…'));
}

export async function files(
  engine: Engine,
  id: string,
  { after, patch }: { after?: string; patch?: boolean },
  command: Invoked,
): Promise<Report | null> {
  const steps = after ? await stepsAfter(engine, id, after) : { id };
  const list = await engine.call('files.list', steps);
  if (patch) {
    const { base64, leftOut } = await engine.call('files.patch', steps);
    const bytes = Buffer.from(base64, 'base64');
    if (!list.complete) printNote(incompleteText(list));
    for (const path of leftOut)
      printNote(inline(`Left out, since it is outside the workspace or its snapshots: ${path}`));
    if (command.optsWithGlobals().json) return { json: { ...list, patch: bytes.toString() }, text: () => '' };
    await printChunks(Readable.from([bytes]));
    return null;
  }
  const commands = list.complete ? '' : lines(incompleteText(list), await commandsText(engine, steps));
  const overlaps = await engine.call('files.overlaps', { sessionId: list.sessionId });
  return {
    json: { ...list, overlaps },
    text: () =>
      paragraphs(
        listText(list),
        commands,
        list.shared && SHARED_TEXT,
        section(
          'Changed by you or another program, and not counted:',
          list.userFiles.length > 0 && filesTable(list.userFiles),
        ),
        section('Not in the snapshots:', lines(...list.omitted.map(omissionText).map(inline))),
        ...overlaps.map(({ sessionId, title, paths }) =>
          section(
            `The live session ${sessionId} (${oneLine(title, 50)}) has also changed:`,
            lines(...paths.map(inline)),
          ),
        ),
      ),
  };
}

export async function changed(
  engine: Engine,
  text: string,
  options: Filters & { limit: number },
): Promise<Report> {
  const { hits, more } = await engine.call('files.search', {
    ...(await checkFilters(engine, options)),
    text,
  });
  const rows = (): string =>
    table(hits, [
      { heading: 'LAST STEP', cell: ({ checkpointId }) => checkpointId },
      { heading: 'TIME', cell: ({ at }) => (at === null ? '' : timeText(at)) },
      { heading: 'SESSION', cell: ({ title }) => oneLine(title, 40) },
      { heading: 'FILES', cell: ({ paths }) => oneLine(paths.join(', '), 100) },
    ]);
  return {
    json: hits,
    text: () => (hits.length > 0 ? rows() : 'No session is known to have changed such a file.'),
    notes: more ? [`Stopped after ${plural(hits.length, 'session')}. Raise --limit to see more.`] : [],
  };
}
