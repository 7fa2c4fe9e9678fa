// A snapshot as something to look paths up in. A path that ends in a slash is a folder's.
import {
  diffSnapshots,
  listFiles,
  type SnapshotFile,
  type StoredFile,
} from '#core/features/snapshots/contents.ts';
import { pathPrefixes } from '#core/features/snapshots/names.ts';
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';
import type { Omission } from '#shared/model/snapshot.ts';

/** What is at a path. Null for nothing. */
export type State = StoredFile | null;

const FOLDER: StoredFile = { blob: 'folder', isLink: false, permissions: 0 };

export interface Tree {
  snapshot: Snapshot;
  files: Map<string, SnapshotFile>;
  folders: Set<string>;
  emptyFolders: Set<string>;
}

export function isFolderPath(path: string): boolean {
  return path.endsWith('/');
}

export function withoutSlash(path: string): string {
  return path.replace(/\/$/, '');
}

export function pathOf({ path, isFolder }: Omission): string {
  return isFolder ? `${path}/` : path;
}

/** The folders on the way to a path, outermost first. */
export function parentsOf(path: string): string[] {
  return pathPrefixes(withoutSlash(path))
    .slice(0, -1)
    .map((folder) => `${folder}/`);
}

/** The folders that a path needs: its parents, and itself if it is one. */
export function foldersFor(path: string): string[] {
  return isFolderPath(path) ? [...parentsOf(path), path] : parentsOf(path);
}

function emptyFoldersOf({ emptyFolders }: Snapshot): Set<string> {
  return new Set(emptyFolders.map((path) => `${path}/`));
}

export async function readTree(snapshot: Snapshot): Promise<Tree> {
  const files = new Map((await listFiles(snapshot)).map((file) => [file.path, file]));
  const emptyFolders = emptyFoldersOf(snapshot);
  const leaves = [...files.keys(), ...emptyFolders, ...snapshot.omitted.map(pathOf)];
  return { snapshot, files, emptyFolders, folders: new Set([...leaves.flatMap(parentsOf), ...emptyFolders]) };
}

export function stateIn({ files, folders }: Tree, path: string): State {
  return folders.has(path) ? FOLDER : (files.get(path) ?? null);
}

export function isSame(left: State, right: State): boolean {
  return (
    left?.blob === right?.blob && left?.isLink === right?.isLink && left?.permissions === right?.permissions
  );
}

export interface Difference {
  /** Each path with what became of it. A folder is here when it became empty, or ceased to be. */
  changed: Map<string, State>;
  /** The blob of each file that is new. */
  added: Map<string, string>;
  /** Files that only one of the two snapshots looked at. */
  unknown: string[];
  /** What came or went without either snapshot holding it. */
  leftOut: Omission[];
}

function onlyIn(one: Snapshot, other: Snapshot): Omission[] {
  if (one.omitted === other.omitted) return [];
  const others = new Set(other.omitted.map(pathOf));
  return one.omitted.filter((omission) => !others.has(pathOf(omission)));
}

export async function differenceOf(before: Snapshot, after: Snapshot): Promise<Difference> {
  const { changes, unknown } = await diffSnapshots(before, after);
  const changed = new Map<string, State>(changes.map((change) => [change.path, change.after]));
  const empty = emptyFoldersOf(after);
  for (const path of empty.symmetricDifference(emptyFoldersOf(before)))
    changed.set(path, empty.has(path) ? FOLDER : null);
  const added = new Map(
    changes.flatMap(({ path, before: old, after: now }) => (now && !old ? [[path, now.blob]] : [])),
  );
  return { changed, added, unknown, leftOut: [...onlyIn(before, after), ...onlyIn(after, before)] };
}
