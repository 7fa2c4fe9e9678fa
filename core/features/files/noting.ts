// Notes in the library which files each step's snapshots show as changed, so that trouble marks and search need no git.
import type { EngineContext } from '#core/features/context.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { findSession } from '#core/library/read/lookup.ts';
import { sessionStamps } from '#core/library/snapshots/stamps.ts';
import { notedStamp, writeSnapshotChanges } from '#core/library/write/snapshot-changes.ts';
import { namesText } from '#shared/files-text.ts';
import { plural } from '#shared/format.ts';
import { oneLine } from '#shared/visible-text.ts';
import { intervalOf, readSnapshotSteps } from './snapshot-steps.ts';
import { lostFiles } from './snapshotted.ts';
import { treeChanges } from './tree-changes.ts';

const EVIDENCE_LENGTH = 300;

async function noteSession({ library }: EngineContext, session: SessionRow, stamp: string): Promise<boolean> {
  const steps = readSnapshotSteps(library, session).flatMap((step) => {
    const interval = step.by === 'agent' && intervalOf(step);
    return interval ? { ...interval, id: step.checkpointId } : [];
  });
  const changes = await treeChanges(steps);
  const notes = await Array.fromAsync(steps, async (step, index) => {
    const [its, lost] = [changes[index] ?? [], await lostFiles([step])];
    const deleted = [...lost, ...its.filter(({ after }) => after === null)].map(({ path }) => path);
    const evidence = `It deleted ${plural(deleted.length, 'file')}: ${namesText(deleted)}.`;
    return {
      id: step.id,
      paths: [...its, ...lost].map(({ path }) => path),
      deletion: deleted.length > 0 ? oneLine(evidence, EVIDENCE_LENGTH) : null,
    };
  });
  return writeSnapshotChanges(library, session.id, stamp, notes);
}

async function noteSessions(context: EngineContext, sessionIds: string[] | null): Promise<void> {
  const { library } = context;
  for (const { sessionId, stamp: ofSnapshots } of sessionStamps(library, sessionIds)) {
    if (!library.isHistoryCurrent) return;
    const session = findSession(library, sessionId);
    const stamp = `${ofSnapshots} ${session?.checkpointCount} ${session?.lastActivityAt}`;
    if (!session || notedStamp(library, session) === stamp) continue;
    // One session's damaged snapshots must not hold up the rest. Its Files view gives the reason.
    if (await noteSession(context, session, stamp).catch(() => false)) context.announce([sessionId]);
  }
}

const queues = new WeakMap<EngineContext, Promise<void>>();

/** Resolves once these sessions, or all, and any that were asked for before are up to date. It never fails. */
export function noteSnapshots(context: EngineContext, sessionIds: string[] | null): Promise<void> {
  const done = Promise.resolve(queues.get(context))
    .then(() => noteSessions(context, sessionIds))
    .catch(() => {});
  queues.set(context, done);
  return done;
}
