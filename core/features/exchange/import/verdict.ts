import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findCheckpoint, lineFrom } from '#core/library/read/lookup.ts';
import type { SessionHead } from '../bundle/schema.ts';

export type Verdict =
  /** The bundle's copy is the better one. */
  | { action: 'replace' }
  /** They are of the same moment. What the library lacks is added, which also ends an import that was cut short. */
  | { action: 'complete' }
  | { action: 'skip'; reason: string };

/** Of two parts of a session: 1 if the bundle's goes on or elsewhere, and -1 if it ends on the way to the library's. */
function reachOfPart(library: Library, session: SessionRow, head: SessionHead): number {
  if (!session.partial || !head.partial || head.head === session.head) return 0;
  const checkpoint = findCheckpoint(library, session, session.head);
  const isOnTheWay =
    checkpoint && lineFrom(library, { session, checkpoint }).some(({ nativeId }) => nativeId === head.head);
  return isOnTheWay ? -1 : 1;
}

/** What to do with a session that the library has. An import only ever makes its copy better. */
export function verdictOn(library: Library, kept: SessionRow, head: SessionHead): Verdict {
  const skip = (reason: string): Verdict => ({ action: 'skip', reason });
  if (!kept.imported) return skip('The library already has it, from the agent’s own store.');
  const newer = (head.lastActivityAt ?? 0) - (kept.lastActivityAt ?? 0);
  const fuller = kept.partial - Number(head.partial);
  const plainer = kept.redacted - Number(head.redacted);
  if (newer < 0 && fuller <= 0) return skip('The library has a newer copy.');
  if (newer < 0) return skip('The library has newer steps of it. Delete it there to import this copy.');
  if (fuller < 0) return skip('The library has the whole session. Delete it there to import this part.');
  if (plainer < 0)
    return skip('The library has a copy that is not redacted. Delete it there to import this one.');
  const further = reachOfPart(library, kept, head);
  if (further < 0 && newer + plainer > 0)
    return skip('The library has later steps of it. Delete it there to import this part.');
  return { action: newer + fuller + plainer + further > 0 ? 'replace' : 'complete' };
}
