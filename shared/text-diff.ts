import { structuredPatch } from 'diff';

/** Past this, comparing takes too long, and the whole text is shown as replaced. */
const MAX_CHANGED_LINES = 2000;

/** Unified diff hunks. */
export function textDiff(before: string, after: string): string {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: 2,
    maxEditLength: MAX_CHANGED_LINES,
  });
  if (!patch) return `${before.replaceAll(/^/gm, '-')}\n${after.replaceAll(/^/gm, '+')}`;
  return patch.hunks
    .flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ])
    .join('\n');
}
