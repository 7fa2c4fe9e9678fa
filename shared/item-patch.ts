import { contentOf, itemLabel } from './item-text.ts';
import type { ContextItem } from './model/context.ts';
import { textDiff } from './text-diff.ts';

function comparedText(item: ContextItem, other: ContextItem): string {
  const facts = (of: ContextItem): string[] => [
    itemLabel(of),
    of.kind === 'tool-result' ? `outcome: ${of.outcome}` : '',
    'attachments' in of ? `attachments: ${of.attachments?.length}` : '',
  ];
  const differing = facts(item).filter((fact, index) => fact && fact !== facts(other)[index]);
  return [...differing.map((fact) => `(${fact})`), contentOf(item, 2)].join('\n');
}

/** Unified diff hunks between an item and the one that replaced it. */
export function itemPatch(before: ContextItem, after: ContextItem): string {
  return textDiff(comparedText(before, after), comparedText(after, before));
}
