import type { Counterpart, ToolMark } from '#shared/model/checkpoint.ts';
import type { Item } from '#shared/model/item.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { lineFrom, type SessionStep } from './lookup.ts';
import { readItems } from './step-content.ts';

/** How many steps away the other half of a call is looked for. */
const REACH = 200;

function* descendantsOf({ history }: Library, checkpoint: CheckpointRow): Generator<CheckpointRow> {
  const family = new Set<string | null>([checkpoint.nativeId]);
  const later = history.all<CheckpointRow>(
    'SELECT * FROM checkpoints WHERE session = ? AND position > ? ORDER BY position LIMIT ?',
    checkpoint.session,
    checkpoint.position,
    REACH,
  );
  for (const row of later) {
    if (!family.has(row.parent)) continue;
    family.add(row.nativeId);
    yield row;
  }
}

function collect(
  library: Library,
  rows: Iterable<CheckpointRow>,
  wanted: ToolMark[],
  kind: Counterpart['item']['kind'],
): Counterpart[] {
  const found: Counterpart[] = [];
  const callIds = new Set(wanted.map((mark) => mark.callId));
  if (callIds.size === 0) return found;
  for (const row of rows) {
    const marks = JSON.parse(row.tools) as ToolMark[];
    const items: Item[] = marks.some((mark) => callIds.has(mark.callId)) ? readItems(library, row) : [];
    for (const item of items) {
      if (item.kind === kind && callIds.delete(item.callId)) found.push({ checkpointId: row.id, item });
    }
    if (callIds.size === 0) break;
  }
  return found;
}

/** The results of a step's calls that came later, and the earlier calls that its results answer. */
export function findCounterparts(
  library: Library,
  step: SessionStep,
  later = descendantsOf(library, step.checkpoint),
): Counterpart[] {
  const marks = JSON.parse(step.checkpoint.tools) as ToolMark[];
  const withoutCall = marks.filter((mark) => !mark.called);
  const withoutResult = marks.filter((mark) => mark.outcome === null);
  return [
    ...collect(library, lineFrom(library, step).drop(1).take(REACH), withoutCall, 'tool-call'),
    ...collect(library, later.take(REACH), withoutResult, 'tool-result'),
  ];
}
