import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';
import { snapshotsOfStep } from '#core/features/snapshots/steps.ts';
import { adoptFolder } from '#core/features/snapshots/switch.ts';
import { checkDestination } from '#core/features/stores/destination.ts';
import { fileError, onFile } from '#core/io/file-errors.ts';
import { depthBelow } from '#core/io/paths.ts';
import { foldCase, realPath } from '#core/io/real-path.ts';
import type { Library } from '#core/library/library.ts';
import type { SessionStep } from '#core/library/read/lookup.ts';
import type { LibraryPlace } from '#core/library/snapshots/catalog.ts';
import { disownFolder } from '#core/library/snapshots/fork-folders.ts';
import { StepbackError } from '#shared/errors.ts';
import type { ForkFiles } from '#shared/model/fork.ts';
import { fill } from './fill.ts';
import { forkFolderOf, identityOf, type MadeFolder } from './record.ts';
import { addWorktree, commitOf, dropWorktree, fillIndex, pointAt, type Commit } from './worktree.ts';

export interface FolderPlan {
  folder: string;
  /** Where in it the agent works, which may be a subfolder. */
  cwd: string;
  snapshot: Snapshot;
  commit: Commit | null;
}

/** The files as they were after a step, or why they are not known. */
export function snapshotAfter(library: Library, step: SessionStep): Snapshot | string {
  if (step.session.imported) return 'An imported run brings no files.';
  const { after, problem } = snapshotsOfStep(library, step);
  return (
    after ?? `This step has no snapshot, so its files cannot be brought back.${problem ? ` ${problem}` : ''}`
  );
}

function suggestFolder(root: string): string {
  for (let number = 1; ; number += 1) {
    const folder = `${root.replace(/-fork-\d+$/, '')}-fork-${number}`;
    if (!lstatSync(folder, { throwIfNoEntry: false })) return folder;
  }
}

function checkFolder(folder: string, { root }: Snapshot): void {
  const stats = onFile(folder, () => lstatSync(folder, { throwIfNoEntry: false }));
  if (stats && (!stats.isDirectory() || onFile(folder, () => readdirSync(folder)).length > 0))
    throw new StepbackError(
      'conflict',
      `${folder}: This already exists. The fork needs a new or empty folder.`,
    );
  if (depthBelow(foldCase(root), foldCase(folder)) >= 0)
    throw new StepbackError(
      'invalid',
      `${folder}: This is in the original folder. Choose a place outside it.`,
    );
}

export async function planFolder(
  context: EngineContext,
  step: SessionStep,
  chosen: string | undefined,
): Promise<FolderPlan> {
  const snapshot = snapshotAfter(context.library, step);
  if (typeof snapshot === 'string') throw new StepbackError('unsupported', snapshot);
  const given = resolve(chosen ?? suggestFolder(snapshot.root));
  // Its own name is not followed, so that a link there is refused.
  const folder = join(
    onFile(given, () => realPath(dirname(given))),
    basename(given),
  );
  checkFolder(folder, snapshot);
  checkDestination(context, folder);

  // A fork's inherited steps have snapshots of its parent's folder.
  const roots = [snapshot.root, forkFolderOf(context.library, step.session.id)?.folder ?? snapshot.root];
  const recorded = realPath(step.session.cwd ?? snapshot.root);
  const root = roots.find((each) => depthBelow(each, recorded) >= 0) ?? recorded;
  return { folder, cwd: join(folder, relative(root, recorded)), snapshot, commit: await commitOf(snapshot) };
}

export function describeFolder({ folder, snapshot, commit }: FolderPlan): ForkFiles {
  return {
    workspace: folder,
    original: snapshot.root,
    commit: commit?.id ?? null,
    omitted: snapshot.omitted,
  };
}

/**
 * Makes the folder, and then calls `then`. If either fails, all that was made is taken away again. The files are
 * written under a hidden name, so that even a kill leaves no half of them under the folder's own.
 */
export async function withNewFolder<Result>(
  library: LibraryPlace,
  { folder, cwd, snapshot, commit }: FolderPlan,
  then: (made: MadeFolder) => Promise<Result>,
): Promise<Result> {
  const undo: (() => unknown)[] = [];
  try {
    const parent = dirname(folder);
    const missing: string[] = [];
    for (let each = parent; !existsSync(each); each = dirname(each)) missing.unshift(each);
    undo.push(...missing.map((each) => () => rmdir(each)));
    await mkdir(parent, { recursive: true });
    const hidden = await mkdtemp(join(parent, '.stepback-'));
    undo.push(() => rm(hidden, { recursive: true, force: true }));

    const draft = join(hidden, basename(folder));
    await mkdir(draft);
    const worktree = commit && (await addWorktree(commit, draft));
    if (worktree) {
      undo.push(() => dropWorktree(worktree));
      await fillIndex(worktree);
    }
    await fill(draft, snapshot, cwd === folder ? [] : [relative(folder, cwd).replaceAll(sep, '/')]);
    // A private project stays private.
    if (existsSync(snapshot.root)) await chmod(draft, statSync(snapshot.root).mode | 0o700);

    // Neither of these calls works on a folder that has gained files meanwhile, or on a link.
    if (existsSync(folder)) await rmdir(folder).then(() => undo.push(() => mkdir(folder)));
    await rename(draft, folder);
    undo.push(
      () => rm(folder, { recursive: true }),
      () => disownFolder(library, folder),
    );
    await rmdir(hidden);
    if (worktree) await pointAt(worktree, folder);
    await adoptFolder(library, folder, snapshot);
    return await then({ folder, identity: identityOf(folder), worktree });
  } catch (error) {
    // One that fails must neither stop the others nor hide the cause.
    for (const action of undo.reverse()) await Promise.try(action).catch(() => {});
    throw fileError(folder, error);
  }
}
