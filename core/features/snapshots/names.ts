// A file's name is bytes. In our strings, a byte that is not UTF-8 is a lone surrogate from U+DC80 up, as in Python.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';

const ESCAPE = 0xdc00;

export function nameFrom(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let name = '';
  for (let at = 0; at < bytes.length;) {
    const size = [1, 2, 3, 4].find((each) => isUtf8(bytes.subarray(at, at + each)));
    name += size ? bytes.toString('utf8', at, at + size) : String.fromCharCode(ESCAPE + bytes.readUInt8(at));
    at += size ?? 1;
  }
  return name;
}

export function bytesOf(name: string): Buffer {
  if (name.isWellFormed()) return Buffer.from(name);
  return Buffer.concat(
    Array.from(name, (char) => Buffer.from(char.isWellFormed() ? char : [char.charCodeAt(0) - ESCAPE])),
  );
}

/** What to give `node:fs` for a snapshot's path. */
export function onDisk(root: string, path: string): Buffer {
  return bytesOf(join(root, path));
}

/** Reads what git prints with `-z`. */
export function namesIn(output: Buffer): string[] {
  return nameFrom(output).split('\0').slice(0, -1);
}

/** Writes what git reads with `-z`. */
export function nameList(names: string[]): Buffer {
  return bytesOf(names.map((name) => `${name}\0`).join(''));
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function pathPrefixes(path: string): string[] {
  return path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));
}
