// Brings a git index up to date with a workspace, and makes a tree of it.
import type { Stats } from 'node:fs';
import { basename } from 'node:path';
import { StepbackError } from '#shared/errors.ts';
import { MAX_FILE_BYTES, type Omission } from '#shared/model/snapshot.ts';
import { git, gitLine, type GitOptions } from './git.ts';
import { areCurrent, readRules, type IgnoreRules, type RulesPlace } from './ignore-rules.ts';
import { staleSpellings } from './letter-case.ts';
import { bytesOf, nameList, namesIn, pathPrefixes } from './names.ts';
import { notePermissions, usualPermissions, type Permissions } from './permissions.ts';
import { inspect, isFileOrLink, survey, type ListedPath, type SurveyRules } from './survey.ts';
import type { UserRepository } from './user-repository.ts';
import { isCheckout } from './workspace.ts';

/** Git compares times in whole seconds, and some disks keep them in twos. */
const CLOCK_GRAIN_MS = 3000;
const BULK_FILES = 500;
const BATCH_FILES = 2500;

/** What a snapshot knows beside its tree. */
export interface Details {
  omitted: Omission[];
  /** Git stores no folder that holds nothing. */
  emptyFolders: string[];
  permissions: Permissions;
  /** Paths that were looked at although `omitted` may cover them. */
  forced: string[];
  hasRepository: boolean;
}

/** What one capture leaves for the next, beside the index. */
export interface CaptureMemory {
  tree: string;
  permissions: Permissions;
  /** Files that changed so lately that git could miss a second change, each with its `ctime`. */
  recent: [path: string, changedAt: number][];
  rules: IgnoreRules;
  /** The `.gitignore` files that are not in the index, and when each last changed. */
  ignoreFiles: [path: string, changedAt: number | null][];
  /** What those rules were found to ignore. */
  ignored: Omission[];
}

export interface CaptureContext extends RulesPlace {
  readUser(): Promise<UserRepository | null>;
  /** Throws if this much must not be stored. */
  admit(files: number, bytes: number): void;
  isLibrary: SurveyRules['isLibrary'];
  onProgress?(done: number, total: number): void;
}

async function list(args: string[], options: GitOptions): Promise<string[]> {
  let warned = false;
  const output = await git([...args, '-z'], { ...options, onWarning: () => (warned = true) });
  // The index may then hold files as they no longer are.
  if (warned) throw new StepbackError('failed', 'git could not read the whole folder.');
  return namesIn(output);
}

/** A folder that holds nothing of the index is one entry, so `node_modules` is never entered. */
async function listOthers(options: GitOptions): Promise<ListedPath[]> {
  const names = await list(['ls-files', '--others', '--directory'], options);
  return names.map((name) => ({ path: name.replace(/\/$/, ''), isFolder: name.endsWith('/') }));
}

async function listChanged(options: GitOptions): Promise<Map<string, string>> {
  const fields = await list(['diff-files', '--name-status'], options);
  return new Map(fields.flatMap((path, index) => (index % 2 ? [[path, fields[index - 1] ?? '']] : [])));
}

/** Many files go straight into one pack, which is several times as fast. Before 2.37, git made a pack of each. */
async function bulkSettings(files: number, options: GitOptions): Promise<string[]> {
  if (files < BULK_FILES) return [];
  const [, major, minor] = /(\d+)\.(\d+)/.exec(await gitLine(['version'], options)) ?? [];
  return Number(major) * 100 + Number(minor) >= 237 ? ['core.bigFileThreshold=1', 'pack.compression=1'] : [];
}

/** Gives the paths that git refuses, such as `.GIT`. Its `--verbose` would tell the progress, but end a pack at each file. */
async function store(paths: string[], { options, onProgress }: CaptureContext): Promise<string[]> {
  const settings = [...(options.settings ?? []), ...(await bulkSettings(paths.length, options))];
  const refused: string[] = [];
  for (let done = 0; done < paths.length; done += BATCH_FILES) {
    onProgress?.(done, paths.length);
    const batch = paths.slice(done, done + BATCH_FILES);
    await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      ...options,
      settings,
      input: nameList(batch),
      onWarning: (text) =>
        refused.push(...batch.filter((path) => text.includes(bytesOf(`Ignoring path ${path}\n`)))),
    });
  }
  return refused;
}

async function drop(paths: string[], options: GitOptions): Promise<void> {
  if (paths.length > 0)
    await git(['update-index', '--force-remove', '-z', '--stdin'], { ...options, input: nameList(paths) });
}

function writeTree(options: GitOptions): Promise<string> {
  return gitLine(['write-tree'], options);
}

function changedAt(root: string, path: string): number | null {
  const stats = inspect(root, path);
  return isFileOrLink(stats) ? stats.ctimeMs : null;
}

function byPath(left: Omission, right: Omission): number {
  return left.path < right.path ? -1 : 1;
}

export async function capture(
  context: CaptureContext,
  last: CaptureMemory | null,
): Promise<{ memory: CaptureMemory; details: Details; bytes: number; head: string | null }> {
  const { root, options, isLibrary } = context;
  const began = Date.now();
  const [changed, firstOthers, user] = await Promise.all([
    listChanged(options),
    listOthers(options),
    context.readUser(),
  ]);

  // What is dropped from the index is found again below, if it is still there.
  const [files, dropped] = [new Map<string, Stats>(), new Set<string>()];
  for (const [path, status] of changed) {
    const stats = status === 'D' ? null : inspect(root, path);
    if (isFileOrLink(stats) && stats.size <= MAX_FILE_BYTES) files.set(path, stats);
    else dropped.add(path);
  }
  const recent = (last?.recent ?? []).filter(([path]) => !changed.has(path));
  for (const [path, at] of recent) if (changedAt(root, path) !== at) dropped.add(path);

  const isRules = (path: string): boolean => basename(path) === '.gitignore';
  const knownRules = new Map(last?.ignoreFiles);
  const moved = [
    ...files.keys(),
    ...dropped,
    ...firstOthers.flatMap(({ path }) => (knownRules.has(path) ? [] : path)),
  ];
  const areSame =
    !moved.some(isRules) && knownRules.entries().every(([path, at]) => changedAt(root, path) === at);
  const rules = last && areSame && areCurrent(last.rules, user) ? last.rules : await readRules(context, user);
  if (last && rules !== last.rules) {
    const nowIgnored = await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], options);
    for (const path of new Set(namesIn(nowIgnored)).difference(new Set(rules.tracked))) dropped.add(path);
  }
  for (const path of dropped) files.delete(path);
  await drop([...dropped], options);

  const others = dropped.size > 0 ? await listOthers(options) : firstOthers;
  const { omitted, emptyFolders, ...found } = await survey(
    root,
    others,
    { tracked: rules.tracked, ignored: rules === last?.rules ? last.ignored : [], isLibrary },
    options,
  );
  const stale = await staleSpellings(root, [...found.files.keys()], options);
  await drop(stale, options);
  for (const path of stale) {
    files.delete(path);
    dropped.add(path);
  }
  for (const [path, stats] of found.files) files.set(path, stats);
  const bytes = files.values().reduce((sum, { size }) => sum + size, 0);
  context.admit(files.size, bytes);
  for (const path of await store([...files.keys()].sort(), context)) {
    files.delete(path);
    omitted.push({ path, isFolder: false, reason: 'unsupported' });
  }

  const tree = last && files.size + dropped.size === 0 ? last.tree : await writeTree(options);
  const permissions = notePermissions(last?.permissions ?? usualPermissions(files), files, dropped);
  const stillRecent = [
    ...recent.filter(([path]) => !dropped.has(path)),
    ...Array.from(files, ([path, { ctimeMs }]): CaptureMemory['recent'][number] => [path, ctimeMs]),
  ].filter(([, at]) => at > began - CLOCK_GRAIN_MS);
  return {
    memory: {
      tree,
      permissions,
      recent: stillRecent,
      rules,
      ignoreFiles: omitted
        .filter(({ path }) => isRules(path))
        .map(({ path }) => [path, changedAt(root, path)]),
      ignored: omitted.filter(({ reason }) => reason === 'ignored'),
    },
    bytes,
    head: user?.head ?? null,
    details: {
      omitted: omitted.sort(byPath),
      emptyFolders: emptyFolders.sort(),
      permissions,
      forced: [],
      hasRepository: isCheckout(root),
    },
  };
}

/** Whether a path lies in the workspace, outside any `.git`, with nothing but real folders on the way. */
function isReachable(root: string, path: string): boolean {
  if (path.split('/').some((name) => /^(\.{0,2}|\.git)$/i.test(name))) return false;
  return pathPrefixes(path)
    .slice(0, -1)
    .map((folder) => inspect(root, folder))
    .every((stats) => stats === null || (stats !== 'unreadable' && stats.isDirectory()));
}

/** Adds files to a capture, whatever ignores them and however large they are. The index is of no use afterwards. */
export async function addForcedFiles(
  context: CaptureContext,
  details: Details,
  paths: string[],
): Promise<{ tree: string; details: Details }> {
  const [files, forced] = [new Map<string, Stats>(), new Set<string>()];
  for (const path of paths.filter((each) => isReachable(context.root, each))) {
    const stats = inspect(context.root, path);
    if (isFileOrLink(stats)) files.set(path, stats);
    if (stats === null || files.has(path)) forced.add(path);
  }
  for (const path of await store([...files.keys()], context)) forced.delete(path);
  return {
    tree: await writeTree(context.options),
    details: {
      ...details,
      omitted: details.omitted.filter(({ path }) => !forced.has(path)),
      permissions: notePermissions(details.permissions, files, new Set()),
      forced: [...forced],
    },
  };
}
