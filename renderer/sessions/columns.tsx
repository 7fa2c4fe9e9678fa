import { createColumnHelper, rowSortingFeature, tableFeatures } from '@tanstack/react-table';
import { FolderGit2, GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '#shared/format.ts';
import { doubtNotes, markedTokens } from '#shared/usage-text.ts';
import type { Session } from '#shared/model/session.ts';
import { totalTokens } from '#shared/model/usage.ts';
import { useSourceLabel } from '../api/queries.ts';
import { NativeName } from '../content/NativeName.tsx';
import { SessionMarks } from '../content/SessionMarks.tsx';
import { baseName } from '../ui/paths.ts';
import { SESSION_LOOKS, Status } from '../ui/Status.tsx';
import { Ago } from '../ui/Time.tsx';
import { SessionCost } from './SessionCosts.tsx';

export const OWN_TOKENS =
  'Tokens without inherited steps and subagents. A response that several sessions share is counted in only one.';

function SourceName({ name }: { name: string }): ReactNode {
  return <span className="truncate muted">{useSourceLabel()(name)}</span>;
}

export function Place({ session: { project, worktree, branch } }: { session: Session }): ReactNode {
  const title = [project, worktree && `Worktree: ${worktree}`, branch && `Branch: ${branch}`]
    .filter(Boolean)
    .join('\n');
  if (!title) return null;
  return (
    <span className="place truncate" title={title}>
      {project && <span>{baseName(project)}</span>}
      {worktree && (
        <span className="muted">
          <FolderGit2 /> {baseName(worktree)}
        </span>
      )}
      {branch && (
        <span className="muted">
          <GitBranch /> {branch}
        </span>
      )}
    </span>
  );
}

export const features = tableFeatures({ rowSortingFeature });
const helper = createColumnHelper<typeof features, Session>();

/** Each column's id is the engine's sort key. */
export const columns = helper.columns([
  helper.accessor('title', {
    header: 'Session',
    sortDescFirst: false,
    cell: ({ row: { original } }) => (
      <>
        <span className="session-title truncate" title={original.title}>
          {original.title} <NativeName session={original} />
        </span>
        <SessionMarks session={original} />
      </>
    ),
  }),
  helper.accessor('source', {
    header: 'Source',
    sortDescFirst: false,
    cell: ({ getValue }) => <SourceName name={getValue()} />,
  }),
  helper.accessor('project', {
    header: 'Project',
    sortDescFirst: false,
    cell: ({ row }) => <Place session={row.original} />,
  }),
  helper.accessor('status', {
    header: 'Status',
    sortDescFirst: false,
    cell: ({ getValue }) => <Status {...SESSION_LOOKS[getValue()]} />,
  }),
  helper.accessor('pendingCount', {
    header: 'Waiting',
    cell: ({ getValue }) =>
      getValue() > 0 && <span className="count warning">{formatCount(getValue())}</span>,
  }),
  helper.accessor('checkpointCount', { header: 'Steps', cell: ({ getValue }) => formatCount(getValue()) }),
  helper.accessor('usage', {
    id: 'tokens',
    header: 'Tokens',
    cell: ({
      row: {
        original: { usage },
      },
    }) => (
      <span
        className={usage ? undefined : 'muted small'}
        title={
          usage ? [formatCount(totalTokens(usage)), OWN_TOKENS, ...doubtNotes(usage)].join('\n') : undefined
        }
      >
        {markedTokens(usage)}
      </span>
    ),
  }),
  helper.accessor('id', {
    id: 'cost',
    header: 'Cost',
    cell: ({ getValue }) => <SessionCost id={getValue()} />,
  }),
  helper.accessor('lastActivityAt', {
    header: 'Last activity',
    cell: ({ getValue }) => <Ago at={getValue()} />,
  }),
]);
