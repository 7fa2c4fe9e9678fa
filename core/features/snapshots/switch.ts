import { realPath } from '#core/io/real-path.ts';
import {
  readCatalog,
  withCatalog,
  type Catalog,
  type LibraryPlace,
} from '#core/library/snapshots/catalog.ts';
import { choose, putWorkspace, type Workspace } from '#core/library/snapshots/workspaces.ts';
import { removeOfProject } from './removal.ts';
import type { Snapshot } from './snapshot.ts';
import { takeSnapshot, type TakeOptions } from './take.ts';
import { isOn, requireProjectFolder, workspaceAround } from './workspace.ts';

/** Takes the first snapshot of the checkout around a folder, else of the folder, and then turns its project on. */
export async function turnOn(
  library: LibraryPlace,
  folder: string,
  options: Pick<TakeOptions, 'signal' | 'onProgress'> = {},
): Promise<Snapshot> {
  requireProjectFolder(realPath(folder));
  const { root, project } = withCatalog(library, (catalog) => workspaceAround(catalog, realPath(folder)));
  const first = await takeSnapshot(library, root, options);
  withCatalog(library, (catalog) => choose(catalog, project, true));
  return first;
}

/** Makes a fork's new folder a workspace of its parent's project, and takes its first snapshot. */
export function adoptFolder(
  library: LibraryPlace,
  folder: string,
  { project }: Workspace,
): Promise<Snapshot> {
  withCatalog(library, (catalog) => putWorkspace(catalog, { root: realPath(folder), project }));
  return takeSnapshot(library, folder, { isCopy: true });
}

/** Whether an agent that works in this folder gets snapshots. */
export function areSnapshotsOn(library: LibraryPlace, folder: string): boolean {
  const read = (catalog: Catalog): boolean =>
    isOn(catalog, workspaceAround(catalog, realPath(folder)).project);
  return readCatalog(library, read) ?? false;
}

/** For a project that is excluded: it stays off even when every project is on. */
export async function excludeFromSnapshots(library: LibraryPlace, project: string): Promise<void> {
  readCatalog(library, (catalog) => choose(catalog, project, false));
  await removeOfProject(library, project);
}
