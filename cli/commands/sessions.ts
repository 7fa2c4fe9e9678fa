import { basename, resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Engine } from '#core/engine.ts';
import { StepbackError } from '#shared/errors.ts';
import { formatCount } from '#shared/format.ts';
import type { Session, SessionStatus } from '#shared/model/session.ts';
import { oneLine } from '#shared/visible-text.ts';
import { allPages } from '../all-pages.ts';
import type { Report } from '../run.ts';
import { table } from '../text/layout.ts';
import { timeText, tokensText } from '../text/values.ts';

interface Filters {
  source?: string;
  project?: string;
  worktree?: string;
  branch?: string;
  status?: SessionStatus;
}

/** The recorded folder that the user means, by its path, a relative path or its name. */
async function folderMeant(
  engine: Engine,
  facet: 'project' | 'worktree',
  given: string | undefined,
): Promise<string | undefined> {
  if (given === undefined) return undefined;
  const folders = (await engine.call('sessions.facets', {}))[facet].map(({ value }) => value);
  const byPath = folders.find((folder) => folder === given || folder === resolve(given));
  const byName = folders.filter((folder) => basename(folder) === given);
  if (byPath === undefined && byName.length > 1) {
    throw new StepbackError('invalid', `More than one ${facet} is named "${given}": ${byName.join(', ')}.`);
  }
  return byPath ?? byName[0] ?? given;
}

async function checkSource(engine: Engine, source: string): Promise<void> {
  const names = (await engine.call('app.info', {})).sources.map(({ name }) => name);
  if (names.includes(source)) return;
  throw new InvalidArgumentError(`There is no source "${source}". The sources are ${names.join(', ')}.`);
}

function titleText({ title, relation, kept, example }: Session): string {
  const marks = [relation, kept && 'kept by Stepback', example && 'example'].filter(Boolean).join(', ');
  return oneLine(title, 60) + (marks && ` (${marks})`);
}

export function sessionsTable(rows: Session[]): string {
  return table(rows, [
    { heading: 'ID', cell: (row) => row.id },
    { heading: 'SOURCE', cell: (row) => row.source },
    { heading: 'NATIVE ID', cell: (row) => oneLine(row.nativeId, 36) },
    { heading: 'STATUS', cell: (row) => row.status },
    { heading: 'STEPS', cell: (row) => formatCount(row.checkpointCount), right: true },
    { heading: 'TOKENS', cell: (row) => tokensText(row.usage), right: true },
    {
      heading: 'WAITING',
      cell: (row) => (row.pendingCount ? formatCount(row.pendingCount) : ''),
      right: true,
    },
    { heading: 'LAST ACTIVITY', cell: (row) => timeText(row.lastActivityAt) },
    { heading: 'PROJECT', cell: (row) => basename(row.project ?? '') },
    { heading: 'WORKTREE', cell: (row) => basename(row.worktree ?? '') },
    { heading: 'BRANCH', cell: (row) => oneLine(row.branch ?? '', 30) },
    { heading: 'TITLE', cell: titleText },
  ]);
}

export async function sessions(
  engine: Engine,
  { all = false, ...filters }: Filters & { all?: boolean },
): Promise<Report> {
  if (filters.source) await checkSource(engine, filters.source);
  const query = {
    ...filters,
    project: await folderMeant(engine, 'project', filters.project),
    worktree: await folderMeant(engine, 'worktree', filters.worktree),
    subagents: all,
  };
  const rows = await allPages((paging) => engine.call('sessions.list', { ...query, ...paging }));
  const isFiltered = Object.keys(filters).length > 0;
  const none = isFiltered ? 'No session matches.' : 'No sessions. Add a store with "stepback add PATH".';
  return { json: rows, text: () => (rows.length > 0 ? sessionsTable(rows) : none) };
}
