// A session's row stays, and with it all that the user gave it. Its steps become those of the draft.
import type { Content } from '../content/content-store.ts';
import {
  SESSION_ITSELF,
  type CheckpointRow,
  type ResponseRow,
  type SessionRow,
  type StoreRow,
} from '../history-schema.ts';
import { recordHolding } from '../holdings.ts';
import type { Library } from '../library.ts';
import { allCheckpoints, refOf } from '../read/kept-history.ts';
import { findCheckpoint, findSession } from '../read/lookup.ts';
import { readDetailRow } from '../read/session-detail.ts';
import { readParts, readRevisions } from '../read/step-content.ts';
import { queueForIndexAgain } from '../search/queue.ts';
import { writeCheckpoint, type CheckpointChange } from '../write/checkpoints.ts';
import type { EncodedCheckpoint, EncodedPart } from '../write/encode.ts';
import { addRevisions, removePart, writeOwnParts } from '../write/parts.ts';
import { queuePurge } from '../write/purge.ts';
import { removeStep } from '../write/removed-steps.ts';
import { patchDetails } from '../write/session-rows.ts';
import { upsertSession, writeLineage, type SessionChange } from '../write/sessions.ts';
import { placeCheckpoints } from '../write/timeline.ts';
import { markTrouble } from '../write/trouble.ts';
import type { UsageLedger } from '../write/usage-ledger.ts';
import { findLeftovers, type Leftovers, type Side } from './leftovers.ts';

type RecordCopier = (key: number) => Content;

const COPIED_COLUMNS = [
  'parent',
  'sortOrder',
  'step',
  'namespace',
  'subgraph',
  'bookkeeping',
  'at',
  'durationMs',
  'origin',
  'node',
  'next',
  'graph',
  'error',
  'forkObstacle',
  'forkInstead',
  'givenKind',
  'givenPreview',
] as const;

function partsIn({ library, session }: Side, checkpoint: number, copyRecord: RecordCopier): EncodedPart[] {
  return readParts(library, session.key, checkpoint).map(({ name, sortOrder, type, native, items }) => ({
    key: name,
    order: sortOrder,
    type: type ?? undefined,
    native: native === null ? undefined : copyRecord(native),
    items: items === null ? null : copyRecord(items),
  }));
}

function encode(draft: Side, row: CheckpointRow, copyRecord: RecordCopier): EncodedCheckpoint {
  const { nativeId, kind, preview, tools, digest, traits, body, stateDigest } = row;
  return {
    nativeId,
    columns: Object.fromEntries(COPIED_COLUMNS.map((column) => [column, row[column]])),
    summary: { kind, preview, tools, digest, traits },
    body: body === null ? undefined : { content: copyRecord(body), stateDigest },
    parts: partsIn(draft, row.key, copyRecord),
  };
}

/** What the draft does not know stays as it is: it may have come from a file that has gone and was not kept. */
function mergeFacts(
  library: Library,
  store: StoreRow,
  draft: Side,
  ledger: UsageLedger,
): ReturnType<typeof upsertSession> {
  const known = Object.fromEntries(
    Object.entries(draft.session).filter(([, value]) => value !== null),
  ) as Partial<SessionRow>;
  const { title, cwd, branch, model, status, startedAt, lastActivityAt, recordedCost } = known;
  const { head, missing, busyProcess, onlyCommands } = draft.session;
  const facts = { title, cwd, branch, model, status, startedAt, lastActivityAt, recordedCost };
  const standing = { head, busyProcess, onlyCommands: Boolean(onlyCommands), missing: Boolean(missing) };
  const update = { ref: refOf(draft.session), ...facts, ...standing };
  const upserted = upsertSession(library, store, update, ledger);
  if (!upserted.isCurrentCopy) return upserted;

  const { parentId, relation, parentCheckpoint, parentCall } = known;
  writeLineage(library, upserted.session, { parentId, relation, parentCheckpoint, parentCall }, ledger);
  const { fields, notices, address } = readDetailRow(draft.library, draft.session);
  patchDetails(library, upserted.session, { fields, notices, ...(address !== 'null' && { address }) });
  return upserted;
}

function dropLeftovers({ library, session }: Side, { replaced, retained, moved }: Leftovers): void {
  const { history } = library;
  for (const { checkpoint, name } of moved) {
    removePart(library, session, checkpoint, name);
    if (checkpoint !== SESSION_ITSELF) queueForIndexAgain(library, checkpoint);
  }
  for (const { step, successor } of replaced.values()) removeStep(library, session, step, successor);
  for (const nativeId of retained) {
    const step = findCheckpoint(library, session, nativeId);
    const parent = replaced.get(step?.parent ?? '');
    if (step && parent) history.patch('checkpoints', step, { parent: parent.successor });
  }
}

function mergeStep(
  kept: Side,
  draft: Side,
  row: CheckpointRow,
  copyRecord: RecordCopier,
  retained: Set<string>,
): CheckpointChange {
  const { library, session } = kept;
  const update = encode(draft, row, copyRecord);
  // The draft has a gap where only the library has a step.
  if (retained.has(findCheckpoint(library, session, row.nativeId)?.parent ?? ''))
    delete update.columns.parent;
  const { key, change } = writeCheckpoint(library, session, update);
  const revisions = readRevisions(draft.library, row).map((revision) => ({
    ...revision,
    native: library.content.put(draft.library.content.get(revision.native)),
  }));
  addRevisions(library, session.key, key, revisions);
  return change;
}

function responsesOf({ library, session }: Side): ResponseRow[] {
  return library.history.all('SELECT * FROM responses WHERE session = ?', session.key);
}

function mergeResponses(kept: Side, draft: Side, { retained }: Leftovers, ledger: UsageLedger): void {
  const drafted = new Map(responsesOf(draft).map((row) => [row.response, row]));
  for (const { response, checkpoint } of responsesOf(kept)) {
    if (!drafted.has(response) && !retained.has(checkpoint ?? '')) ledger.takeBack(kept.session, response);
  }
  for (const row of drafted.values()) ledger.put(kept.session, row);
}

/** Call in `Library.write`. A store that does not hold the current copy of the session only adds the steps that it lacks. */
export function mergeSession(
  library: Library,
  store: StoreRow,
  draft: Side,
  ledger: UsageLedger,
): SessionChange {
  const { id, key, checkpointCount, missing } = draft.session;
  recordHolding(library, store.id, id, Boolean(missing));
  const isBare = checkpointCount === 0 && readParts(draft.library, key, SESSION_ITSELF).length === 0;
  if (isBare && findSession(library, id)) {
    // The reader could only say whether it is still there.
    upsertSession(library, store, { ref: refOf(draft.session), missing: Boolean(missing) }, ledger);
    return { id, isNew: false, newCheckpoints: 0 };
  }
  const { session, isNew, isCurrentCopy } = mergeFacts(library, store, draft, ledger);
  const kept = { library, session };
  const rowsBefore = library.rowsWritten;
  const copyRecord = draft.library.content.recordCopier();
  const steps = allCheckpoints(draft.library, draft.session).filter(
    ({ nativeId }) => isCurrentCopy || !findCheckpoint(library, session, nativeId),
  );

  let retained = new Set<string>();
  if (isCurrentCopy) {
    const leftovers = findLeftovers(kept, draft);
    retained = leftovers.retained;
    dropLeftovers(kept, leftovers);
    writeOwnParts(library, session, partsIn(draft, SESSION_ITSELF, copyRecord), isNew);
    mergeResponses(kept, draft, leftovers, ledger);
  } else {
    const added = new Set(steps.map(({ nativeId }) => nativeId));
    for (const row of responsesOf(draft)) if (added.has(row.checkpoint ?? '')) ledger.put(session, row);
  }
  const changes = steps.map((row) => mergeStep(kept, draft, row, copyRecord, retained));

  if (library.rowsWritten > rowsBefore) {
    placeCheckpoints(library, session, true);
    markTrouble(library, session, 'all');
  }
  // Even if nothing changed now: release 0.1.0 left the text that it replaced in the packs and the index.
  if (!isNew) queuePurge(library, session);
  return { id, isNew, newCheckpoints: changes.filter((change) => change === 'added').length };
}
