// Sorts what git has found into the files to store and what is left out.
import { accessSync, constants, existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { codeOf } from '#shared/errors.ts';
import { MAX_FILE_BYTES, type Omission } from '#shared/model/snapshot.ts';
import { git, type GitOptions } from './git.ts';
import { nameFrom, nameList, namesIn, onDisk, pathPrefixes } from './names.ts';

type Reason = Omission['reason'];
export type ListedPath = Pick<Omission, 'path' | 'isFolder'>;

/** Null for what is not there. A link is never followed. */
export function inspect(root: string, path: string): Stats | null | 'unreadable' {
  try {
    const stats = lstatSync(onDisk(root, path));
    const needs = stats.isDirectory() ? constants.R_OK | constants.X_OK : constants.R_OK;
    if (!stats.isSymbolicLink()) accessSync(onDisk(root, path), needs);
    return stats;
  } catch (error) {
    return /^(ENOENT|ENOTDIR)$/.test(codeOf(error)) ? null : 'unreadable';
  }
}

export function isFileOrLink(stats: ReturnType<typeof inspect>): stats is Stats {
  return stats !== null && stats !== 'unreadable' && (stats.isFile() || stats.isSymbolicLink());
}

export interface Survey {
  files: Map<string, Stats>;
  omitted: Omission[];
  emptyFolders: string[];
}

export interface SurveyRules {
  /** These are stored although a pattern ignores them. */
  tracked: string[];
  /** What the same patterns are already known to ignore. */
  ignored: Omission[];
  /** Matches the library's own files, where it lies in the workspace. */
  isLibrary(path: string): boolean;
}

async function ignoredAmong(paths: string[], options: GitOptions): Promise<Set<string>> {
  // A leading colon would be read as a pathspec's magic.
  const input = nameList(paths.map((path) => `./${path}`));
  const output = await git(['check-ignore', '--no-index', '-z', '--stdin'], {
    ...options,
    input,
    accept: [1],
  });
  return new Set(namesIn(output).map((path) => path.slice('./'.length)));
}

function obstacleTo(root: string, path: string, stats: Stats): Reason | null {
  if (stats.isDirectory()) return existsSync(onDisk(root, `${path}/.git`)) ? 'repository' : null;
  if (!isFileOrLink(stats)) return 'unsupported';
  return (stats as Stats).size > MAX_FILE_BYTES ? 'large' : null;
}

/** Goes through paths that are not in the index, and the folders among them, a level at a time. */
export async function survey(
  root: string,
  entries: ListedPath[],
  { tracked, ignored, isLibrary }: SurveyRules,
  options: GitOptions,
): Promise<Survey> {
  const found: Survey = { files: new Map(), omitted: [], emptyFolders: [] };
  const wanted = new Set(tracked.flatMap(pathPrefixes));

  function visit(path: string, isIgnored: boolean): string[] {
    const stats = inspect(root, path);
    if (stats === null) return [];
    const isFolder = stats !== 'unreadable' && stats.isDirectory();
    const omit = (reason: Reason): [] => (found.omitted.push({ path, isFolder, reason }), []);
    if (isLibrary(path)) return omit('library');
    if (isIgnored && !wanted.has(path)) return omit('ignored');
    if (stats === 'unreadable') return omit('unreadable');
    const obstacle = obstacleTo(root, path, stats);
    if (obstacle) return omit(obstacle);
    if (!isFolder) return (found.files.set(path, stats), []);
    const names = readdirSync(onDisk(root, path), 'buffer');
    if (names.length === 0) found.emptyFolders.push(path);
    return names.map((name) => `${path}/${nameFrom(name)}`);
  }

  // A pattern may match only a folder, so the kind must be the same too.
  const known = new Map(ignored.map(({ path, isFolder }) => [path, isFolder]));
  const isKnown = ({ path, isFolder }: ListedPath): boolean => known.get(path) === isFolder;
  for (const { path } of entries.filter(isKnown)) visit(path, true);
  for (let level = entries.filter((entry) => !isKnown(entry)).map(({ path }) => path); level.length > 0;) {
    const matches = await ignoredAmong(level, options);
    level = level.flatMap((path) => visit(path, matches.has(path)));
  }
  return found;
}
