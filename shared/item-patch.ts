import { structuredPatch } from 'diff';
import { contentOf, itemLabel } from './item-text.ts';
import type { ContextItem } from './model/context.ts';

/** Beyond this many changed lines, finding the few that stayed takes too long to be of use. */
const MAX_EDITS = 1000;

function comparedText(item: ContextItem, other: ContextItem): string {
  const facts = (of: ContextItem): string[] => [
    itemLabel(of),
    of.kind === 'tool-result' ? `outcome: ${of.outcome}` : '',
    'attachments' in of ? `attachments: ${of.attachments?.length}` : '',
  ];
  const differing = facts(item).filter((fact, index) => fact && fact !== facts(other)[index]);
  return [...differing.map((fact) => `(${fact})`), contentOf(item, 2), ''].join('\n');
}

/** Unified diff hunks between an item and the one that replaced it. */
export function itemPatch(before: ContextItem, after: ContextItem): string {
  const [was, is] = [comparedText(before, after), comparedText(after, before)];
  const patch = structuredPatch('', '', was, is, '', '', { context: 2, maxEditLength: MAX_EDITS });
  if (!patch)
    return `${was.slice(0, -1).replace(/^|(?<=\n)/g, '-')}\n${is.slice(0, -1).replace(/^|(?<=\n)/g, '+')}`;
  const needsPlaces = patch.hunks.length > 1 || (patch.hunks[0]?.oldStart ?? 1) > 1;
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) =>
      needsPlaces ? [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines] : lines,
    )
    .join('\n');
}
