import type { LikeRecords } from '../content/content-store.ts';
import { SESSION_ITSELF, type PartRow, type RevisionRow, type SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import type { EncodedPart } from './encode.ts';

export interface PartOwner {
  session: number;
  checkpoint: number;
  /** It was only just inserted, so there is nothing to look up. */
  isNew: boolean;
  /** The key of the checkpoint with this native id, by default the parent. */
  findRelative(nativeId?: string): number | undefined;
}

/** Returns whether the owner's items changed. */
export function writeParts({ history, content }: Library, owner: PartOwner, parts: EncodedPart[]): boolean {
  let itemsChanged = false;
  const find = (checkpoint: number | undefined, name: string): PartRow | undefined =>
    checkpoint === undefined
      ? undefined
      : history.get(
          'SELECT * FROM parts WHERE session = ? AND checkpoint = ? AND name = ?',
          owner.session,
          checkpoint,
          name,
        );

  for (const part of parts) {
    const previous = owner.isNew ? undefined : find(owner.checkpoint, part.key);
    const likeRecords = (column: 'native' | 'items'): LikeRecords => ({
      replaces: previous?.[column],
      unique: part.unique,
      findBase: () => find(owner.findRelative(part.base), part.key)?.[column] ?? null,
    });

    const sortOrder = part.order ?? previous?.sortOrder ?? 0;
    const type = part.type ?? previous?.type ?? null;
    let native = previous?.native ?? null;
    let items = part.items === undefined ? (previous?.items ?? null) : null;
    content.together(() => {
      if (part.native) native = content.put(part.native, likeRecords('native'));
      if (part.items) items = content.put(part.items, likeRecords('items'));
    });

    itemsChanged ||= items !== (previous?.items ?? null);
    const sameRecords = previous?.native === native && previous.items === items;
    if (sameRecords && previous.sortOrder === sortOrder && previous.type === type) continue;

    const place = [owner.session, owner.checkpoint, part.key];
    if (part.keepReplaced && previous?.native && previous.native !== native) {
      history.run(
        'INSERT OR REPLACE INTO revisions VALUES (?, ?, ?, ?, ?, ?)',
        ...place,
        previous.type,
        previous.native,
        Date.now(),
      );
    }
    history.run(
      `INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
         sortOrder = excluded.sortOrder, type = excluded.type, native = excluded.native, items = excluded.items`,
      ...place,
      sortOrder,
      type,
      native,
      items,
    );
  }
  return itemsChanged;
}

/** Those that belong to no checkpoint. */
export function writeOwnParts(
  library: Library,
  { key }: SessionRow,
  parts: EncodedPart[],
  isNew: boolean,
): void {
  writeParts(
    library,
    { session: key, checkpoint: SESSION_ITSELF, isNew, findRelative: () => undefined },
    parts,
  );
}

export function removePart(
  { history }: Library,
  { key }: SessionRow,
  checkpoint: number,
  name: string,
): void {
  history.run('DELETE FROM parts WHERE session = ? AND checkpoint = ? AND name = ?', key, checkpoint, name);
}

/** Returns whether there were any. */
export function dropOtherParts(
  { history }: Library,
  owner: Pick<PartOwner, 'session' | 'checkpoint'>,
  parts: { key: string }[],
): boolean {
  const { changes } = history.run(
    'DELETE FROM parts WHERE session = ? AND checkpoint = ? AND name NOT IN (SELECT value FROM json_each(?))',
    owner.session,
    owner.checkpoint,
    JSON.stringify(parts.map((part) => part.key)),
  );
  return changes > 0;
}

export function replaceRevisions(
  library: Library,
  session: number,
  checkpoint: number,
  revisions: RevisionRow[],
): void {
  library.history.run('DELETE FROM revisions WHERE session = ? AND checkpoint = ?', session, checkpoint);
  addRevisions(library, session, checkpoint, revisions);
}

export function addRevisions(
  { history }: Library,
  session: number,
  checkpoint: number,
  revisions: RevisionRow[],
): void {
  for (const { name, type, native, replacedAt } of revisions) {
    const values = [session, checkpoint, name, type, native, replacedAt];
    history.run('INSERT OR IGNORE INTO revisions VALUES (?, ?, ?, ?, ?, ?)', ...values);
  }
}
