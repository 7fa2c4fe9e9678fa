import type { CheckpointRow, SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { allCheckpoints, subagentsOf } from '#core/library/read/kept-history.ts';
import { lineFrom } from '#core/library/read/lookup.ts';

export interface ExportTarget {
  session: SessionRow;
  checkpoint?: CheckpointRow;
}

export interface SelectedSession {
  session: SessionRow;
  /** Oldest first. */
  checkpoints: CheckpointRow[];
}

/** A checkpoint comes with the steps that led to it, and a session with its subagents. */
export function* selectForExport(
  library: Library,
  { session, checkpoint }: ExportTarget,
): Generator<SelectedSession> {
  if (checkpoint)
    return yield { session, checkpoints: [...lineFrom(library, { session, checkpoint })].reverse() };
  yield { session, checkpoints: allCheckpoints(library, session) };
  for (const subagent of subagentsOf(library, session))
    yield* selectForExport(library, { session: subagent });
}
