import type { ContextItem } from './model/context.ts';

const CHARACTERS_PER_TOKEN = 4;
const NOT_ASCII = /[\u0080-\uffff]+/g;

export function contentOf(item: ContextItem, indent = 0): string {
  if (item.kind === 'tool-call') return JSON.stringify(item.arguments, null, indent);
  if (item.kind !== 'tool-result' || item.text !== '' || item.data === undefined) return item.text;
  return JSON.stringify(item.data, null, indent);
}

export function itemLabel(item: ContextItem): string {
  switch (item.kind) {
    case 'message':
      return item.injected
        ? 'Injected'
        : { system: 'System', user: 'User', assistant: 'Assistant' }[item.role];
    case 'reasoning':
      return 'Reasoning';
    case 'tool-call':
      return `Call of ${item.name}`;
    case 'tool-result':
      return item.name ? `Result of ${item.name}` : 'Tool result';
  }
}

/** Rough for any model: four ASCII characters make a token, and so does one of any other script. */
export function estimateTokens(item: ContextItem): number {
  const text = contentOf(item).slice(0, item.kind === 'tool-result' ? item.sentLength : undefined);
  const ascii = text.replace(NOT_ASCII, '').length;
  return Math.ceil(ascii / CHARACTERS_PER_TOKEN) + text.length - ascii;
}
