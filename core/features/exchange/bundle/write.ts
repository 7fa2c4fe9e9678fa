import { SESSION_ITSELF, type ResponseRow } from '#core/library/history-schema.ts';
import { checkpointIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import { readDetailRow } from '#core/library/read/session-detail.ts';
import { findListed, titleOf, toSession } from '#core/library/read/session-list.ts';
import { readParts } from '#core/library/read/step-content.ts';
import { readResponses } from '#core/library/read/usage.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import { BUNDLE_FORMAT } from '#core/sync/bundle-opening.ts';
import { parseJson } from '#shared/json.ts';
import type { Field, Notice } from '#shared/model/field.ts';
import { addUsage, BILLING_FACTS, NO_TOKENS } from '#shared/model/usage.ts';
import {
  selectForExport,
  type ExportContext,
  type ExportTarget,
  type SelectedSession,
} from '../selection.ts';
import { approvalEntry, approvalsOf } from './approvals.ts';
import { checkpointEntries, partEntry } from './checkpoint-entry.ts';
import { BUNDLE_VERSION } from './format.ts';
import { encodeBytes } from './records.ts';
import type { BundleEntry, SessionHead } from './schema.ts';

/** An object whose lists are written an entry at a time, each on its own line, so that size is no limit. */
function* streamObject(head: object, lists: Record<string, Iterable<Iterable<string>>>): Generator<string> {
  yield JSON.stringify(head).slice(0, -1);
  for (const [name, entries] of Object.entries(lists)) {
    let separator = '\n';
    yield `,\n"${name}":[`;
    for (const entry of entries) {
      yield separator;
      yield* entry;
      separator = ',\n';
    }
    yield ']';
  }
  yield '}';
}

function lazily<Row>(rows: Row[], entryOf: (row: Row) => object): Iterable<string[]> {
  return rows.values().map((row) => [JSON.stringify(entryOf(row))]);
}

function exampleKindOf(library: Library, id: string): SessionHead['example'] {
  const row = findListed(library, id);
  if (!row?.example) return undefined;
  return toSession(row).demo ? 'demo' : 'example';
}

function headOf(
  { library, sources, redactor }: ExportContext,
  { session, cut }: SelectedSession,
  responses: BundleEntry<'responses'>[],
): SessionHead {
  const { cwd, project, worktree, branch, model, parentCall } = session;
  const { fields, notices, address } = readDetailRow(library, session);
  const { layoutSchema } = sourceNamed(sources, session.source);
  const owned = responses.filter(({ inherited }) => !inherited).map(({ usage }) => usage);
  return {
    id: session.id,
    source: session.source,
    nativeId: redactor.identifier(session.nativeId),
    scope: session.scope,
    ...redactor.value({ title: titleOf(session), cwd, project, worktree, branch, model, parentCall }),
    status: session.status,
    startedAt: session.startedAt,
    lastActivityAt: session.lastActivityAt,
    head: cut?.head ?? session.head,
    parentId: session.parentId,
    relation: session.relation,
    parentCheckpoint: session.parentCheckpoint,
    partial: Boolean(cut || session.partial),
    redacted: Boolean(redactor.masks || session.redacted),
    example: exampleKindOf(library, session.id),
    usage: responses.length > 0 ? owned.reduce(addUsage, NO_TOKENS) : null,
    // It is the cost of the whole session.
    recordedCost: cut ? undefined : (session.recordedCost ?? undefined),
    fields: redactor.value(parseJson<Field[]>(fields)),
    // Commands to copy are of this machine, and nobody should run one that came in a file.
    notices: redactor.value(parseJson<Notice[]>(notices).map(({ snippets: _snippets, ...notice }) => notice)),
    layout: layoutSchema?.safeParse(parseJson(address)).data ?? null,
  };
}

function responseEntry({ session }: SelectedSession, row: ResponseRow): BundleEntry<'responses'> {
  const { input, cacheRead, cacheWrite, output, reasoning } = row;
  const billing = BILLING_FACTS.flatMap((fact) => (row[fact] === null ? [] : [[fact, row[fact]]]));
  return {
    key: row.response.slice(session.source.length + 1),
    checkpointId: row.checkpoint === null ? null : checkpointIdOf(session.id, row.checkpoint),
    checkpointNativeId: row.checkpoint,
    at: row.at,
    model: row.model,
    inherited: !row.owned,
    usage: { input, cacheRead, cacheWrite, output, reasoning },
    billing: billing.length > 0 ? Object.fromEntries(billing) : undefined,
    doubt: row.doubt ?? undefined,
    aside: row.aside ? true : undefined,
  };
}

function ownParts(context: ExportContext, { session, cut }: SelectedSession): Iterable<string[]> {
  if (!cut) {
    const parts = readParts(context.library, session.key, SESSION_ITSELF);
    return lazily(parts, (part) => partEntry(context, part));
  }
  return lazily(cut.records, (record): BundleEntry<'parts'> => {
    const native = { type: record.type, ...encodeBytes(context.redactor.record(record)) };
    return { key: record.key, order: record.order, items: [], native };
  });
}

function sessionEntry(context: ExportContext, selected: SelectedSession): Iterable<string> {
  const { library, redactor } = context;
  const { session, checkpoints, cut } = selected;
  const ids = new Set<string | null>(checkpoints.map(({ id }) => id));
  const isIncluded = (entry: { checkpointId: string | null }): boolean => !cut || ids.has(entry.checkpointId);
  const responses = readResponses(library, session)
    .map((row) => responseEntry(selected, row))
    .filter(isIncluded);
  return streamObject(headOf(context, selected, responses), {
    checkpoints: checkpointEntries(context, selected).map((entry) => [JSON.stringify(entry)]),
    parts: ownParts(context, selected),
    responses: lazily(responses, (entry) => ({
      ...entry,
      model: redactor.value(entry.model),
      billing: entry.billing && redactor.value(entry.billing),
    })),
    approvals: lazily(approvalsOf(library, session.id).filter(isIncluded), (row) =>
      redactor.value(approvalEntry(library, row)),
    ),
  });
}

/** Self-contained, versioned JSON. The same history always gives the same bytes. */
export function* bundleChunks(context: ExportContext, targets: ExportTarget[]): Generator<string> {
  const selected = targets.map(({ session, checkpoint }) => (checkpoint ?? session).id);
  const sessions = selectForExport(context, targets).map((each) => sessionEntry(context, each));
  yield* streamObject({ format: BUNDLE_FORMAT, version: BUNDLE_VERSION, selected }, { sessions });
  yield '\n';
}
