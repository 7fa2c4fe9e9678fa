import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { problemFrom } from '#core/io/file-errors.ts';
import { isFolder, stampFile, type StampedFile } from '#core/io/file-stamp.ts';
import { realPath } from '#core/io/real-path.ts';
import { codeOf } from '#shared/errors.ts';
import type { Problem } from '#shared/model/store.ts';
import type { WatchTarget } from '../../source.ts';
import { FILE_UNIT } from '../cursors.ts';
import { watchFile } from '../watch-targets.ts';
import type { TranscriptFile, TranscriptLayout } from './format.ts';

export type FoundFile = TranscriptFile & StampedFile;

export interface Listing {
  files: Map<string, FoundFile>;
  /** Folders that could not be listed, and links that were not followed. Their files are not known to be gone. */
  problems: Problem[];
}

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst');
}

function nameIn(store: string, path: string): string {
  return relative(store, path).replaceAll(sep, '/');
}

function idOfName(layout: TranscriptLayout, name: string): string | null {
  return name.startsWith('../') ? null : layout.identify(name);
}

export function idOfPath(layout: TranscriptLayout, store: string, path: string): string | null {
  return idOfName(layout, nameIn(store, path));
}

/** Null unless the layout names it. What a link leads to must be named the same, or it could be any file. */
export function findFile(layout: TranscriptLayout, store: string, path: string): FoundFile | null {
  const name = nameIn(store, path);
  const id = idOfName(layout, name);
  if (id === null) return null;
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    const named = join(dirname(path), basename(realPath(path)));
    if (!existsSync(path) || idOfPath(layout, store, named) !== id) return null;
  }
  const file = stampFile(path);
  return file && { ...file, id, name, alone: false };
}

/** While a file is being compressed or moved it exists twice, and the new copy may be unfinished. */
function isBetterCopy(file: FoundFile, other: FoundFile): boolean {
  if (isCompressed(file.path) !== isCompressed(other.path)) return isCompressed(other.path);
  return file.size === other.size ? file.path < other.path : file.size > other.size;
}

export function listFiles(layout: TranscriptLayout, store: string): Listing {
  const files = new Map<string, FoundFile>();
  const problems: Problem[] = [];
  const lone = stampFile(store);
  if (lone) {
    const name = basename(store);
    return { files: files.set(name, { ...lone, id: name, name, alone: true }), problems };
  }

  const walked = new Set<string>();
  const links: { path: string; depth: number; isOutermost: boolean }[] = [];
  const take = (path: string): boolean => {
    const file = findFile(layout, store, path);
    const other = file && files.get(file.id);
    if (file && (!other || isBetterCopy(file, other))) files.set(file.id, file);
    return file !== null;
  };
  const orReport = (path: string, list: () => void): void => {
    try {
      list();
    } catch (error) {
      if (!/^(ENOENT|ENOTDIR)$/.test(codeOf(error))) problems.push(problemFrom(path, error));
    }
  };
  const walk = (folder: string, depth: number, real?: string, only?: RegExp): void =>
    orReport(folder, () => {
      const place = real ?? realPath(folder);
      if (walked.has(place)) return;
      walked.add(place);
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        const levels = only?.test(entry.name) === false ? 0 : depth;
        if (entry.isSymbolicLink()) links.push({ path, depth: levels, isOutermost: real === undefined });
        else if (entry.isDirectory() && levels > 0) walk(path, levels - 1, join(place, entry.name));
        else take(path);
      }
    });
  for (const { name, depth, only } of layout.folders) walk(join(store, name), depth, undefined, only);

  // Links come last, so that a folder with two names is read under its own.
  for (const { path, depth, isOutermost } of links) {
    const report = (message: string): void => void problems.push({ path, code: 'other', message });
    orReport(path, () => {
      const isNamed = idOfPath(layout, store, path) !== null;
      if (!existsSync(path)) {
        if (isOutermost && depth > 0 && !isNamed) report('This link leads nowhere.');
      } else if (isFolder(path)) {
        if (depth > 0) walk(path, depth - 1, realPath(path));
      } else if (isNamed && !take(path))
        report('This link leads to a file of another name, so it is not read.');
    });
  }
  return { files, problems };
}

export function watchTranscripts(layout: TranscriptLayout, store: string): WatchTarget[] {
  if (stampFile(store)) return [watchFile(store)];
  const accepts = (path: string): boolean => idOfPath(layout, store, path) !== null;
  const unitOf = (path: string): string => `${FILE_UNIT}${idOfPath(layout, store, path)}`;
  return layout.folders.map(({ name, ...reach }) => ({ path: join(store, name), ...reach, accepts, unitOf }));
}
