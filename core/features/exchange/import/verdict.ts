import type { SessionRow } from '#core/library/history-schema.ts';
import type { SessionHead } from '../bundle/schema.ts';

export type Verdict =
  /** The bundle's copy is the better one. */
  | { action: 'replace' }
  /** They are of the same moment. What the library lacks is added, which also ends an import that was cut short. */
  | { action: 'complete' }
  | { action: 'skip'; reason: string };

/** What to do with a session that the library has. An import only ever makes its copy better. */
export function verdictOn(kept: SessionRow, head: SessionHead): Verdict {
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
  return { action: newer + fuller + plainer > 0 ? 'replace' : 'complete' };
}
