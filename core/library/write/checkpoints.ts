import type { CheckpointUpdate, Part } from '#core/sources/updates.ts';
import type { Item } from '#shared/model/item.ts';
import { oneLine } from '#shared/visible-text.ts';
import type { CheckpointRow, SessionRow } from '../history-schema.ts';
import { checkpointIdOf } from '../ids.ts';
import type { Library } from '../library.ts';
import { readPartItems, readParts } from '../read/step-content.ts';
import { findCheckpoint } from '../read/lookup.ts';
import { queueForIndex } from '../search/indexing.ts';
import { SEARCHED_COLUMNS } from '../search/step-texts.ts';
import { dropOtherParts, writeParts } from './parts.ts';
import { PREVIEW_LENGTH, summarizeStep } from './step-summary.ts';
import { traitColumns, valueDigest } from './step-traits.ts';

export type CheckpointChange = 'added' | 'moved' | 'kept-in-place';

const DEFAULTS = { parent: null, sortOrder: 0, namespace: '', origin: 'rebuilt', next: '[]' } as const;
const DECIDES_PLACE: (keyof CheckpointRow)[] = ['parent', 'sortOrder', 'namespace'];

function columnsOf(update: CheckpointUpdate): Partial<CheckpointRow> {
  const { parent, step, namespace, at, durationMs, origin, node, error, forkObstacle } = update;
  const columns = {
    parent,
    step,
    namespace,
    at,
    durationMs,
    origin,
    node,
    error,
    sortOrder: update.order,
    next: update.next && JSON.stringify(update.next),
    givenKind: update.kind,
    givenPreview: update.preview && oneLine(update.preview, PREVIEW_LENGTH),
    forkObstacle: forkObstacle && forkObstacle.reason,
    forkInstead: forkObstacle && (forkObstacle.instead ?? null),
  };
  return Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== undefined));
}

function summaryColumns(
  items: Item[],
): Pick<CheckpointRow, 'kind' | 'preview' | 'tools' | 'digest' | 'traits'> {
  const summary = summarizeStep(items);
  return { ...summary, tools: JSON.stringify(summary.tools), ...traitColumns(items) };
}

/** In the order in which the library will give them back. */
function itemsOf(parts: Part[]): Item[] {
  return [...new Map(parts.map((part) => [part.key, part])).values()]
    .sort((left, right) => (left.order ?? 0) - (right.order ?? 0) || (left.key < right.key ? -1 : 1))
    .flatMap((part) => part.items ?? []);
}

/** Items that were only just written are at hand, and may be too large to read back for nothing. */
function itemsAfter(library: Library, { session, key }: CheckpointRow, written: Part[]): Item[] {
  const atHand = new Map(written.map((part) => [part.key, part.items]));
  return readParts(library, session, key).flatMap(
    (part) => atHand.get(part.name) ?? readPartItems(library, part),
  );
}

export function writeCheckpoint(
  library: Library,
  session: SessionRow,
  update: CheckpointUpdate,
): CheckpointChange {
  const { history, content } = library;
  const { nativeId, parts = [] } = update;
  const previous = findCheckpoint(library, session, nativeId);
  const relative = (id = update.parent ?? previous?.parent): CheckpointRow | undefined =>
    findCheckpoint(library, session, id ?? null);
  const owner = { session: session.key, findRelative: (id?: string) => relative(id)?.key };

  const columns = columnsOf(update);
  const isOnlyRebuilt = previous?.origin === 'stored' && update.origin === 'rebuilt';
  if (isOnlyRebuilt) delete columns.origin;
  else if (update.body) {
    const { state = null } = update.body;
    columns.stateDigest = state === null ? null : valueDigest(state);
    columns.body = content.putJson(update.body, {
      replaces: previous?.body,
      findBase: () => relative()?.body ?? null,
    });
  }

  if (!previous) {
    const identity = { id: checkpointIdOf(session.id, nativeId), session: session.key, nativeId };
    const key = history.insert('checkpoints', {
      ...identity,
      ...DEFAULTS,
      ...summaryColumns(itemsOf(parts)),
      ...columns,
    });
    const hasItems = writeParts(library, { ...owner, checkpoint: key, isNew: true }, parts);
    if (hasItems || update.error || update.preview) queueForIndex(library, key);
    return 'added';
  }

  const known = { ...owner, checkpoint: previous.key, isNew: false };
  const itemsChanged = writeParts(library, known, parts);
  const dropped = update.dropOtherParts && dropOtherParts(library, known, parts);
  if (update.dropOtherParts || parts.some((part) => part.items)) {
    Object.assign(columns, summaryColumns(itemsAfter(library, previous, parts)));
  }
  const changed = history.patch('checkpoints', previous, columns);
  if (itemsChanged || dropped || changed.some((column) => SEARCHED_COLUMNS.includes(column))) {
    queueForIndex(library, previous.key);
  }
  return changed.some((column) => DECIDES_PLACE.includes(column)) ? 'moved' : 'kept-in-place';
}
