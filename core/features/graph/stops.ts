import type { CheckpointRow, SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { readFailedRows, readWaitingRows } from '#core/library/read/graph-rows.ts';
import { nestingOf, stoppedAt } from './moves.ts';

/** A node that waits or has failed, and the step that shows it. */
export interface Stop {
  state: 'waiting' | 'failed';
  within: string[];
  name: string;
  position: number;
}

/** The most pressing first. */
export function readStops(library: Library, session: SessionRow): Stop[] {
  const stopsIn = (rows: CheckpointRow[], state: Stop['state']): Stop[] =>
    rows.flatMap((row) => {
      const { within } = nestingOf(row);
      return stoppedAt(row, state).map((name) => ({ state, within, name, position: row.position }));
    });
  return [
    ...stopsIn(readWaitingRows(library, session), 'waiting'),
    ...stopsIn(readFailedRows(library, session), 'failed'),
  ];
}
