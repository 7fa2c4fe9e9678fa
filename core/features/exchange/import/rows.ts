// A bundle's entries as rows. Each function runs inside a transaction.
import type { Part } from '#core/library/contract/updates.ts';
import { SESSION_ITSELF, type SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findCheckpoint, findSession } from '#core/library/read/lookup.ts';
import { readParts } from '#core/library/read/step-content.ts';
import { writeCheckpoint, type CheckpointChange } from '#core/library/write/checkpoints.ts';
import { encodeCheckpoint, encodePart } from '#core/library/write/encode.ts';
import { replaceRevisions, writeParts } from '#core/library/write/parts.ts';
import { insertSession, patchDetails, patchSession } from '#core/library/write/session-rows.ts';
import { summarizeStep } from '#core/library/write/step-summary.ts';
import type { UsageLedger } from '#core/library/write/usage-ledger.ts';
import type { Source } from '#core/sources/source.ts';
import type { Notice } from '#shared/model/field.ts';
import { TITLE_LENGTH } from '#shared/model/session.ts';
import { oneLine } from '#shared/visible-text.ts';
import { bytesOf } from '../bundle/records.ts';
import type { BundleEntry, SessionHead } from '../bundle/schema.ts';

const NO_BYTES = (): Buffer => Buffer.alloc(0);

/** Whether it is an example or the demo. Version 0.1.0 exports no such mark, so a bundle without one keeps ours. */
export function exampleKindAfter(session: SessionRow, head: SessionHead): SessionRow['importedAs'] {
  return head.example ?? session.importedAs;
}

/** Its folders are only text: nothing on this machine is looked up by them. */
export function writeHead(library: Library, source: Source, head: SessionHead, ledger: UsageLedger): void {
  const { id, nativeId, scope, cwd, project, worktree, branch, model, status, startedAt, lastActivityAt } =
    head;
  const session =
    findSession(library, id) ??
    insertSession(library, { id, source: source.name, nativeId, scope, imported: 1 });
  const changed = patchSession(library, session, {
    title: head.title === nativeId ? null : oneLine(head.title, TITLE_LENGTH),
    cwd,
    project,
    worktree,
    branch,
    model,
    status,
    startedAt,
    lastActivityAt,
    head: head.head,
    recordedCost: head.recordedCost,
    parentId: head.parentId === id ? null : head.parentId,
    relation: head.relation,
    parentCheckpoint: head.parentCheckpoint,
    parentCall: head.parentCall,
    partial: Number(head.partial),
    redacted: Number(head.redacted),
    importedAs: exampleKindAfter(session, head),
  });
  if (changed.includes('parentId')) ledger.reconsiderFamily(id);
  patchDetails(library, session, {
    fields: JSON.stringify(head.fields),
    notices: JSON.stringify(head.notices.map(({ snippets: _snippets, ...notice }: Notice) => notice)),
    address: JSON.stringify(source.layoutSchema?.safeParse(head.layout).data ?? null),
  });
}

function toPart({ key, order, items, native }: BundleEntry<'parts'>, base: () => Buffer): Part {
  return {
    key,
    order,
    items,
    native: native ? { type: native.type, bytes: bytesOf(native, base) } : undefined,
  };
}

export function writeOwnPart(library: Library, session: SessionRow, entry: BundleEntry<'parts'>): void {
  const owner = {
    session: session.key,
    checkpoint: SESSION_ITSELF,
    isNew: false,
    findRelative: () => undefined,
  };
  writeParts(library, owner, [encodePart(toPart(entry, NO_BYTES))]);
}

export function writeStep(
  library: Library,
  session: SessionRow,
  entry: BundleEntry<'checkpoints'>,
): CheckpointChange {
  const { content } = library;
  const {
    nativeId,
    order,
    step,
    namespace,
    at,
    durationMs,
    origin,
    node,
    next,
    error,
    state,
    fields,
    context,
  } = entry;
  const baseOf = (key: string): Buffer => {
    const parent = findCheckpoint(library, session, entry.parentNativeId);
    const base = parent && readParts(library, session.key, parent.key).find(({ name }) => name === key);
    return base?.native ? content.get(base.native) : NO_BYTES();
  };
  const summary = summarizeStep(entry.parts.flatMap(({ items }) => items));
  const encoded = encodeCheckpoint({
    nativeId,
    parent: entry.parentNativeId,
    order,
    step,
    namespace,
    subgraph: entry.subgraph,
    bookkeeping: entry.bookkeeping,
    at,
    durationMs,
    origin,
    node,
    next,
    graph: entry.graph ?? null,
    error,
    kind: entry.kind === summary.kind ? null : entry.kind,
    preview: entry.preview === summary.preview ? null : entry.preview,
    forkObstacle:
      entry.forkObstacle === null
        ? null
        : { reason: entry.forkObstacle, instead: entry.forkInstead ?? undefined },
    body: { state, fields, context },
    parts: entry.parts.map((part) => toPart(part, () => baseOf(part.key))),
    dropOtherParts: true,
  });
  encoded.columns.cutOff = Number(entry.cutOff ?? false);
  const { key: checkpoint, change } = writeCheckpoint(library, session, encoded);

  const revisions = entry.revisions.map(({ key, replacedAt, native }) => ({
    name: key,
    type: native.type,
    native: content.put(bytesOf(native, NO_BYTES)),
    replacedAt,
  }));
  if (change !== 'added' || revisions.length > 0)
    replaceRevisions(library, session.key, checkpoint, revisions);
  return change;
}

/** A copy that has been through version 0.1.0 has lost what the records say of prices, and must not take that away. */
export function addsResponse(
  { history }: Library,
  session: SessionRow,
  entry: BundleEntry<'responses'>,
): boolean {
  if (entry.billing ?? entry.doubt ?? entry.aside) return true;
  const same =
    'SELECT count(*) FROM responses WHERE response = ? AND session = ? AND (input, cacheRead, cacheWrite, output) = (?, ?, ?, ?)';
  const { input, cacheRead, cacheWrite, output } = entry.usage;
  return (
    history.count(
      same,
      `${session.source}:${entry.key}`,
      session.key,
      input,
      cacheRead,
      cacheWrite,
      output,
    ) === 0
  );
}

export function writeResponse(
  session: SessionRow,
  entry: BundleEntry<'responses'>,
  ledger: UsageLedger,
): void {
  const { key, at, model, inherited, billing, doubt, aside, checkpointNativeId: checkpoint } = entry;
  const { input, cacheRead, cacheWrite, output, reasoning } = entry.usage;
  const usage = { input, cacheRead, cacheWrite, output, reasoning };
  ledger.record(session, { key, usage, checkpoint, at, model, inherited, billing, doubt, aside });
}
