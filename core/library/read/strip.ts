import type { StripBar } from '#shared/model/checkpoint.ts';
import { NO_TOKENS } from '#shared/model/usage.ts';
import type { SessionRow, UsageColumns } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { CONTEXT_TOKENS, OWNED_USAGE, usageOf, WITH_RESPONSES } from './usage.ts';

export const BLOCK_STEPS = 25;

type Sums = UsageColumns & Pick<StripBar, 'first' | 'last' | 'contextTokens'> & { compaction: number };

/** The columns of `step_blocks`, for each `:width` steps from the position `:from` up to `:to`. */
export const SUMS_OF_STEPS = `
  SELECT checkpoints.session, min(position) AS first, max(position) AS last, ${OWNED_USAGE}, ${CONTEXT_TOKENS},
    max(givenKind IS 'compaction') AS compaction
  FROM ${WITH_RESPONSES} WHERE checkpoints.session = :session AND position >= :from AND position < :to
  GROUP BY position / CAST(:width AS INTEGER)`;

const SUMS_OF_BLOCKS = `
  SELECT min(first) AS first, max(last) AS last, ${Object.keys(NO_TOKENS)
    .map((count) => `sum(${count}) AS ${count}`)
    .join()},
    max(contextTokens) AS contextTokens, max(compaction) AS compaction
  FROM (SELECT * FROM step_blocks WHERE session = :session UNION ALL ${SUMS_OF_STEPS})
  GROUP BY first / CAST(:width AS INTEGER)`;

export function countBlocks({ history }: Library, session: number): number {
  return history.count('SELECT count(*) FROM step_blocks WHERE session = ?', session);
}

export function readStrip(
  library: Library,
  { key, checkpointCount }: SessionRow,
  maxBars: number,
): StripBar[] {
  const least = Math.max(1, Math.ceil(checkpointCount / maxBars));
  // Rounding a narrower bar up to whole blocks would leave too few bars.
  const inBlocks = least > 2 * BLOCK_STEPS;
  const width = inBlocks ? Math.ceil(least / BLOCK_STEPS) * BLOCK_STEPS : least;
  const blocks = Math.floor(checkpointCount / BLOCK_STEPS);
  const isSummed = inBlocks && countBlocks(library, key) === blocks;
  const rows = library.history.all<Sums>(`${isSummed ? SUMS_OF_BLOCKS : SUMS_OF_STEPS} ORDER BY first`, {
    session: key,
    from: isSummed ? blocks * BLOCK_STEPS : 0,
    to: checkpointCount,
    width,
  });
  return rows.map((row) => ({
    first: row.first,
    last: row.last,
    usage: usageOf(row),
    contextTokens: row.contextTokens,
    compaction: Boolean(row.compaction),
  }));
}
