import { useQueries } from '@tanstack/react-query';
import type { SnapshotsOverview } from '#shared/model/snapshot.ts';
import { call } from '../api/client.ts';
import { useApi } from '../api/queries.ts';

const MOST_CHECKED = 8;
const MOST_OFFERED = 3;

export interface SnapshotProject {
  folder: string;
  on: boolean;
  /** No agent that has worked there has the hook that takes snapshots. */
  lacksHook: boolean;
}

/** The latest projects of agents with a hook, less those that cannot have snapshots, such as a home folder. */
export function useSnapshotProjects(overview: SnapshotsOverview | undefined): SnapshotProject[] | undefined {
  const agents = useApi('agents.list', {}).data;
  const latest = useApi('sessions.list', { limit: 100 }).data?.rows;
  const sessions = (latest ?? []).flatMap(({ source, project, example, imported }) => {
    const agent = agents?.find((each) => each.source === source);
    return agent && project && !example && !imported ? { project, hasHook: agent.hook.snapshots } : [];
  });
  const candidates = [...Map.groupBy(sessions, ({ project }) => project)].slice(0, MOST_CHECKED);
  // Each check starts git, so it is made once and not for every batch of an import.
  const checks = useQueries({
    queries: candidates.map(([folder]) => ({
      queryKey: ['snapshots.status', { folder }],
      queryFn: () => call('snapshots.status', { folder }),
      staleTime: 'static' as const,
      gcTime: 0,
    })),
  });
  if (!overview || !agents || !latest) return undefined;
  return candidates
    .flatMap(([folder, runs], index) => {
      const status = checks[index]?.data;
      if (status?.problem !== null) return [];
      const { on } = overview.projects.find(({ project }) => project === status.project) ?? status;
      return { folder, on, lacksHook: !runs.some(({ hasHook }) => hasHook) };
    })
    .slice(0, MOST_OFFERED);
}
