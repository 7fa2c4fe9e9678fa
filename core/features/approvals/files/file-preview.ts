import { formatPatch, OMIT_HEADERS, structuredPatch } from 'diff';
import type { FileChange } from '#core/sources/file-changes.ts';
import type { FilePreview } from '#shared/model/file-preview.ts';
import { readText, type Found } from './disk.ts';

/** Beyond this many changed lines, finding the few that stayed takes too long to be of use. */
const MAX_EDITS = 1000;
const UNKNOWN = { write: 'writes', edit: 'edits', delete: 'deletes' } as const;
const EXISTING = { ...UNKNOWN, write: 'overwrites' } as const;

const isCrlf = (text: string): boolean => text.includes('\r\n') && !/(?<!\r)\n/.test(text);
const toLf = (text: string): string => text.replaceAll('\r\n', '\n');

function wholeText(sign: string, text: string): string {
  const lines = text.split(/(?<=\n)/).filter(Boolean);
  const last = /[^\n]$/.test(text) ? '\n\\ No newline at end of file\n' : '';
  return lines.map((line) => sign + line).join('') + last;
}

/** Carriage returns are left in only where the two sides differ in them. */
function diffBetween(...sides: [string, string]): string {
  const [before = '', after = ''] = sides.every((side) => side === '' || isCrlf(side))
    ? sides.map(toLf)
    : sides;
  if (before === after) return '';
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITS });
  return patch
    ? formatPatch(patch, OMIT_HEADERS)
    : `@@ -1 +1 @@\n${wholeText('-', before)}${wholeText('+', after)}`;
}

export interface Target {
  change: FileChange;
  found: Found;
  /** An earlier change in the same request has this file too. */
  repeated: boolean;
}

export function previewFile({ change, found, repeated }: Target, readOutside = false): FilePreview {
  const { path, kind, movedFrom = null, diff } = change;
  const asAsked = { path, movedFrom, diff, effect: UNKNOWN[kind], outside: null, withheld: false };
  if ('obstacle' in found) return { ...asAsked, caveat: `The file could not be read. ${found.obstacle}` };

  const exists = 'text' in found || found.stamp !== null;
  const outside = 'text' in found || found.inside ? null : found.path;
  const placed = {
    ...asAsked,
    effect: (exists ? EXISTING : UNKNOWN)[kind],
    outside,
  };
  if (repeated) return { ...placed, caveat: 'An earlier part of this request changes the same file.' };
  if (exists && outside !== null && !readOutside)
    return { ...placed, withheld: true, caveat: 'The file exists, and has not been read.' };
  const read = 'text' in found ? found : exists ? readText(found.path) : { text: '' };
  if ('obstacle' in read) return { ...placed, caveat: `The file could not be read. ${read.obstacle}` };

  // A model writes "\n" whatever the file has, and its agent makes up for that.
  const before = kind === 'edit' && isCrlf(read.text) && !diff.includes('\r') ? toLf(read.text) : read.text;
  const after = change.apply(before);
  if (!exists && (after === undefined || kind === 'delete'))
    return { ...placed, caveat: 'The file does not exist.' };
  if (after === undefined) {
    const caveat =
      'The text to change does not match exactly one place in the file. The agent may refuse the edit, or choose a place itself.';
    return { ...placed, caveat };
  }
  return {
    ...placed,
    effect: exists ? placed.effect : 'creates',
    diff: diffBetween(before, after),
    caveat: null,
  };
}
