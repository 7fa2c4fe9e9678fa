import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { isNetworkPath } from '#core/io/paths.ts';
import { foldCase, realPathToWrite } from '#core/io/real-path.ts';
import type { Json } from '#shared/json.ts';
import { keepingEscapes, literally, scanned, withNames, withPlainParentheses, type Reading } from './glob.ts';
import { checkoutsOf, projectAround, type Place } from './place.ts';
import { climbsOut, type Match } from './wildcard.ts';

export interface Start extends Place {
  /** Where in each checkout a deny's relative pattern starts. */
  subfolder?: string;
}

/** What Windows reads as another path: a stream or `C:name`, a name that ends in a dot or space, no drive. */
const WINDOWS_ALIAS = /(?<!^[a-z]):|:(?![/\\])|(?:[^./\\]\.+| \.*)(?:[/\\]|$)|^[/\\]/i;

function fitsBelow(base: string, glob: string, path: string): boolean {
  const below = relative(base, path);
  if (glob === '' || below === '') return glob === below;
  return (
    !climbsOut(below) &&
    !isAbsolute(below) &&
    picomatch.isMatch(below.replaceAll(sep, '/'), glob, { dot: true })
  );
}

/** To deny a folder, or all that is in it, is to deny both. */
function withFolderAndContents(pattern: string): string[] {
  const folder = pattern.replace(/\/(?:\*\*\/?)?$/, '');
  const namesFiles = folder === pattern && picomatch.scan(pattern.split('/').at(-1) ?? '').isGlob;
  return namesFiles ? [pattern] : [pattern, folder || '/', `${folder}/**`];
}

/** A deny holds if any of these fits. `paths` tell which of its groups may be names. */
function readingsOfDeny(pattern: string, paths: string[], fold: (text: string) => string): Reading[] {
  const mixed = withNames(pattern, (group) => paths.some((path) => fold(path).includes(fold(group))));
  const named = [...new Set([literally(pattern), mixed])].flatMap(withFolderAndContents);
  return [...withFolderAndContents(pattern).map(scanned), ...named.map(keepingEscapes)];
}

/** An allow holds only if both fit, so it never covers a path on the strength of a doubtful reading. */
function readingsOfAllow(pattern: string): Reading[] {
  return [scanned(pattern), keepingEscapes(withPlainParentheses(pattern))];
}

/** A deny holds in every checkout of the project, also one that the run only reaches into. */
function rootsOfDeny(place: Place, path: string): string[] {
  const checkouts = checkoutsOf(place);
  const { project, worktree } = projectAround(dirname(path));
  return worktree && checkouts.includes(project) ? [...checkouts, worktree] : checkouts;
}

export function matchPath(
  pattern: string,
  value: Json,
  effect: 'allow' | 'deny',
  place: Start,
  platform = process.platform,
): Match {
  if (typeof value !== 'string' || isNetworkPath(value) || /^~|\p{C}/u.test(value)) return 'unknown';
  if (platform === 'win32' && WINDOWS_ALIAS.test(value)) return 'unknown';
  const [root, cwd] = [isAbsolute(pattern) ? pattern : place.project, isAbsolute(value) ? value : place.cwd];
  if (root === null || cwd === null) return 'unknown';
  const path = resolve(cwd, value);
  const fold = (text: string): string => (effect === 'deny' ? foldCase(text, platform) : text);
  /** As it is written, and once links are followed. */
  const fitsFrom = (start: string, { base, glob }: Reading): boolean[] => {
    const folder = resolve(start, place.subfolder ?? '', base);
    return [
      fitsBelow(fold(folder), fold(glob), fold(path)),
      fitsBelow(fold(realPathToWrite(folder)), fold(glob), fold(realPathToWrite(path))),
    ];
  };
  try {
    const [starts, readings] =
      effect === 'allow'
        ? [[root], readingsOfAllow(pattern)]
        : [[root, ...rootsOfDeny(place, path)], readingsOfDeny(pattern, [path, realPathToWrite(path)], fold)];
    const fits = [...new Set(starts)].flatMap((start) => readings.flatMap((each) => fitsFrom(start, each)));
    if (effect === 'deny' && fits.includes(true)) return 'yes';
    // `a/../b` is not `b` when `a` is a link.
    if (climbsOut(value)) return 'unknown';
    return fits.includes(false) ? 'no' : 'yes';
  } catch {
    return 'unknown';
  }
}
