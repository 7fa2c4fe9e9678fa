import { chmod, mkdir, symlink, writeFile } from 'node:fs/promises';
import { listFiles, readBlobs } from '#core/features/snapshots/contents.ts';
import { onDisk, pathPrefixes } from '#core/features/snapshots/names.ts';
import { portionsOf } from '#core/features/snapshots/portions.ts';
import type { Snapshot } from '#core/features/snapshots/snapshot.ts';

/**
 * Writes a snapshot's files into a new folder, with `more` empty folders. Every folder is made before any link, and
 * nothing is written over, so no write can follow a link, even on a disk that takes two names for one.
 */
export async function fill(root: string, snapshot: Snapshot, more: string[]): Promise<void> {
  const files = await listFiles(snapshot);
  const folders = [
    ...files.flatMap(({ path }) => pathPrefixes(path).slice(0, -1)),
    ...[...snapshot.emptyFolders, ...more].flatMap(pathPrefixes),
  ];
  for (const folder of new Set(folders)) await mkdir(onDisk(root, folder));
  for (const portion of portionsOf(files, ({ size }) => size)) {
    const contents = await readBlobs(
      snapshot,
      portion.map(({ blob }) => blob),
    );
    for (const [index, { path, isLink, permissions }] of portion.entries()) {
      const [place, bytes = ''] = [onDisk(root, path), contents[index]];
      if (isLink) await symlink(bytes, place);
      else {
        await writeFile(place, bytes, { flag: 'wx', mode: permissions });
        // The umask may have narrowed it.
        await chmod(place, permissions);
      }
    }
  }
}
