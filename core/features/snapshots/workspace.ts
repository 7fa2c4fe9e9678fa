import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isFolder } from '#core/io/file-stamp.ts';
import { depthBelow } from '#core/io/paths.ts';
import { realPath } from '#core/io/real-path.ts';
import { setting, type Catalog } from '#core/library/snapshots/catalog.ts';
import { choiceFor, recordedProject, type Workspace } from '#core/library/snapshots/workspaces.ts';
import { projectOf } from '#core/library/write/project.ts';
import { StepbackError } from '#shared/errors.ts';

/** The root, the home folder, and what lies between them. */
function isTooWide(folder: string): boolean {
  return folder === dirname(folder) || depthBelow(folder, realPath(homedir())) >= 0;
}

export function isCheckout(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

export function requireProjectFolder(root: string): void {
  if (!existsSync(root) || !isFolder(root))
    throw new StepbackError('not-found', `${root}: There is no folder here.`);
  if (isTooWide(root))
    throw new StepbackError(
      'invalid',
      `${root}: Stepback takes no snapshots of a home or root folder. Choose a project’s folder.`,
    );
}

export function workspaceAt(catalog: Catalog, root: string): Workspace {
  const project = recordedProject(catalog, root) ?? (isCheckout(root) ? projectOf(root).project : root);
  return { root, project };
}

/** The nearest checkout or chosen folder around a real path, else the folder itself. */
export function workspaceAround(catalog: Catalog, folder: string): Workspace {
  for (let root = folder; !isTooWide(root); root = dirname(root)) {
    const workspace = workspaceAt(catalog, root);
    const isKnown = workspace.project !== root || choiceFor(catalog, root) !== undefined;
    if (isKnown || isCheckout(root)) return workspace;
  }
  return { root: folder, project: folder };
}

export function isOn(catalog: Catalog, project: string): boolean {
  const choice = choiceFor(catalog, project);
  if (choice !== undefined) return choice;
  // A bare repository is the project of its worktrees.
  const isGit = isCheckout(project) || existsSync(join(project, 'HEAD'));
  return setting(catalog, 'everyProject') === 1 && isGit && !isTooWide(project);
}
