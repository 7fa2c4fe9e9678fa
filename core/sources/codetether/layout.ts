import { lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFolder, stampFile, type StampedFile } from '#core/io/file-stamp.ts';
import { leadsToAnotherName, stampLinked, stampWithLinks } from '#core/io/linked-files.ts';
import { realPath } from '#core/io/real-path.ts';
import { watchDatabase, watchFile, watchLinked } from '../kit/watch-targets.ts';
import type { WatchTarget } from '../source.ts';

export const DATA_FOLDER = '.codetether-agent';
export const DATABASE = 'sessions.sqlite3';
export const SIDECAR = '.checkpoint.json';

/** Where a store keeps things. */
export interface Layout {
  /** `data` is codetether's own data folder, and `loose` any other folder with its files directly in it. */
  kind: 'data' | 'loose' | 'file';
  store: string;
  sessions: string;
}

/** A link to a folder does not count. */
export function isRealFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

export function layoutOf(store: string): Layout {
  if (!isFolder(store)) return { kind: 'file', store, sessions: dirname(store) };
  const isData =
    basename(store) === DATA_FOLDER || ['sessions', 'threads'].some((name) => isFolder(join(store, name)));
  return isData
    ? { kind: 'data', store, sessions: join(store, 'sessions') }
    : { kind: 'loose', store, sessions: store };
}

export function isDocumentName(name: string): boolean {
  return /^[^.].*(?<!\.legacy)\.json$/.test(name);
}

function followed(path: string): StampedFile | null {
  return isFolder(dirname(path)) && !leadsToAnotherName(path) ? stampLinked(path) : null;
}

/** A file in one of a data folder's subfolders, or null if it is missing. */
export function dataFile({ kind, store }: Layout, folder: string, name: string): StampedFile | null {
  return kind === 'data' ? followed(join(store, folder, name)) : null;
}

/** Decisions are appended to it, so it is never reached through a link. */
export function approvalLogOf({ kind, store }: Layout): StampedFile | null {
  const path = join(store, 'approvals', 'approvals.jsonl');
  if (kind !== 'data' || !isRealFolder(dirname(path))) return null;
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? stampFile(path) : null;
}

/** A file among the store's sessions, by its name. */
export function sessionsFile(layout: Layout, name: string): StampedFile | null {
  const path = join(layout.sessions, name);
  if (layout.kind === 'file') return path === layout.store ? stampFile(path) : null;
  return followed(path);
}

/** A lone file may have any name, so its unit has none. */
export const LONE_UNIT = '.';

/** A session's files are one unit, named by what their names share. */
export function unitOf(path: string): string {
  return basename(path).replace(/(\.checkpoint\.json|\.jsonl?)$/, '');
}

/** The units that have a file, newest first. */
export function listUnits({ kind, store, sessions }: Layout): string[] {
  if (kind === 'file') return basename(store) === DATABASE ? [] : [LONE_UNIT];
  const threads = join(store, 'threads');
  const files = [
    isFolder(sessions) ? stampWithLinks(sessions, isDocumentName) : [],
    kind === 'data' && isFolder(threads)
      ? stampWithLinks(threads, (name) => /^[^.]+\.jsonl$/.test(name))
      : [],
  ].flat();
  return files.sort((left, right) => right.modifiedAt - left.modifiedAt).map(({ path }) => unitOf(path));
}

export function watchStore(store: string): WatchTarget[] {
  const { kind, sessions } = layoutOf(store);
  if (kind === 'file') return [basename(store) === DATABASE ? watchDatabase(store) : watchFile(store)];
  const database = watchDatabase(join(realPath(sessions), DATABASE));
  const documents = {
    ...database,
    accepts: (file: string) => isDocumentName(basename(file)) || database.accepts(file),
  };
  const linked = watchLinked(sessions, isDocumentName);
  if (kind === 'loose') return [documents, ...linked];
  return [
    documents,
    ...linked,
    { path: realPath(join(store, 'threads')), depth: 0, accepts: (file) => file.endsWith('.jsonl') },
    watchFile(join(store, 'approvals', 'approvals.jsonl')),
  ];
}
