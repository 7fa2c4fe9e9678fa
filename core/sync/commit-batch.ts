import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { SessionUpdate } from '#core/library/contract/updates.ts';
import type { StoreRow } from '#core/library/history-schema.ts';
import { recordHolding } from '#core/library/holdings.ts';
import { sessionIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import { findStore, raiseRevision, writeCursor, writeProblems } from '#core/library/stores.ts';
import { filterKeptOut } from '#core/library/write/keep-out.ts';
import { scrubbed } from '#core/library/write/scrub-cursors.ts';
import { writeSession, type SessionChange } from '#core/library/write/sessions.ts';
import { UsageLedger } from '#core/library/write/usage-ledger.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Source } from '#core/sources/source.ts';
import { openParcel, type EncodedBatch } from './encode-batch.ts';
import type { RequestListener } from './request-listener.ts';
import type { AccessContext } from './store-access.ts';

export interface WriteContext extends AccessContext {
  sources: readonly Source[];
  requests: RequestListener;
}

export interface CommitJob {
  /** With the revision that the batches continue from. */
  store: StoreRow;
  batches: EncodedBatch[];
  /** When the pass began. */
  seenAt: number;
}

export interface Commit {
  /** The store's revision now. */
  revision: number;
  newSessions: number;
  newCheckpoints: number;
  /** Null when nothing was written. */
  changedSessions: string[] | null;
  changedApprovals: boolean;
  /** What the rules decided, still to be delivered. */
  ruled: ApprovalRow[];
}

type Written = SessionChange & Pick<SessionUpdate, 'missing' | 'requests'>;

function writeBatch(
  library: Library,
  source: Source,
  store: StoreRow,
  { unit, cursor, sessions, problems = [], clearProblems }: EncodedBatch,
  ledger: UsageLedger,
): Written[] {
  const updates = sessions.map(openParcel);
  for (const { ref, missing } of updates)
    recordHolding(library, store.id, sessionIdOf(store.source, ref), missing);
  const written = filterKeptOut(library, store, updates).map((update) => ({
    ...writeSession(library, store, update, ledger),
    missing: update.missing,
    requests: update.requests,
  }));
  if (cursor !== undefined)
    writeCursor(library, store.id, unit, scrubbed(library, source, store.id, unit, cursor));
  if (problems.length > 0 || clearProblems)
    writeProblems(library, store.id, unit, problems, clearProblems ? 'replace' : 'add');
  return written;
}

/**
 * Writes batches with their cursors, so that a kill at any moment repeats and loses nothing. Returns null, and
 * writes nothing, if another process has moved the store on since `store` was read.
 */
export function commitBatches(
  { library, sources, requests }: WriteContext,
  { store, batches, seenAt }: CommitJob,
): Commit | null {
  const source = sourceNamed(sources, store.source);
  return library.write(() => {
    if (findStore(library, store.id)?.revision !== store.revision) return null;
    const before = library.rowsWritten;
    const approvalsBefore = library.approvalRowsWritten;
    const ledger = new UsageLedger(library);
    const sessions = batches.flatMap((batch) => writeBatch(library, source, store, batch, ledger));
    const recounted = ledger.settle();

    // Approvals commit first, in their own file. If the history then fails to, the next sync finds them there.
    const ruled = sessions.flatMap((session) =>
      requests.sessionWritten({ source, storeId: store.id, sessionId: session.id, seenAt }, session),
    );

    const changed = library.rowsWritten > before;
    if (changed) raiseRevision(library, store.id);
    return {
      revision: store.revision + Number(changed),
      newSessions: sessions.filter((session) => session.isNew).length,
      newCheckpoints: sessions.reduce((count, session) => count + session.newCheckpoints, 0),
      changedSessions: changed ? [...sessions.map((session) => session.id), ...recounted] : null,
      changedApprovals: library.approvalRowsWritten > approvalsBefore,
      ruled,
    };
  });
}
