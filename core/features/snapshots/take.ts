import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, linkSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '#core/io/real-path.ts';
import { libraryPaths } from '#core/library/location.ts';
import { capOf, countGrowth } from '#core/library/snapshots/cap.ts';
import { openCatalog, type Catalog, type LibraryPlace } from '#core/library/snapshots/catalog.ts';
import {
  addHold,
  beginRow,
  completeRow,
  noteProblem,
  type Occasion,
} from '#core/library/snapshots/records.ts';
import { putWorkspace, stateOf, type Workspace } from '#core/library/snapshots/workspaces.ts';
import { codeOf, messageOf, StepbackError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import { addForcedFiles, capture, type CaptureContext, type CaptureMemory, type Details } from './capture.ts';
import { createRepository, gitDirOf, isLocked, shortHash, whileLocked } from './repository.ts';
import type { Snapshot } from './snapshot.ts';
import { readUserRepository } from './user-repository.ts';
import { requireProjectFolder, workspaceAt } from './workspace.ts';

export interface TakeOptions {
  /** Files to store even if they are ignored or large. */
  force?: string[];
  /** Holds it from the start, as `holdSnapshot` does, and waits until it is on the disk. */
  holder?: string;
  /** Its files are stored already, so the cap does not refuse them. */
  isCopy?: boolean;
  occasion?: Occasion;
  signal?: AbortSignal;
  onProgress?: CaptureContext['onProgress'];
  /** For a caller that cannot wait for a long first snapshot, its own or another's. */
  maxFirstFiles?: number;
}

export class NotPrepared extends Error {
  override message = 'The first snapshot of this folder was still being taken.';
}

interface WorkspaceState extends CaptureMemory {
  /** The name of its index file. */
  index: string;
}

/** The library's own files and SQLite's beside them, which would otherwise be snapshotted into themselves. */
function libraryMatcher(library: LibraryPlace, root: string): CaptureContext['isLibrary'] {
  const own = new Set(libraryPaths(realPath(library.path)));
  return (path) => own.has(join(root, path).replace(/-(wal|shm)$/, ''));
}

/** Git replaces an index and never changes it, so a link is a free copy. */
function branchIndex(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** Each attempt works on an index of its own, so one that is killed or late leaves the last one as it was. */
async function takeLocked(
  library: LibraryPlace,
  catalog: Catalog,
  { root, project }: Workspace,
  id: number,
  { holder, isCopy, signal, onProgress, maxFirstFiles = Infinity, force: forcedPaths = [] }: TakeOptions,
): Promise<Snapshot> {
  const gitDir = gitDirOf(library, project);
  createRepository(gitDir);
  const [indexes, prefix, at] = [join(gitDir, 'indexes'), shortHash(root), Date.now()];
  const excludeFile = join(gitDir, 'info', `${prefix}.exclude`);
  const state = stateOf<WorkspaceState>(catalog, root);
  const last = state && existsSync(join(indexes, state.index)) ? state : null;
  function admit(files: number, bytes: number): void {
    const cap = capOf(catalog);
    if (bytes > cap && !holder && !isCopy)
      throw new StepbackError(
        'conflict',
        `${root}: Its new files take ${formatBytes(bytes)}, and snapshots are capped at ${formatBytes(cap)}. Ignore some in .gitignore, or raise the cap.`,
      );
    if (!last && files > maxFirstFiles) throw new NotPrepared();
  }
  const settings = [
    `core.excludesFile=${excludeFile}`,
    ...(holder ? ['core.fsync=loose-object', 'core.fsyncMethod=batch'] : []),
  ];
  function attempt(from: string | null): CaptureContext & { index: string } {
    const index = `${prefix}-${randomUUID()}`;
    const options = { gitDir, workTree: root, indexFile: join(indexes, index), settings, signal };
    if (from) branchIndex(join(indexes, from), options.indexFile);
    return {
      root,
      index,
      options,
      excludeFile,
      readUser: () => readUserRepository(root, signal),
      admit,
      onProgress,
      isLibrary: libraryMatcher(library, root),
    };
  }

  let context = attempt(last?.index ?? null);
  const {
    memory,
    bytes,
    head,
    details: found,
  } = await capture(context, last).catch((error: unknown) => {
    // Starting afresh gets past a damaged index, a folder that has become unreadable, and a file that was moving.
    if (!last || codeOf(error) !== 'failed') throw error;
    return capture((context = attempt(null)), null);
  });
  const { index } = context;
  const { tree, details }: { tree: string; details: Details } =
    forcedPaths.length > 0
      ? await addForcedFiles(attempt(index), found, forcedPaths)
      : { tree: memory.tree, details: found };

  signal?.throwIfAborted();
  const json = JSON.stringify(details);
  catalog
    .transaction(() => {
      if (!completeRow(catalog, { id, at, tree, head, details: shortHash(json) }, json))
        throw new StepbackError('conflict', `${root}: The snapshot was removed while it was being taken.`);
      putWorkspace(catalog, { root, project }, { ...memory, index });
      if (tree !== last?.tree) countGrowth(catalog, bytes);
      if (holder) addHold(catalog, holder, id);
    })
    .immediate();
  for (const name of readdirSync(indexes))
    if (name.startsWith(prefix) && name !== index) rmSync(join(indexes, name), { force: true });
  return { id, root, project, at, gitDir, tree, head, ...details };
}

/** Its row comes first, so that a snapshot that fails, is late or is killed is known to be missing. */
export async function takeInto(
  library: LibraryPlace,
  catalog: Catalog,
  workspace: Workspace,
  options: TakeOptions,
): Promise<Snapshot> {
  const { root, project } = workspace;
  const { occasion, signal } = options;
  requireProjectFolder(root);
  const id = beginRow(catalog, workspace, occasion);
  try {
    const gitDir = gitDirOf(library, project);
    if (options.maxFirstFiles && !stateOf(catalog, root) && isLocked(gitDir)) throw new NotPrepared();
    const take = (): Promise<Snapshot> => takeLocked(library, catalog, workspace, id, options);
    return await whileLocked(gitDir, take, signal);
  } catch (error) {
    const cause: unknown = signal?.aborted ? signal.reason : error;
    noteProblem(catalog, id, messageOf(cause));
    throw cause;
  }
}

/** Snapshots exactly this folder now, whether or not snapshots are on for it. */
export async function takeSnapshot(
  library: LibraryPlace,
  folder: string,
  options: TakeOptions = {},
): Promise<Snapshot> {
  const catalog = openCatalog(library);
  try {
    return await takeInto(library, catalog, workspaceAt(catalog, realPath(folder)), options);
  } finally {
    catalog.close();
  }
}
