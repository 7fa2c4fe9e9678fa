import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';

export function filesAt(path: string): string[] {
  const paths = statSync(path).isFile()
    ? [path]
    : readdirSync(path, { recursive: true }).map((name) => join(path, name));
  return paths.filter((file) => statSync(file).isFile());
}

/** Replaces ASCII text in a store's files. The length stays, so any format, binary or not, stays well-formed. */
export function replaceInStore(store: string, from: string, to: string): void {
  if (from.length !== to.length) throw new Error(`"${to}" is not as long as "${from}".`);
  for (const file of filesAt(store)) {
    const text = readFileSync(file, 'latin1');
    writeFileSync(
      file,
      text.replaceAll(from, () => to),
      'latin1',
    );
    if (text.startsWith('SQLite format 3')) new Database(file).exec('REINDEX').close();
  }
}
