import { basename } from 'node:path';
import type { Engine } from '#core/host/engine.ts';
import { formatCount } from '#shared/format.ts';
import type { Session, SessionStatus } from '#shared/model/session.ts';
import { oneLine } from '#shared/visible-text.ts';
import { allPages } from '../all-pages.ts';
import { checkFilters, type Filters } from '../filters.ts';
import type { Report } from '../run.ts';
import { table } from '../text/layout.ts';
import { timeText, tokensText } from '../text/values.ts';

interface Options extends Filters {
  branch?: string;
  status?: SessionStatus;
  since?: string;
  all?: boolean;
}

function titleText({ title, relation, kept, example, demo, imported, pinned }: Session): string {
  const marks = [
    pinned && 'pinned',
    // Some formats say so in the title that a fork is given.
    !title.endsWith(`(${relation})`) && relation,
    kept && 'kept by Stepback',
    example && (demo ? 'demo' : 'example'),
    imported && 'imported',
  ]
    .filter(Boolean)
    .join(', ');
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

export async function sessions(engine: Engine, { all = false, ...filters }: Options): Promise<Report> {
  const { since, ...others } = filters;
  const query = { ...(await checkFilters(engine, others)), from: since, subagents: all };
  const rows = await allPages((paging) => engine.call('sessions.list', { ...query, ...paging }));
  const isFiltered = Object.keys(filters).length > 0;
  const none = isFiltered ? 'No session matches.' : 'No sessions. Add a store with "stepback add PATH".';
  return { json: rows, text: () => (rows.length > 0 ? sessionsTable(rows) : none) };
}
