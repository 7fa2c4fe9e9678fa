// The words on a folded row, wherever it is drawn.
import { formatDuration, plural } from '../format.ts';
import { itemLabel } from '../item-text.ts';
import type { EventItem, MessageItem } from '../model/item.ts';
import { visibleText } from '../visible-text.ts';
import type { StepEntry } from './entries.ts';
import type { Row } from './rows.ts';
import { toolLine, type ToolLine } from './tool-line.ts';

/** Anything shorter says nothing about a run. */
const LEAST_DURATION_MS = 100;

export function durationText({ durationMs = 0 }: ToolLine): string | undefined {
  return durationMs >= LEAST_DURATION_MS ? formatDuration(durationMs) : undefined;
}

/** Such as "Read 3 files", and their names. */
export function readsText(rows: Row[]): { label: string; names: string } {
  const paths = rows.flatMap((row) => (row.kind === 'tool' ? toolLine(row.use, null).paths : []));
  const names = [...new Map(paths.map(({ folder, name }) => [folder + name, name])).values()];
  return { label: `Read ${plural(names.length, 'file')}`, names: names.join(', ') };
}

export function backgroundText(entries: (MessageItem | EventItem)[]): string {
  const labels = entries.map((entry) => (entry.kind === 'event' ? entry.name : itemLabel(entry)));
  return visibleText([...new Set(labels)].join(', '));
}

export function inheritedText(entries: StepEntry[]): string {
  return `Began with ${plural(entries.length, 'earlier item')}`;
}
