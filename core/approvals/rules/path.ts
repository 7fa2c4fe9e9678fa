import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import type { Json } from '#shared/json.ts';
import { climbsOut, type Match } from './wildcard.ts';

export interface Place {
  /** What a relative path in a call starts from. */
  cwd: string | null;
  /** What a relative pattern starts from. */
  project: string | null;
}

/** With links followed, as far as the path exists. Throws for a link that leads nowhere. */
function realOf(path: string): string {
  const exists = path === dirname(path) || lstatSync(path, { throwIfNoEntry: false });
  return exists ? realpathSync(path) : join(realOf(dirname(path)), basename(path));
}

function fitsBelow(base: string, glob: string, path: string): boolean {
  const below = relative(base, path);
  if (glob === '' || below === '') return glob === below;
  return (
    !climbsOut(below) &&
    !isAbsolute(below) &&
    picomatch.isMatch(below.replaceAll(sep, '/'), glob, { dot: true })
  );
}

export function matchPath(pattern: string, value: Json, effect: 'allow' | 'deny', place: Place): Match {
  // Looking at a network path would make a request on the run's behalf.
  if (typeof value !== 'string' || /^~|^[/\\]{2}|\p{C}/u.test(value)) return 'unknown';
  const { base, glob } = picomatch.scan(pattern, { nonegate: true, unescape: true });
  const [root, cwd] = [isAbsolute(base) ? base : place.project, isAbsolute(value) ? value : place.cwd];
  if (root === null || cwd === null) return 'unknown';
  const [folder, path] = [resolve(root, base), resolve(cwd, value)];
  try {
    const fits = [fitsBelow(folder, glob, path), fitsBelow(realOf(folder), glob, realOf(path))];
    if (effect === 'deny' && fits.includes(true)) return 'yes';
    // `a/../b` is not `b` when `a` is a link.
    if (climbsOut(value)) return 'unknown';
    return fits.includes(false) ? 'no' : 'yes';
  } catch {
    return 'unknown';
  }
}
