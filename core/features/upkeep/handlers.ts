import { isAbsolute, resolve } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { removeOfSessions } from '#core/features/snapshots/removal.ts';
import { excludeFromSnapshots } from '#core/features/snapshots/switch.ts';
import { checkDestination } from '#core/features/stores/destination.ts';
import { realPath } from '#core/io/real-path.ts';
import { writeBackup } from '#core/library/backup.ts';
import { checkIntegrity } from '#core/library/integrity.ts';
import { diskUse } from '#core/library/read/disk-use.ts';
import { hasProject, requireSession } from '#core/library/read/lookup.ts';
import {
  deleteSessions,
  excludedProjects,
  excludeProject,
  includeProject,
} from '#core/library/write/keep-out.ts';
import { projectOf } from '#core/library/write/project.ts';
import { syncStores } from '#core/sync/add-stores.ts';
import type { Handlers } from '#shared/api.ts';
import type { UPKEEP_METHODS } from '#shared/api/upkeep.ts';

export function upkeepHandlers(context: EngineContext): Handlers<keyof typeof UPKEEP_METHODS> {
  const { library, sources } = context;
  const deleted = async (sessionIds: string[]): Promise<{ sessionIds: string[] }> => {
    await removeOfSessions(library, sessionIds).finally(() => context.announce(null));
    return { sessionIds };
  };
  /** A name that the library already has stands as it is. Any other folder means the project that it lies in. */
  const projectNamed = (name: string): string => {
    const isKnown = excludedProjects(library).includes(name) || hasProject(library, name);
    return isKnown || !isAbsolute(name) ? name : projectOf(realPath(name)).project;
  };

  return {
    'sessions.delete': ({ ids }) =>
      deleted(
        deleteSessions(
          library,
          sources,
          ids.map((id) => requireSession(library, id).id),
        ),
      ),

    'projects.excluded': () => excludedProjects(library),
    'projects.exclude': async ({ project: name }) => {
      const project = projectNamed(name);
      const result = await deleted(excludeProject(library, sources, project));
      await excludeFromSnapshots(library, project);
      context.announce(null);
      return { project, ...result };
    },
    'projects.include': async ({ project }) => {
      const { sessions, checkpoints, problems } = await syncStores(
        context,
        includeProject(library, projectNamed(project)),
      );
      context.announce(null);
      return { sessions, checkpoints, problems };
    },

    'library.diskUse': () => diskUse(library),
    'library.check': () => checkIntegrity(library),
    'library.backup': async ({ path: given }) => {
      const path = resolve(given);
      checkDestination(context, path);
      return { path, bytes: await writeBackup(library, path) };
    },

    'launcher.get': () => context.launcher.status(),
    'launcher.write': async () => {
      await context.launcher.write();
      return null;
    },
  };
}
