import { TITLE_LENGTH } from '#shared/model/session.ts';
import { inWords } from '#shared/in-words.ts';
import type { SessionFacts, SessionUpdate } from '../contract/updates.ts';
import { SESSION_ITSELF, type SessionRow, type StoreRow } from '../history-schema.ts';
import { handOverMissing } from '../holdings.ts';
import { checkpointIdOf, sessionIdOf } from '../ids.ts';
import type { Library } from '../library.ts';
import { findSession } from '../read/lookup.ts';
import { findStore } from '../stores.ts';
import { writeCheckpoint } from './checkpoints.ts';
import type { EncodedSession } from './encode.ts';
import { writeOwnParts } from './parts.ts';
import { projectOf } from './project.ts';
import { withdraw } from './removed-steps.ts';
import { insertSession, patchDetails } from './session-rows.ts';
import { placeCheckpoints } from './timeline.ts';
import { markTrouble } from './trouble.ts';
import { UsageLedger } from './usage-ledger.ts';

type LineageColumns = Partial<Pick<SessionRow, 'parentId' | 'relation' | 'parentCheckpoint' | 'parentCall'>>;

export interface SessionChange {
  id: string;
  isNew: boolean;
  newCheckpoints: number;
}

/** When two stores hold one session, as after a copy, its title and other facts come from the most recently active. */
function holdsCurrentCopy(
  library: Library,
  store: StoreRow,
  session: SessionRow,
  facts: SessionFacts,
): boolean {
  if (session.store === store.id) return true;
  if (facts.missing || store.removed) return false;
  if (session.missing || session.imported || findStore(library, session.store)?.removed) return true;
  return (facts.lastActivityAt ?? 0) >= (session.lastActivityAt ?? 0);
}

function lineageOf(session: SessionRow, { parent }: SessionFacts): LineageColumns {
  const parentId = parent && sessionIdOf(session.source, parent.session);
  if (!parent || parentId === session.id) return {};
  return {
    parentId,
    relation: parent.relation,
    parentCheckpoint: parent.checkpoint,
    parentCall: parent.callId,
  };
}

/** A fork that Stepback made keeps the lineage that the library recorded. */
export function writeLineage(
  { history }: Library,
  session: SessionRow,
  lineage: LineageColumns,
  ledger: UsageLedger,
): void {
  const ours = history.get<LineageColumns>(
    `SELECT parentId, parentCheckpoint, 'fork' AS relation FROM forks WHERE sessionId = ?`,
    session.id,
  );
  if (history.patch<SessionRow>('sessions', session, ours ?? lineage).includes('parentId'))
    ledger.reconsiderFamily(session.id);
}

function placeColumns(
  session: SessionRow,
  { cwd, branch, lastActivityAt }: SessionFacts,
): Partial<SessionRow> {
  if (!cwd || cwd === session.cwd) return { branch };
  const { project, worktree, head } = projectOf(cwd);
  // Today's branch is the run's only if nothing has been checked out since the run.
  const branchThen = head && head.since <= (lastActivityAt ?? 0) ? head.branch : undefined;
  return { cwd, project, worktree, branch: branch ?? session.branch ?? branchThen };
}

function writeFacts(library: Library, session: SessionRow, facts: SessionFacts, ledger: UsageLedger): void {
  const { history } = library;
  const { title, model, status, startedAt, lastActivityAt, head, missing } = facts;
  const { busyProcess, onlyCommands, recordedCost } = facts;
  history.patch('sessions', session, {
    model,
    status,
    startedAt,
    lastActivityAt,
    head,
    busyProcess,
    recordedCost,
    onlyCommands: onlyCommands === undefined ? undefined : Number(onlyCommands),
    title: title && inWords(title, TITLE_LENGTH),
    missing: missing === undefined ? undefined : Number(missing),
    ...placeColumns(session, facts),
  });
  writeLineage(library, session, lineageOf(session, facts), ledger);

  const [fields, notices, address] = [facts.fields, facts.notices, facts.address].map((value) =>
    JSON.stringify(value),
  );
  patchDetails(library, session, { fields, notices, address });
}

/** A session with a store can be forked, restored, resumed and ruled on, so no path of a bundle's may stay. */
function forgetImport({ history }: Library, session: SessionRow): void {
  const cleared = {
    imported: 0,
    importedAs: null,
    partial: 0,
    redacted: 0,
    cwd: null,
    project: null,
    worktree: null,
  };
  history.patch('sessions', session, cleared);
  Object.assign(session, cleared);
  history.run(`UPDATE session_details SET address = 'null' WHERE key = ?`, session.key);
  history.run('DELETE FROM parts WHERE session = ? AND checkpoint = ?', session.key, SESSION_ITSELF);
}

/** The positions of the steps that an update wrote to, given the keys of those among its checkpoints. */
function changedPositions(
  { history }: Library,
  session: SessionRow,
  { usage = [] }: EncodedSession,
  keys: Map<string, number>,
): number[] {
  const others = usage.flatMap(({ checkpoint }) =>
    checkpoint === null || keys.has(checkpoint) ? [] : checkpointIdOf(session.id, checkpoint),
  );
  return history.column<number>(
    `SELECT position FROM json_each(?) CROSS JOIN checkpoints ON checkpoints.key = value
     UNION ALL SELECT position FROM json_each(?) CROSS JOIN checkpoints ON checkpoints.id = value`,
    JSON.stringify([...keys.values()]),
    JSON.stringify(others),
  );
}

/** Adds the session if it is new, and writes its facts if the store holds its current copy. */
export function upsertSession(
  library: Library,
  store: StoreRow,
  update: SessionFacts & Pick<SessionUpdate, 'ref' | 'withdrawn'>,
  ledger: UsageLedger,
): { session: SessionRow; isNew: boolean; isCurrentCopy: boolean } {
  const id = sessionIdOf(store.source, update.ref);
  const previous = findSession(library, id);
  const { nativeId, scope = null } = update.ref;
  const session =
    previous ?? insertSession(library, { id, source: store.source, nativeId, scope, store: store.id });

  const isCurrentCopy = update.withdrawn !== undefined || holdsCurrentCopy(library, store, session, update);
  if (isCurrentCopy) {
    if (session.imported) forgetImport(library, session);
    const takesOver = library.history.patch('sessions', session, { store: store.id }).length > 0;
    writeFacts(library, session, takesOver ? { ...update, missing: false } : update, ledger);
    if (update.missing) handOverMissing(library, session);
  }
  return { session, isNew: !previous, isCurrentCopy };
}

export function writeSession(
  library: Library,
  store: StoreRow,
  update: EncodedSession,
  ledger: UsageLedger,
): SessionChange {
  const { session, isNew, isCurrentCopy } = upsertSession(library, store, update, ledger);
  if (update.withdrawn) withdraw(library, session, update.withdrawn, ledger);
  if (isCurrentCopy) writeOwnParts(library, session, update.parts, isNew);

  const keys = new Map<string, number>();
  const changes = update.checkpoints.map((checkpoint) => {
    const allowed = isCurrentCopy ? checkpoint : { ...checkpoint, dropOtherParts: false };
    const { key, change } = writeCheckpoint(library, session, allowed);
    keys.set(checkpoint.nativeId, key);
    return change;
  });
  const newCheckpoints = changes.filter((change) => change === 'added').length;
  const anyMoved = update.withdrawn !== undefined || changes.includes('moved');
  const placedAnew = (newCheckpoints > 0 || anyMoved) && placeCheckpoints(library, session, anyMoved);

  for (const usage of update.usage ?? []) ledger.record(session, usage);
  markTrouble(library, session, placedAnew ? 'all' : changedPositions(library, session, update, keys));
  return { id: session.id, isNew, newCheckpoints };
}

/** Keeps the lineage of a fork that Stepback made, whether or not the fork has been read yet. */
export function recordFork(
  library: Library,
  sessionId: string,
  parentId: string,
  parentCheckpoint: string,
): void {
  library.write(() => {
    library.history.run(
      'INSERT OR REPLACE INTO forks VALUES (?, ?, ?, ?)',
      sessionId,
      parentId,
      parentCheckpoint,
      Date.now(),
    );
    const session = findSession(library, sessionId);
    const ledger = new UsageLedger(library);
    if (session) writeLineage(library, session, {}, ledger);
    ledger.settle();
  });
}

export function forgetFork({ history }: Library, sessionId: string): void {
  history.run('DELETE FROM forks WHERE sessionId = ?', sessionId);
}
