import type { ReactNode } from 'react';
import type { SnapshotsOverview } from '#shared/model/snapshot.ts';
import type { Store } from '#shared/model/store.ts';
import { useIsRefused } from '../api/access.ts';
import { useApi } from '../api/queries.ts';
import { openDialog, showView } from '../navigation/navigation.ts';
import { NeedsFullAccess } from '../snapshots/NeedsFullAccess.tsx';
import { Button } from '../ui/Button.tsx';
import { Callout } from '../ui/Callout.tsx';
import { baseName } from '../ui/paths.ts';
import { SetupRow, SetupStatus, SetupStep, type SetupState } from './SetupStep.tsx';
import { useSnapshotProjects, type SnapshotProject } from './use-snapshot-projects.ts';

function stateOf(
  overview: SnapshotsOverview,
  projects: SnapshotProject[],
  stores: Store[],
  hasHook: boolean,
): SetupState {
  if (overview.problem || projects.some(({ on, lacksHook }) => on && lacksHook)) return 'stuck';
  // The demo turns them on for its own folder.
  const chosen = overview.projects.filter(
    ({ project }) => !stores.some(({ demo, path }) => demo && path === project),
  );
  if ([...projects, ...(hasHook ? chosen : [])].some(({ on }) => on)) return 'done';
  return projects.length > 0 ? 'open' : 'needless';
}

function ProjectRow({ folder, on, lacksHook }: SnapshotProject): ReactNode {
  const isRefused = useIsRefused('snapshots.set');
  const action = on ? 'Install the hook' : 'Turn on';
  return (
    <SetupRow
      name={baseName(folder)}
      detail={
        <>
          <code>{folder}</code>
          {on && lacksHook && <div>Snapshots are on, but its agent has no hook to take them.</div>}
        </>
      }
    >
      {on && !lacksHook ? (
        <SetupStatus state="done" />
      ) : (
        <Button
          aria-label={`${action} for ${folder}…`}
          disabled={isRefused}
          onClick={() => openDialog({ type: 'snapshots', folder })}
        >
          {action}…
        </Button>
      )}
    </SetupRow>
  );
}

export function SnapshotsStep({ libraryPath }: { libraryPath: string }): ReactNode {
  const { data: overview, error } = useApi('snapshots.list', {});
  const projects = useSnapshotProjects(overview);
  const agents = useApi('agents.list', {}).data;
  const hasHook = agents?.some(({ hook }) => hook.snapshots) ?? false;
  const stores = useApi('stores.list', {}).data;
  const isRefused = useIsRefused('snapshots.set');
  return (
    <SetupStep
      title="Keep the files of each step"
      state={overview && projects && stores && stateOf(overview, projects, stores, hasHook)}
      error={error}
      about={
        <>
          Snapshots let you see what an agent’s commands did to a project, and go back. They write nothing in
          the project, and keep their copies in <code>{libraryPath}.snapshots</code>
        </>
      }
    >
      {overview?.problem && <Callout tone="warning">{overview.problem}</Callout>}
      {projects?.length ? (
        <>
          {isRefused && <NeedsFullAccess />}
          <ul className="card divided plain-list" aria-label="Projects">
            {projects.map((project) => (
              <ProjectRow key={project.folder} {...project} />
            ))}
          </ul>
          <p className="muted small">
            These are your latest projects. Choose another, or every git project, in{' '}
            <button className="link" onClick={() => showView('settings')}>
              Settings
            </button>
            .
          </p>
        </>
      ) : (
        !overview?.problem && (
          <p>
            A project appears here if its folder exists and you have added runs in it of{' '}
            {agents?.map(({ label }) => label).join(' or ')}.
          </p>
        )
      )}
    </SetupStep>
  );
}
