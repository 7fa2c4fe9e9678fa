import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { othersAtWork } from '#core/features/rewind/at-work.ts';
import { diffSnapshots, listFiles } from '#core/features/snapshots/contents.ts';
import { pathPrefixes } from '#core/features/snapshots/names.ts';
import { shortHash } from '#core/features/snapshots/repository.ts';
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';
import { inspect } from '#core/features/snapshots/survey.ts';
import { takeSnapshot } from '#core/features/snapshots/take.ts';
import { fileError } from '#core/io/file-errors.ts';
import type { Library } from '#core/library/library.ts';
import { findForkParent, requireSession } from '#core/library/read/lookup.ts';
import { disownFolder } from '#core/library/snapshots/fork-folders.ts';
import { StepbackError } from '#shared/errors.ts';
import type { FolderRemoval } from '#shared/model/fork.ts';
import type { Omission } from '#shared/model/snapshot.ts';
import { forkFolderOf, recordRemoval, type KeptFolder } from './record.ts';
import { dropWorktree, isWorktreeOf, stagedFiles, strandedCommits } from './worktree.ts';

function requireRemovable(library: Library, sessionId: string): KeptFolder {
  const kept = forkFolderOf(library, sessionId);
  if (!kept) throw new StepbackError('unsupported', 'Stepback made no folder for this session.');
  const { folder, exists, worktree } = kept;
  const refuse = (reason: string): never => {
    throw new StepbackError('conflict', `${folder}: ${reason}`);
  };
  if (!exists) refuse('The folder that Stepback made is no longer here.');
  if (isWorktreeOf(worktree, folder) && existsSync(join(worktree, 'locked')))
    refuse('This worktree is locked. Unlock it with "git worktree unlock".');
  if (othersAtWork(library, folder, 0, '').some(({ to }) => to === Infinity))
    refuse('An agent is working in this folder. Stop it first.');
  return kept;
}

/** The files that are not as the fork got them. Without its base, that may be any. */
async function changedFiles(base: Snapshot | null, now: Snapshot): Promise<string[]> {
  if (!base) return (await listFiles(now)).map(({ path }) => path);
  const { changes, unknown } = await diffSnapshots(base, now);
  return [...changes.flatMap(({ path, after }) => (after ? [path] : [])), ...unknown];
}

/** A snapshot passes over the `.git` of any folder whose files it holds. It lists the other repositories itself. */
async function repositoriesIn(folder: string, now: Snapshot): Promise<Omission[]> {
  const held = new Set((await listFiles(now)).flatMap(({ path }) => pathPrefixes(path).slice(0, -1)));
  return ['.git', ...Array.from(held, (each) => `${each}/.git`)].flatMap((path): Omission[] => {
    const stats = inspect(folder, path);
    const isFolder = stats === 'unreadable' || Boolean(stats?.isDirectory());
    const isWorktreePointer = path === '.git' && !isFolder;
    return stats && !isWorktreePointer ? [{ path, isFolder, reason: 'repository' }] : [];
  });
}

export async function planRemoval(library: Library, sessionId: string): Promise<FolderRemoval> {
  const { folder, base, worktree } = requireRemovable(library, sessionId);
  // The files that it began with are saved only while the parent's step can bring them back.
  const hasParent = findForkParent(library, requireSession(library, sessionId)) !== undefined;
  const now = await takeSnapshot(library, folder);
  const staged = isWorktreeOf(worktree, folder) ? await stagedFiles(worktree) : [];
  const lost = {
    changed: [...new Set([...(await changedFiles(hasParent ? base : null, now)), ...staged])].sort(),
    omitted: [...(await repositoriesIn(folder, now)), ...now.omitted],
    commits: isWorktreeOf(worktree, folder) ? await strandedCommits(worktree, base?.head ?? null) : [],
  };
  return { folder, ...lost, stamp: shortHash(JSON.stringify([now.tree, lost])) };
}

/** `stamp` is that of the plan that the user saw. */
export async function removeFolder(library: Library, sessionId: string, stamp: string): Promise<void> {
  if ((await planRemoval(library, sessionId)).stamp !== stamp)
    throw new StepbackError(
      'conflict',
      'The folder had changed, so it was not removed. Read the list again.',
    );
  const { folder, worktree } = requireRemovable(library, sessionId);
  await rm(folder, { recursive: true }).catch((error: unknown) => Promise.reject(fileError(folder, error)));
  if (isWorktreeOf(worktree, folder)) await dropWorktree(worktree);
  disownFolder(library, folder);
  recordRemoval(library, sessionId);
}
