import type { Item } from '#shared/model/item.ts';
import type { CheckpointBody } from '../contract/updates.ts';
import type { CheckpointRow, PartRow, RevisionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';

export function readParts({ history }: Library, session: number, checkpoint: number): PartRow[] {
  return history.all(
    'SELECT * FROM parts WHERE session = ? AND checkpoint = ? ORDER BY sortOrder, name',
    session,
    checkpoint,
  );
}

export function readPartItems({ content }: Library, part: PartRow): Item[] {
  return part.items === null ? [] : content.getJson<Item[]>(part.items);
}

export function readItems(
  library: Library,
  { session, key }: Pick<CheckpointRow, 'session' | 'key'>,
): Item[] {
  return readParts(library, session, key).flatMap((part) => readPartItems(library, part));
}

export function readBody({ content }: Library, checkpoint: Pick<CheckpointRow, 'body'>): CheckpointBody {
  return checkpoint.body === null ? {} : content.getJson<CheckpointBody>(checkpoint.body);
}

export function readRevisions({ history }: Library, { session, key }: CheckpointRow): RevisionRow[] {
  return history.all(
    'SELECT * FROM revisions WHERE session = ? AND checkpoint = ? ORDER BY replacedAt, name, native',
    session,
    key,
  );
}
