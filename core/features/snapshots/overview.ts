import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { realPath } from '#core/io/real-path.ts';
import type { Library } from '#core/library/library.ts';
import { capOf } from '#core/library/snapshots/cap.ts';
import { setting, viewCatalog } from '#core/library/snapshots/catalog.ts';
import { knownProjects } from '#core/library/snapshots/workspaces.ts';
import { excludedProjects } from '#core/library/write/keep-out.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import type { FolderSnapshots, SnapshotsOverview } from '#shared/model/snapshot.ts';
import { git } from './git.ts';
import { projectBytes, totalBytes } from './storage.ts';
import { isOn, requireProjectFolder, workspaceAround } from './workspace.ts';

export async function requireGit(): Promise<void> {
  await git(['version'], { gitDir: tmpdir() });
}

function problemOf(check: Promise<void>): Promise<string | null> {
  return check.then(() => null, messageOf);
}

export async function overview(library: Library): Promise<SnapshotsOverview> {
  const excluded = excludedProjects(library);
  const problem = await problemOf(requireGit());
  return viewCatalog(library, (catalog) => {
    const projects = knownProjects(catalog)
      .map((project) => ({ project, on: isOn(catalog, project), bytes: projectBytes(library, project) }))
      .filter(
        ({ project, on, bytes }) => bytes > 0 || (existsSync(project) && (on || !excluded.includes(project))),
      );
    const everyProject = setting(catalog, 'everyProject') === 1;
    return { projects, everyProject, bytes: totalBytes(library), capBytes: capOf(catalog), problem };
  });
}

/** Throws what stands in the way of turning a folder's snapshots on. */
export async function requireAllowed(library: Library, folder: string): Promise<void> {
  requireProjectFolder(realPath(folder));
  const { project } = viewCatalog(library, (catalog) => workspaceAround(catalog, realPath(folder)));
  if (excludedProjects(library).includes(project))
    throw new StepbackError('conflict', `${project}: This project is excluded. Include it first.`);
  await requireGit();
}

export async function folderStatus(library: Library, folder: string): Promise<FolderSnapshots> {
  const problem = await problemOf(requireAllowed(library, folder));
  return viewCatalog(library, (catalog) => {
    const { project } = workspaceAround(catalog, realPath(folder));
    return { project, on: isOn(catalog, project), bytes: projectBytes(library, project), problem };
  });
}
