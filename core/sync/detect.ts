import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { problemFrom } from '#core/io/file-errors.ts';
import { isFolder } from '#core/io/file-stamp.ts';
import { leadsToAnotherName, stampLinked } from '#core/io/linked-files.ts';
import { depthBelow } from '#core/io/paths.ts';
import type { Candidate, Detection, Source } from '#core/sources/source.ts';
import type { FoundStore, Problem } from '#shared/model/store.ts';
import { looksLikeBundle } from './bundle-opening.ts';
import { examineFile, mayBeStore } from './candidates.ts';

const MAX_DEPTH = 6;
const MAX_FOLDERS = 5000;
const NEVER_HOLDS_RUNS = new Set(['node_modules', 'site-packages', '__pycache__']);

export interface Findings {
  stores: FoundStore[];
  problems: Problem[];
}

/** One search for stores under a path that the user added. */
class Search {
  readonly stores: FoundStore[] = [];
  readonly problems: Problem[] = [];
  /** Files that did not parse. Most are nothing to us, so they are named only if the search finds nothing. */
  readonly broken: Problem[] = [];
  readonly #sources: readonly Source[];
  readonly #claims: ((file: string) => boolean)[] = [];

  constructor(sources: readonly Source[]) {
    this.#sources = sources;
  }

  /** Returns whether any source had something to say about it. */
  #offer(candidate: Candidate): boolean {
    const detections = this.#sources.flatMap((source) => {
      const detection = source.detect(candidate);
      return detection ? { source: source.name, detection } : [];
    });
    const nearMisses: Extract<Detection, { nearMiss: string }>[] = [];
    for (const { source, detection } of detections) {
      if ('nearMiss' in detection) nearMisses.push(detection);
      else if (!this.stores.some((store) => store.source === source && store.path === detection.store)) {
        this.stores.push({ source, path: detection.store });
        if (detection.claims) this.#claims.push(detection.claims);
      }
    }
    const [closest] = nearMisses.sort((left, right) => right.closeness - left.closeness);
    if (closest && nearMisses.length === detections.length)
      this.problems.push({ path: candidate.path, code: 'other', message: closest.nearMiss });
    return detections.length > 0;
  }

  async file(path: string, alone: boolean): Promise<void> {
    if (this.#claims.some((claims) => claims(path))) return;
    // Lets a live run in another store be read meanwhile.
    await setImmediate();
    if (looksLikeBundle(path)) {
      this.problems.push({
        path,
        code: 'other',
        message: 'This is a Stepback bundle. Add this file by itself to import it.',
      });
      return;
    }
    try {
      const { candidate, otherwise, broken } = await examineFile(path, alone);
      if (!this.#offer(candidate) && (alone || broken))
        this.broken.push({ path, code: 'other', message: otherwise });
    } catch (error) {
      this.problems.push(problemFrom(path, error));
    }
  }

  async folder(root: string): Promise<void> {
    const queue = [{ path: root, depth: 0, hidden: false }];
    const claimed = new Set<string>();
    for (const [index, { path, depth, hidden }] of queue.entries()) {
      if (index === MAX_FOLDERS) {
        this.problems.push({
          path: root,
          code: 'other',
          message: `The search stopped after ${MAX_FOLDERS} folders. Add a smaller one.`,
        });
        return;
      }
      try {
        const known = this.stores.length;
        if (!claimed.has(path)) this.#offer({ kind: 'folder', path });
        for (const store of this.stores.slice(known)) claimed.add(store.path);
        // Hidden folders hold keys and settings, so only a source that knows one by its layout looks inside.
        const insideClaim = [...claimed].some((claim) => depthBelow(claim, path) >= 0);
        if (insideClaim || hidden) continue;
        for (const entry of await readdir(path, { withFileTypes: true })) {
          const child = {
            path: join(path, entry.name),
            depth: depth + 1,
            hidden: entry.name.startsWith('.'),
          };
          const isFile =
            entry.isFile() ||
            (entry.isSymbolicLink() && stampLinked(child.path) && !leadsToAnotherName(child.path));
          if (isFile && !child.hidden && mayBeStore(entry.name)) await this.file(child.path, false);
          else if (entry.isDirectory() && depth < MAX_DEPTH && !NEVER_HOLDS_RUNS.has(entry.name))
            queue.push(child);
        }
      } catch (error) {
        this.problems.push(problemFrom(path, error));
      }
    }
  }
}

/** The stores at or under a path. When there are none, `problems` says why. */
export async function detectStores(sources: readonly Source[], given: string): Promise<Findings> {
  const search = new Search(sources);
  try {
    const path = await realpath(given);
    await (isFolder(path) ? search.folder(path) : search.file(path, true));
  } catch (error) {
    search.problems.push(problemFrom(given, error));
  }
  const { stores, problems, broken } = search;
  if (stores.length > 0) return { stores, problems };
  const causes = [...problems, ...broken];
  return {
    stores,
    problems:
      causes.length > 0
        ? causes
        : [{ path: given, code: 'other', message: 'No agent runs were found in this folder.' }],
  };
}
