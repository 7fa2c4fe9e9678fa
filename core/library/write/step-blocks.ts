import type { Library } from '../library.ts';
import { BLOCK_COLUMNS, BLOCK_STEPS, countBlocks, SUMS_OF_STEPS } from '../read/strip.ts';

/** A shorter session is summed when it is read, in a few milliseconds. */
export const LONG_SESSION_STEPS = 2000;

/** Brings a session's `step_blocks` up to date after the steps at these positions have changed, or any of them. */
export function sumBlocks(library: Library, session: number, changed: number[] | 'all'): void {
  const { history } = library;
  const steps = history.count('SELECT checkpointCount FROM sessions WHERE key = ?', session);
  if (steps < LONG_SESSION_STEPS) return;
  const end = steps - (steps % BLOCK_STEPS);
  const sum = (from: number, to: number): unknown =>
    history.run(`INSERT OR REPLACE INTO step_blocks (${BLOCK_COLUMNS}) ${SUMS_OF_STEPS}`, {
      session,
      from,
      to,
      width: BLOCK_STEPS,
    });

  // Blocks are only ever dropped all at once, so those that are there start at the first step.
  const summed = changed === 'all' ? 0 : countBlocks(library, session) * BLOCK_STEPS;
  const firsts = changed === 'all' ? [] : changed.map((position) => position - (position % BLOCK_STEPS));
  for (const first of new Set(firsts)) if (first < summed) sum(first, first + BLOCK_STEPS);
  if (summed < end) sum(summed, end);
}
