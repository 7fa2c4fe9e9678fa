import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { isNetworkPath } from '#core/io/paths.ts';
import { realPath } from '#core/io/real-path.ts';
import { keptOutAmong, sessionsActiveSince } from '#core/library/read/snapshot-steps.ts';
import { putSetting, viewCatalog, withCatalog } from '#core/library/snapshots/catalog.ts';
import { snapshottedSessions } from '#core/library/snapshots/records.ts';
import { choose, stateOf } from '#core/library/snapshots/workspaces.ts';
import { excludedProjects } from '#core/library/write/keep-out.ts';
import type { Handlers } from '#shared/api.ts';
import type { SNAPSHOT_METHODS } from '#shared/api/snapshots.ts';
import type { SnapshotsOverview } from '#shared/model/snapshot.ts';
import { folderStatus, overview, requireAllowed, requireGit } from './overview.ts';
import { removeOfProject, removeOfSessions, tidy } from './removal.ts';
import { turnOn } from './switch.ts';
import { takeSnapshot, type TakeOptions } from './take.ts';
import { isOn, workspaceAround } from './workspace.ts';

/** Turning every project on takes the first snapshots of those that agents have worked in this lately. */
const RECENT_MS = 7 * 24 * 3_600_000;

export function snapshotHandlers(context: EngineContext): Handlers<keyof typeof SNAPSHOT_METHODS> {
  const { library } = context;
  const real = (folder: string): string => realPath(resolve(folder));
  const projectAt = (folder: string): string =>
    viewCatalog(library, (catalog) => workspaceAround(catalog, real(folder)).project);

  async function withProgress(path: string, take: (options: TakeOptions) => Promise<unknown>): Promise<void> {
    const report = (done: number, total: number, finished = false): void =>
      context.emit({
        type: 'progress',
        progress: { activity: 'snapshot', storeId: path, path, done, total, checkpoints: 0, finished },
      });
    report(0, 0);
    await take({ signal: context.closing, onProgress: report }).finally(() => report(0, 0, true));
  }

  /** The workspaces that are on, in use, and without a first snapshot. */
  function unprepared(): Set<string> {
    const folders = sessionsActiveSince(library, Date.now() - RECENT_MS).flatMap(({ worktree, project }) =>
      !project || isNetworkPath(project) ? [] : (worktree ?? project),
    );
    return viewCatalog(library, (catalog) => {
      const workspaces = [...new Set(folders)]
        .filter(existsSync)
        .map((each) => workspaceAround(catalog, real(each)));
      const wanted = workspaces.filter(
        ({ root, project }) => isOn(catalog, project) && !stateOf(catalog, root),
      );
      return new Set(wanted.map(({ root }) => root));
    });
  }

  async function settled(): Promise<SnapshotsOverview> {
    await tidy(library).finally(() => context.announce(null));
    return overview(library);
  }

  return {
    'snapshots.list': () => overview(library),
    'snapshots.status': ({ folder }) => folderStatus(library, resolve(folder)),

    'snapshots.set': async ({ folder, on }) => {
      if (on) {
        await requireAllowed(library, resolve(folder));
        await withProgress(real(folder), (options) =>
          turnOn(library, resolve(folder), options).then(() => tidy(library)),
        );
      } else withCatalog(library, (catalog) => choose(catalog, projectAt(folder), false));
      context.announce(null);
      return folderStatus(library, resolve(folder));
    },

    'snapshots.setEveryProject': async ({ on }) => {
      if (on) await requireGit();
      withCatalog(library, (catalog) => {
        // A hook does not open the library, so it cannot look there.
        for (const project of excludedProjects(library)) choose(catalog, project, false);
        putSetting(catalog, 'everyProject', Number(on));
      });
      // One that fails is tried again by its next hook, whose step then gives the reason.
      for (const root of on ? unprepared() : [])
        await withProgress(root, (options) => takeSnapshot(library, root, options)).catch(() => {});
      return settled();
    },

    'snapshots.setCap': ({ bytes }) => {
      withCatalog(library, (catalog) => putSetting(catalog, 'capBytes', bytes));
      return settled();
    },

    'snapshots.delete': async ({ folder }) => {
      await removeOfProject(library, projectAt(folder));
      return settled();
    },

    'snapshots.tidy': async ({ folder }) => {
      if (folder) await takeSnapshot(library, folder, { signal: context.closing }).catch(() => {});
      // An agent may have gone on with a session that was deleted.
      await removeOfSessions(library, keptOutAmong(library, viewCatalog(library, snapshottedSessions)));
      return settled();
    },
  };
}
