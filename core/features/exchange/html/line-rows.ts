import { stripVTControlCharacters } from 'node:util';
import { readPage } from '#core/features/conversation/page.ts';
import type { OpenLine } from '#core/library/read/line.ts';
import { rowsOf, type Row } from '#shared/conversation/rows.ts';
import type { ConversationPage, ConversationStep } from '#shared/model/conversation.ts';
import type { Item } from '#shared/model/item.ts';
import type { ExportContext } from '../selection.ts';

const PAGE_SIZE = 20;
/** A run of reads or notes that is longer is drawn as several. */
const MOST_HELD = 1000;

/** Before masking, since a colour may begin in the middle of a secret. */
function withoutColours<Each extends Item>(item: Each): Each {
  return item.kind === 'tool-result' ? { ...item, text: stripVTControlCharacters(item.text) } : item;
}

/** Masks each item whole, before anything cuts it short. */
export function maskedPage(
  { library, redactor }: ExportContext,
  line: OpenLine,
  offset: number,
  limit: number,
): ConversationPage {
  const page = readPage(library, line, { offset, limit, filter: 'all' }, false);
  const steps = page.steps.map((step) => {
    const items = step.items.map(withoutColours);
    const counterparts = step.counterparts.map((other) => ({ ...other, item: withoutColours(other.item) }));
    return { ...step, ...redactor.value({ items, counterparts, error: step.error }) };
  });
  return { ...page, steps };
}

/** The rows of a line from a position on. A null after each page lets the caller give way. */
export function* lineRows(
  context: ExportContext,
  line: OpenLine,
  first: number,
  hasAside: (step: ConversationStep) => boolean,
): Generator<Row | null> {
  // The last row may go on in the next page, so it is laid out again with that.
  let held: { key: string; steps: ConversationStep[] } | undefined;
  for (let offset: number | null = first; offset !== null;) {
    const page = maskedPage(context, line, offset, PAGE_SIZE);
    const steps = [...(held?.steps ?? []), ...page.steps];
    const all = rowsOf(steps, 'all', hasAside);
    const rows = all.slice(held ? all.findIndex(({ key }) => key === held?.key) : 0);
    const last = page.next !== null && steps.length < MOST_HELD ? rows.pop() : undefined;
    held = last && { key: last.key, steps: steps.slice(steps.indexOf(last.step)) };
    offset = page.next;
    yield* [...rows, null];
  }
}
