import { dirname } from 'node:path';
import type { WatchTarget } from '../source.ts';

export function watchFile(path: string): WatchTarget {
  return { path: dirname(path), depth: 0, accepts: (file) => file === path };
}

/** Leaves out `-shm`, which our own reads touch. */
export function watchDatabase(path: string): WatchTarget {
  return { path: dirname(path), depth: 0, accepts: (file) => file === path || file === `${path}-wal` };
}
