// Compares an intent with the folder as it is, and finds what to write.
import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { aliasChecker, folded } from '#core/features/snapshots/letter-case.ts';
import type { LibraryPlace } from '#core/library/snapshots/catalog.ts';
import { diffSnapshots } from '#core/features/snapshots/contents.ts';
import { onDisk } from '#core/features/snapshots/names.ts';
import { omissionOf } from '#core/features/snapshots/snapshot.ts';
import { inspect, isFileOrLink } from '#core/features/snapshots/survey.ts';
import { takeSnapshot } from '#core/features/snapshots/take.ts';
import { isFolder } from '#core/io/file-stamp.ts';
import { depthBelow } from '#core/io/paths.ts';
import { realPath } from '#core/io/real-path.ts';
import { libraryPaths } from '#core/library/location.ts';
import { StepbackError } from '#shared/errors.ts';
import type { PlannedFile, SkippedFile } from '#shared/model/rewind.ts';
import { OMISSION_REASONS } from '#shared/model/snapshot.ts';
import type { Intent, Verdicts } from './intent.ts';
import {
  foldersFor,
  isFolderPath,
  isSame,
  pathOf,
  readTree,
  stateIn,
  withoutSlash,
  type State,
  type Tree,
} from './tree.ts';

/** A file is held in memory to check it, so a larger one is never saved, and so never replaced. */
const MAX_SAVED_BYTES = 200_000_000;

export interface Change extends PlannedFile {
  before: State;
  after: State;
}

export interface Plan {
  present: Tree;
  target: Tree;
  files: Change[];
  impossible: SkippedFile[];
}

function requireFolder(root: string): void {
  if (!isFolder(root))
    throw new StepbackError(
      'not-found',
      `${root}: This folder has gone. Move it back, or fork a step with its files to get them in a new one.`,
    );
  if (realPath(root) !== root)
    throw new StepbackError('invalid', `${root}: This now leads to another folder, ${realPath(root)}.`);
}

async function savePresent(
  library: LibraryPlace,
  { root, paths, target, undoes }: Intent,
  holder?: string,
): Promise<Tree> {
  requireFolder(root);
  const own = libraryPaths(realPath(library.path)).filter((path) => depthBelow(root, path) > 0);
  const force = paths.filter((path) => {
    if (isFolderPath(path) || omissionOf(target, path)) return false;
    const stats = inspect(root, path);
    const isLibrary = own.some((each) => join(root, path).startsWith(each));
    return !isLibrary && !(isFileOrLink(stats) && stats.size > MAX_SAVED_BYTES);
  });
  const present = await readTree(await takeSnapshot(library, root, { force, holder }));
  // An empty folder that a rewind made may be ignored by the rules that came back with it.
  for (const path of undoes ? paths.filter(isFolderPath) : []) {
    const stats = inspect(root, withoutSlash(path));
    if (stats === 'unreadable' || !stats?.isDirectory() || readdirSync(onDisk(root, path)).length > 0)
      continue;
    present.folders.add(path);
    present.emptyFolders.add(path);
  }
  return present;
}

/** Deleting `README` must bring back the `readme` that it was renamed from, though no snapshot saw that one go. */
function addOtherSpellings(verdicts: Verdicts, target: Tree, isAlias: (path: string) => boolean): void {
  const spellings = new Map(Array.from(verdicts, ([path, doubt]) => [folded(path), doubt]));
  for (const path of target.files.keys()) {
    const doubt = spellings.get(folded(path));
    if (doubt !== undefined && !verdicts.has(path) && isAlias(path)) verdicts.set(path, doubt);
  }
}

function remarkOn(path: string, before: State, after: State, isBinary: boolean): string | null {
  if (isFolderPath(path)) return 'empty folder';
  if (before && after && before.isLink !== after.isLink)
    return after.isLink ? 'becomes a link' : 'becomes a file';
  if (before && after && before.permissions !== after.permissions)
    return `mode ${before.permissions.toString(8)} → ${after.permissions.toString(8)}`;
  return (after ?? before)?.isLink ? 'link' : isBinary ? 'binary' : null;
}

/** Gives a function that finds all that has to go before a path can be made. */
function obstacleFinder(present: Tree, isAlias: (path: string) => boolean): (path: string) => string[] {
  const leaves = [...present.files.keys(), ...present.emptyFolders, ...present.snapshot.omitted.map(pathOf)];
  const spellings = Map.groupBy(leaves, folded);
  return (path) => {
    const name = withoutSlash(path);
    const above = foldersFor(path)
      .map(withoutSlash)
      .filter((each) => present.files.has(each));
    const within = present.folders.has(`${name}/`)
      ? leaves.filter((leaf) => leaf.startsWith(`${name}/`))
      : [];
    const twins = isAlias(path) ? (spellings.get(folded(path)) ?? []).filter((each) => !isAlias(each)) : [];
    return [...above, ...within, ...twins];
  };
}

/** Snapshots the folder, and changes nothing in it. With `holder`, that snapshot is kept and is safely on the disk. */
export async function planFor(library: LibraryPlace, intent: Intent, holder?: string): Promise<Plan> {
  const [present, target] = await Promise.all([
    savePresent(library, intent, holder),
    readTree(intent.target),
  ]);
  const [verdicts, diff] = await Promise.all([
    intent.judge(present),
    diffSnapshots(present.snapshot, intent.target),
  ]);
  const counts = new Map(diff.changes.map((change) => [change.path, change]));
  const isAlias = aliasChecker(intent.root);
  addOtherSpellings(verdicts, target, isAlias);

  const impossible = new Map<string, string>();
  function isLeftOut(path: string): boolean {
    const then = omissionOf(target.snapshot, withoutSlash(path));
    const omission = then ?? omissionOf(present.snapshot, withoutSlash(path));
    if (!omission) return false;
    const isThere = inspect(intent.root, omission.path) !== null;
    const lack = isThere ? 'There is no copy of it' : 'It is missing, and there is no copy of it';
    impossible.set(
      pathOf(omission),
      `${then ? lack : 'It is not saved'}: ${OMISSION_REASONS[omission.reason]}.`,
    );
    return true;
  }
  for (const omission of intent.leftOut) isLeftOut(pathOf(omission));

  const changes: Change[] = [];
  for (const [path, doubt] of [...verdicts].sort(([left], [right]) => (left < right ? -1 : 1))) {
    const [before, after] = [isAlias(path) ? null : stateIn(present, path), stateIn(target, path)];
    const isKnown = (intent.undoes && isFolderPath(path)) || !isLeftOut(path);
    if (!isKnown || isSame(before, after)) continue;
    // A folder that holds something comes and goes with what it holds.
    if (isFolderPath(path) && !(after ? target : present).emptyFolders.has(path)) continue;
    const { added = 0, removed = 0, isBinary = false } = counts.get(path) ?? {};
    const shown = JSON.stringify([intent.request, intent.root, path, before, after, doubt]);
    changes.push({
      path,
      action: before ? (after ? 'replace' : 'delete') : 'create',
      added,
      removed,
      remark: remarkOn(path, before, after, isBinary),
      doubt,
      needs: [],
      mark: hash('sha256', shown, 'base64url').slice(0, 22),
      before,
      after,
    });
  }

  const deleted = new Set(changes.flatMap(({ path, after }) => (after ? [] : path)));
  const obstaclesTo = obstacleFinder(present, isAlias);
  for (const change of changes.filter(({ action }) => action === 'create')) {
    change.needs = obstaclesTo(change.path);
    const stays = change.needs.find((path) => !deleted.has(path));
    if (stays) impossible.set(change.path, `${stays} is in its way, and stays.`);
  }
  return {
    present,
    target,
    files: changes.filter(({ path }) => !impossible.has(path)),
    impossible: Array.from(impossible, ([path, reason]) => ({ path, reason })),
  };
}
