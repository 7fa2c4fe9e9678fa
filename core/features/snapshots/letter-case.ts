// On a disk that ignores case, `readme` leads to `README`. After such a rename git would keep both, so a snapshot
// may hold one file under two names.
import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { git, type GitOptions } from './git.ts';
import { nameFrom, namesIn, onDisk, pathPrefixes } from './names.ts';
import { inspect, isFileOrLink } from './survey.ts';

export function folded(path: string): string {
  return path.normalize().toLowerCase();
}

/** Whether one of these files, which has no second name, answers to another spelling. */
function ignoresCase(root: string, paths: string[]): boolean {
  const path = paths.find((each) => each.toLowerCase() !== each.toUpperCase());
  if (path === undefined) return false;
  const [one, other] = [inspect(root, path.toLowerCase()), inspect(root, path.toUpperCase())];
  return isFileOrLink(one) && isFileOrLink(other) && one.ino === other.ino && one.nlink === 1;
}

export function otherSpellings(indexed: string[], added: string[]): string[] {
  const spellings = new Map(added.map((path) => [folded(path), path]));
  return indexed.filter((path) => (spellings.get(folded(path)) ?? path) !== path);
}

/** The paths in the index that are only earlier spellings of the added files. */
export async function staleSpellings(root: string, added: string[], options: GitOptions): Promise<string[]> {
  return ignoresCase(root, added)
    ? otherSpellings(namesIn(await git(['ls-files', '-z'], options)), added)
    : [];
}

/** Gives a test of whether a path leads to something that is really spelt otherwise. It reads each folder once. */
export function aliasChecker(root: string): (path: string) => boolean {
  const listings = new Map<string, Set<string>>();
  function listingOf(folder: string): Set<string> {
    const names = listings.get(folder) ?? new Set(readdirSync(onDisk(root, folder), 'buffer').map(nameFrom));
    listings.set(folder, names);
    return names;
  }
  return (path) => {
    let isMisspelt = false;
    const stages = pathPrefixes(path.replace(/\/$/, ''));
    for (const stage of stages) {
      const stats = inspect(root, stage);
      if (stats === null || stats === 'unreadable' || !(stats.isDirectory() || stage === stages.at(-1)))
        return false;
      isMisspelt ||= !listingOf(posix.dirname(stage)).has(posix.basename(stage));
    }
    return isMisspelt;
  };
}
