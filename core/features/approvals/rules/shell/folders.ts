import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { depthBelow } from '#core/io/paths.ts';
import { foldCase, realPathToWrite } from '#core/io/real-path.ts';
import { climbsOut } from '../wildcard.ts';
import type { Link } from './chain.ts';

/** Each `cd` may fail or be skipped, which doubles the folders that the shell may be in. */
const MAX_FOLDERS = 64;
/** An option, a place in the stack of folders, a network path, or a drive's own current folder. */
const NOT_A_FOLDER = /^[-+=]|^[/\\]{2}|^[a-z]:(?![/\\])|^$/i;

function isInside(roots: string[], folder: string): boolean {
  try {
    return roots.some((root) => depthBelow(realpathSync.native(root), realPathToWrite(folder)) >= 0);
  } catch {
    return false;
  }
}

/** Whether an earlier command could have put a link where `cd` goes. */
function mayHaveMade(earlier: string[], target: string, exists: boolean): boolean {
  const namesIn = (path: string): string[] =>
    foldCase(path)
      .split(/[/\\=]/)
      .filter((name) => !/^\.?$/.test(name));
  const named = new Set(earlier.flatMap(namesIn));
  return earlier.length > 0 && (!exists || namesIn(target).some((name) => named.has(name)));
}

/** The same chain, with an obstacle on each `cd` that may end outside `roots`. */
export function keepInside(roots: string[], start: string | null, chain: Link[]): Link[] {
  let folders = start === null ? [] : [start];
  const earlier: string[] = [];
  return chain.map((link) => {
    if (!('words' in link)) return link;
    const [program = '', target = '', ...more] = link.words;
    if (foldCase(program) !== 'cd') {
      earlier.push(...link.words);
      return link;
    }
    const isSearchedFor = Boolean(process.env.CDPATH) && !/^\.?\//.test(target);
    const isPlain = more.length === 0 && !NOT_A_FOLDER.test(target) && !climbsOut(target) && !isSearchedFor;
    const ends = isPlain && folders.length <= MAX_FOLDERS ? folders.map((each) => resolve(each, target)) : [];
    const stays =
      ends.length > 0 &&
      ends.every((end) => isInside(roots, end)) &&
      !mayHaveMade(earlier, target, ends.some(existsSync));
    folders = [...new Set([...folders, ...ends])];
    return stays ? link : { text: link.text, obstacle: 'It may leave the project.' };
  });
}
