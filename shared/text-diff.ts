import { structuredPatch } from 'diff';

/** Beyond this many changed lines, finding the few that stayed takes too long to be of use. */
const MAX_EDITS = 1000;

/** Unified diff hunks. */
export function textDiff(before: string, after: string): string {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: 2,
    maxEditLength: MAX_EDITS,
  });
  if (!patch) return `${before.replace(/^|(?<=\n)/g, '-')}\n${after.replace(/^|(?<=\n)/g, '+')}`;
  const needsPlaces = patch.hunks.length > 1 || (patch.hunks[0]?.oldStart ?? 1) > 1;
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) =>
      needsPlaces ? [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines] : lines,
    )
    .join('\n');
}
