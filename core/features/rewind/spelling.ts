// On a disk that ignores case, `readme` leads to `README`, and a snapshot may hold one file under both names.
import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { nameFrom, onDisk, pathPrefixes } from '#core/features/snapshots/names.ts';
import { inspect } from '#core/features/snapshots/survey.ts';
import { withoutSlash } from './tree.ts';

export function folded(path: string): string {
  return path.normalize().toLowerCase();
}

/** Gives a test of whether a path leads to something that is really spelt otherwise. It reads each folder once. */
export function aliasChecker(root: string): (path: string) => boolean {
  const listings = new Map<string, Set<string>>();
  function namesIn(folder: string): Set<string> {
    const names = listings.get(folder) ?? new Set(readdirSync(onDisk(root, folder), 'buffer').map(nameFrom));
    listings.set(folder, names);
    return names;
  }
  return (path) => {
    let isMisspelt = false;
    const stages = pathPrefixes(withoutSlash(path));
    for (const stage of stages) {
      const stats = inspect(root, stage);
      if (stats === null || stats === 'unreadable' || !(stats.isDirectory() || stage === stages.at(-1)))
        return false;
      isMisspelt ||= !namesIn(posix.dirname(stage)).has(posix.basename(stage));
    }
    return isMisspelt;
  };
}
