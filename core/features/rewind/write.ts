// Writes a plan's changes into the user's folder. Each file is checked against its saved bytes at the last moment.
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  type Stats,
} from 'node:fs';
import { chmod, symlink, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { readBlobs } from '#core/features/snapshots/contents.ts';
import { onDisk } from '#core/features/snapshots/names.ts';
import { portionsOf } from '#core/features/snapshots/portions.ts';
import { inspect } from '#core/features/snapshots/survey.ts';
import { causeOf } from '#core/io/file-errors.ts';
import { realPath } from '#core/io/real-path.ts';
import { retryWhileLocked } from '#core/io/whole-file.ts';
import type { Change, Plan } from './plan.ts';
import { foldersFor, isFolderPath, parentsOf, withoutSlash, type Tree } from './tree.ts';

const PORTION_FILES = 500;

interface WriteContext {
  root: string;
  temporary: string;
  /** For an undo, the folders as they were. */
  folderModes: Map<string, number>;
}

function look(root: string, path: string): Stats | undefined {
  return lstatSync(onDisk(root, withoutSlash(path)), { throwIfNoEntry: false });
}

/** Nothing is written or deleted through a link. */
function requireFolders(root: string, folders: string[], make?: WriteContext['folderModes']): void {
  if (realPath(root) !== root) throw new Error('The folder has been moved.');
  for (const folder of folders) {
    if (make && !look(root, folder)) {
      mkdirSync(onDisk(root, folder));
      const mode = make.get(folder);
      if (mode !== undefined) chmodSync(onDisk(root, folder), mode);
    }
    if (!look(root, folder)?.isDirectory()) throw new Error(`${withoutSlash(folder)} is not a folder.`);
  }
}

function stampOf(stats: Stats | undefined): string {
  return [stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join();
}

/** `saved` has been read back from the snapshot, so this also proves that the undo has it. */
function requireAsSaved(root: string, { path, before }: Change, saved: Buffer | undefined): void {
  requireFolders(root, parentsOf(path));
  const [file, stats] = [onDisk(root, path), look(root, path)];
  function isAsSaved(): boolean {
    if (!before || !stats || !saved) return !before && !stats;
    if (before.isLink) return stats.isSymbolicLink() && readlinkSync(file, 'buffer').equals(saved);
    const isAlike =
      stats.isFile() && stats.size === saved.length && (stats.mode & 0o777) === before.permissions;
    return isAlike && readFileSync(file).equals(saved);
  }
  if (!isAsSaved() || stampOf(look(root, path)) !== stampOf(stats))
    throw new Error('It changed just before it was to be written.');
}

function temporaryFor(root: string, path: string, temporary: string): Buffer {
  return onDisk(root, posix.join(posix.dirname(path), temporary));
}

/** A new file takes the old one's name, so it is whole at every moment, and a hard link to the old one is not written to. */
async function writeOne(
  context: WriteContext,
  change: Change,
  saved?: Buffer,
  bytes?: Buffer,
): Promise<void> {
  const { root, folderModes } = context;
  const { path, after } = change;
  const file = onDisk(root, withoutSlash(path));
  if (isFolderPath(path)) {
    requireFolders(root, foldersFor(path), after ? folderModes : undefined);
    return after ? undefined : rmdirSync(file);
  }
  const lastly = (action: () => void): Promise<void> =>
    retryWhileLocked(async () => {
      requireAsSaved(root, change, saved);
      action();
    });
  if (!after) return lastly(() => unlinkSync(file));
  if (!bytes) throw new Error('Its copy could not be read.');

  requireFolders(root, parentsOf(path), folderModes);
  const temporary = temporaryFor(root, path, context.temporary);
  try {
    if (after.isLink) await symlink(bytes, temporary);
    else {
      await writeFile(temporary, bytes, { flag: 'wx', mode: after.permissions, flush: true });
      // The umask may have narrowed it. Some file systems have no modes.
      await chmod(temporary, after.permissions).catch(() => {});
    }
    await lastly(() => renameSync(temporary, file));
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** For what is only tidying, and may well be refused. */
export function ignoreFailure(action: () => void): void {
  try {
    action();
  } catch {
    // It stays.
  }
}

/** The system refuses to remove a folder that holds anything. */
function removeEmptied({ root, folderModes }: WriteContext, path: string, target: Tree): void {
  for (const folder of parentsOf(path).reverse())
    if (!target.folders.has(folder) && !folderModes.has(folder))
      ignoreFailure(() => {
        requireFolders(root, parentsOf(folder));
        rmdirSync(onDisk(root, withoutSlash(folder)));
      });
}

/** Removes the file that a killed process was preparing. */
export function removeLeftovers(root: string, paths: string[], temporary: string): void {
  for (const path of new Map(paths.map((each) => [posix.dirname(each), each])).values())
    ignoreFailure(() => {
      requireFolders(root, parentsOf(path));
      unlinkSync(temporaryFor(root, path, temporary));
    });
}

export function folderModesAround(root: string, changes: Change[]): [string, number][] {
  const folders = changes.flatMap(({ path }) => foldersFor(path));
  return [...new Set(folders)].flatMap((folder) => {
    const stats = inspect(root, withoutSlash(folder));
    return stats !== 'unreadable' && stats?.isDirectory()
      ? [[folder, stats.mode & 0o7777] as [string, number]]
      : [];
  });
}

async function bytesIn(
  { snapshot, files }: Tree,
  changes: Change[],
): Promise<Map<string, Buffer | undefined>> {
  const wanted = changes.flatMap(({ path }) => files.get(path) ?? []);
  const contents = await readBlobs(
    snapshot,
    wanted.map(({ blob }) => blob),
  );
  return new Map(wanted.map(({ path }, index) => [path, contents[index]]));
}

/** Goes on after a file that cannot be written, and gives the cause for each of those. */
export async function writeChanges(
  plan: Plan,
  changes: Change[],
  context: WriteContext,
): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  // Deletions make room for a file in a folder's place, and the reverse.
  const ordered = changes.toSorted(
    (left, right) => Number(Boolean(left.after)) - Number(Boolean(right.after)),
  );
  const sizeOf = ({ path }: Change): number =>
    (plan.present.files.get(path)?.size ?? 0) + (plan.target.files.get(path)?.size ?? 0);
  for (const portion of portionsOf(ordered, sizeOf, PORTION_FILES)) {
    const reading = Promise.all([bytesIn(plan.present, portion), bytesIn(plan.target, portion)]);
    for (const change of portion) {
      try {
        const [saved, wanted] = await reading;
        await writeOne(context, change, saved.get(change.path), wanted.get(change.path));
        if (!change.after) removeEmptied(context, change.path, plan.target);
      } catch (error) {
        failures.set(change.path, causeOf(error));
      }
    }
  }
  return failures;
}
