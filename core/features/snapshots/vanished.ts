import type { Omission } from '#shared/model/snapshot.ts';
import { listFiles } from './contents.ts';
import { pathPrefixes } from './names.ts';
import { omissionOf, type Snapshot } from './snapshot.ts';

const REPOSITORY: Omission = { path: '.git', isFolder: true, reason: 'repository' };

/** What one snapshot left out, and the next shows to be no longer there. No snapshot has a copy of it. */
export async function vanishedBetween(before: Snapshot, after: Snapshot): Promise<Omission[]> {
  if (before.root !== after.root || before.omitted === after.omitted) return [];
  const repository = before.hasRepository && !after.hasRepository ? [REPOSITORY] : [];
  const unlisted = before.omitted.filter(({ path }) => !omissionOf(after, path));
  if (unlisted.length === 0) return repository;
  // It may just have ceased to be ignored or large.
  const held = [...(await listFiles(after)), ...after.omitted].map(({ path }) => path);
  const present = new Set([...held, ...after.emptyFolders].flatMap(pathPrefixes));
  return [...repository, ...unlisted.filter(({ path }) => !present.has(path))];
}
