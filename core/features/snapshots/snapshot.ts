import {
  readCatalog,
  withCatalog,
  type Catalog,
  type LibraryPlace,
} from '#core/library/snapshots/catalog.ts';
import {
  addHold,
  detailsJson,
  removeHolds,
  rowsWith,
  type SnapshotRow,
} from '#core/library/snapshots/records.ts';
import type { Workspace } from '#core/library/snapshots/workspaces.ts';
import type { Omission } from '#shared/model/snapshot.ts';
import type { Details } from './capture.ts';
import { pathPrefixes } from './names.ts';
import { gitDirOf } from './repository.ts';

/** A workspace's files at one time. Paths are relative to `root`, with forward slashes. */
export interface Snapshot extends Workspace, Details {
  /** Rises with time, and is never used again. */
  id: number;
  at: number;
  /** Our git directory, which holds `tree`. */
  gitDir: string;
  tree: string;
  /** The commit that the user had checked out, if any. */
  head: string | null;
}

/** Rows, each with its snapshot unless that was missed. Equal details are read once. */
export function readRows(
  library: LibraryPlace,
  key: 'id' | 'sessionId',
  value: string | number,
): { row: SnapshotRow; snapshot: Snapshot | null }[] {
  const known = new Map<string | null, Details>();
  function snapshotOf(
    catalog: Catalog,
    { id, root, project, at, tree, head, details: hash }: SnapshotRow,
  ): Snapshot | null {
    if (tree === null) return null;
    const details: Details = known.get(hash) ?? JSON.parse(detailsJson(catalog, hash));
    known.set(hash, details);
    return { id, root, project, at, gitDir: gitDirOf(library, project), tree, head, ...details };
  }
  const read = (catalog: Catalog): ReturnType<typeof readRows> =>
    rowsWith(catalog, key, value).map((row) => ({ row, snapshot: snapshotOf(catalog, row) }));
  return readCatalog(library, (catalog) => catalog.transaction(read)(catalog)) ?? [];
}

export function findSnapshot(library: LibraryPlace, id: number): Snapshot | null {
  return readRows(library, 'id', id)[0]?.snapshot ?? null;
}

/** Those taken for the session itself, oldest first. */
export function sessionSnapshots(library: LibraryPlace, sessionId: string): Snapshot[] {
  return readRows(library, 'sessionId', sessionId).flatMap(({ snapshot }) => snapshot ?? []);
}

/** Keeps a snapshot from the cap and from deletions. False if it has already gone. */
export function holdSnapshot(library: LibraryPlace, { id }: Snapshot, holder: string): boolean {
  return withCatalog(library, (catalog) => addHold(catalog, holder, id));
}

export function releaseSnapshots(library: LibraryPlace, holder: string): void {
  readCatalog(library, (catalog) => removeHolds(catalog, holder));
}

const lookUps = new WeakMap<Omission[], { omitted: Map<string, Omission>; forced: Set<string> }>();

/** Why a snapshot says nothing about a path. Null if it holds the file, or shows that there was none. */
export function omissionOf({ omitted, forced }: Snapshot, path: string): Omission | null {
  const lookUp = lookUps.get(omitted) ?? {
    omitted: new Map(omitted.map((omission) => [omission.path, omission])),
    forced: new Set(forced),
  };
  lookUps.set(omitted, lookUp);
  if (lookUp.forced.has(path)) return null;
  for (const stage of pathPrefixes(path)) {
    const omission = lookUp.omitted.get(stage);
    if (omission) return omission;
    if (/(^|\/)\.git$/i.test(stage)) return { path: stage, isFolder: true, reason: 'repository' };
  }
  return null;
}

export function isCaptured(snapshot: Snapshot, path: string): boolean {
  return omissionOf(snapshot, path) === null;
}
