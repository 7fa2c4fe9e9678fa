import { moveApprovalsToStep } from '../approvals/records.ts';
import type { Withdrawal } from '../contract/updates.ts';
import { SESSION_ITSELF, type CheckpointRow, type SessionRow } from '../history-schema.ts';
import { checkpointIdOf } from '../ids.ts';
import type { Library } from '../library.ts';
import { findCheckpoint } from '../read/lookup.ts';
import { unindex } from '../search/indexing.ts';
import { removePart } from './parts.ts';
import { queuePurge } from './purge.ts';
import type { UsageLedger } from './usage-ledger.ts';

/** A step's `cutOff` when it was edited out of one store, and stays for another. */
const SPARED = 2;

/** Their native ids. */
export function sparedSteps({ history }: Library, sessionId: string): string[] {
  return history.column(
    'SELECT nativeId FROM checkpoints WHERE session = (SELECT key FROM sessions WHERE id = ?) AND cutOff = ?',
    sessionId,
    SPARED,
  );
}

/** Its id, and all that named it, lead to any `successor` from now on. Afterwards, place the session's steps anew. */
export function removeStep(
  library: Library,
  session: SessionRow,
  { key, id, nativeId }: Pick<CheckpointRow, 'key' | 'id' | 'nativeId'>,
  successor: string | null,
): void {
  const { history } = library;
  unindex(library, 'SELECT ?', key);
  history.run('DELETE FROM parts WHERE session = ? AND checkpoint = ?', session.key, key);
  history.run('DELETE FROM revisions WHERE session = ? AND checkpoint = ?', session.key, key);
  history.run('DELETE FROM checkpoints WHERE key = ?', key);
  history.run('DELETE FROM step_blocks WHERE session = ?', session.key);
  queuePurge(library, session);
  if (successor === null) return;

  history.run(
    'INSERT OR REPLACE INTO former_steps VALUES (?, ?, ?, ?)',
    id,
    session.key,
    nativeId,
    successor,
  );
  history.run(
    'UPDATE former_steps SET successor = ? WHERE session = ? AND successor = ?',
    successor,
    session.key,
    nativeId,
  );
  for (const table of ['forks', 'sessions']) {
    const sql = `UPDATE ${table} SET parentCheckpoint = ? WHERE parentId = ? AND parentCheckpoint = ?`;
    history.run(sql, successor, session.id, nativeId);
  }
  moveApprovalsToStep(library, session.id, id, checkpointIdOf(session.id, successor));
}

/** Afterwards, place the session's steps anew. */
export function withdraw(
  library: Library,
  session: SessionRow,
  { steps, parts, cutOff, spared = [] }: Withdrawal,
  ledger: UsageLedger,
): void {
  const { history } = library;
  const rowsOf = (nativeIds: string[]): CheckpointRow[] =>
    nativeIds.flatMap((nativeId) => findCheckpoint(library, session, nativeId) ?? []);
  for (const step of rowsOf(steps)) {
    const responses = 'SELECT response FROM responses WHERE session = ? AND checkpoint = ?';
    for (const response of history.column<string>(responses, session.key, step.nativeId))
      ledger.takeBack(session, response);
    removeStep(library, session, step, null);
  }
  for (const step of rowsOf(cutOff)) history.patch('checkpoints', step, { cutOff: 1 });
  for (const step of rowsOf(spared)) history.patch('checkpoints', step, { cutOff: SPARED });
  for (const name of parts) removePart(library, session, SESSION_ITSELF, name);
  queuePurge(library, session);
}
