import { readAudit } from '#core/approvals/audit.ts';
import { toApproval } from '#core/approvals/list.ts';
import type { ApprovalRow } from '#core/library/approvals-schema.ts';
import { SESSION_ITSELF, type ResponseRow } from '#core/library/history-schema.ts';
import { checkpointIdOf } from '#core/library/ids.ts';
import type { Library } from '#core/library/library.ts';
import { findParent, type Step } from '#core/library/read/lookup.ts';
import { readDetailRow } from '#core/library/read/session-detail.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { readBody, readParts } from '#core/library/read/step-content.ts';
import { listCheckpoints } from '#core/library/read/timeline.ts';
import { usageOf } from '#core/library/read/usage.ts';
import { parseJson } from '#shared/json.ts';
import { bundlePart, bundleRecord } from './bundle-records.ts';
import { selectForExport, type ExportTarget, type SelectedSession } from './selection.ts';

export const BUNDLE_FORMAT = 'stepback-bundle';
export const BUNDLE_VERSION = 1;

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

function checkpointEntry(library: Library, step: Step): object {
  const { session, checkpoint } = step;
  const [summary] = listCheckpoints(library, session, { offset: checkpoint.position, limit: 1 }, true).rows;
  const parent = findParent(library, step);
  const parentParts = parent ? readParts(library, session.key, parent.key) : [];
  const { state = null, fields = [], context = null } = readBody(library, checkpoint);
  const revisions = library.history.all<{ name: string; type: string; native: number; replacedAt: number }>(
    'SELECT * FROM revisions WHERE session = ? AND checkpoint = ? ORDER BY replacedAt',
    session.key,
    checkpoint.key,
  );
  const {
    id,
    nativeId,
    parentId,
    step: number,
    namespace,
    at,
    durationMs,
    origin,
    kind,
    node,
    next,
  } = summary ?? {};
  return {
    id,
    nativeId,
    parentId,
    parentNativeId: checkpoint.parent,
    order: checkpoint.sortOrder,
    step: number,
    namespace,
    at,
    durationMs,
    origin,
    kind,
    node,
    next,
    preview: summary?.preview,
    error: checkpoint.error,
    usage: summary?.usage,
    forkObstacle: checkpoint.forkObstacle,
    forkInstead: checkpoint.forkInstead,
    state,
    fields,
    context,
    parts: readParts(library, session.key, checkpoint.key).map((part) =>
      bundlePart(library, part, parentParts),
    ),
    revisions: revisions.map(({ name, type, native, replacedAt }) => ({
      key: name,
      replacedAt,
      native: bundleRecord(library, type, native, null),
    })),
  };
}

function approvalEntry(library: Library, row: ApprovalRow): object {
  const { id, checkpointId, state, calls, question, answer, detail, requestedAt, updatedAt } = toApproval(
    library,
    row,
  );
  return {
    id,
    checkpointId,
    state,
    calls,
    question,
    answer,
    detail,
    requestedAt,
    updatedAt,
    audit: readAudit(library, id),
  };
}

function sessionEntry(
  library: Library,
  { session, checkpoints }: SelectedSession,
  whole: boolean,
): Iterable<string> {
  const { history, approvals } = library;
  const selected = new Set<string | null>(checkpoints.map(({ id }) => id));
  const includes = (checkpointId: string | null): boolean => whole || selected.has(checkpointId);
  const responses = history
    .all<ResponseRow>('SELECT * FROM responses WHERE session = ? ORDER BY at, response', session.key)
    .map((row) => ({
      ...row,
      checkpointId: row.checkpoint === null ? null : checkpointIdOf(session.id, row.checkpoint),
    }))
    .filter((row) => includes(row.checkpointId));
  const approvalRows = approvals
    .all<ApprovalRow>('SELECT * FROM approvals WHERE sessionId = ? ORDER BY requestedAt, id', session.id)
    .filter((row) => includes(row.checkpointId));

  const {
    id,
    source,
    nativeId,
    scope,
    cwd,
    project,
    worktree,
    branch,
    model,
    status,
    startedAt,
    lastActivityAt,
  } = session;
  const { parentId, relation, parentCheckpoint, parentCall } = session;
  const { fields, notices } = readDetailRow(library, session);
  const head = {
    id,
    source,
    nativeId,
    scope,
    title: titleOf(session),
    cwd,
    project,
    worktree,
    branch,
    model,
    status,
    startedAt,
    lastActivityAt,
    head: session.head,
    parentId,
    relation,
    parentCheckpoint,
    parentCall,
    usage: usageOf(session),
    fields: parseJson(fields),
    notices: parseJson(notices),
  };
  // A session's own records may hold its later steps, which a checkpoint's export must not give away.
  const ownParts = whole ? readParts(library, session.key, SESSION_ITSELF) : [];
  return streamObject(head, {
    checkpoints: lazily(checkpoints, (checkpoint) => checkpointEntry(library, { session, checkpoint })),
    parts: lazily(ownParts, (part) => bundlePart(library, part, [])),
    responses: lazily(responses, (row) => ({
      key: row.response.slice(source.length + 1),
      checkpointId: row.checkpointId,
      at: row.at,
      model: row.model,
      originId: row.origin,
      inherited: !row.owned,
      usage: usageOf(row),
    })),
    approvals: lazily(approvalRows, (row) => approvalEntry(library, row)),
  });
}

/** Self-contained, versioned JSON. The same history always gives the same bytes. */
export function* bundleChunks(library: Library, target: ExportTarget): Generator<string> {
  const head = {
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    sessionId: target.session.id,
    checkpointId: target.checkpoint?.id ?? null,
  };
  const sessions = selectForExport(library, target).map((selected) =>
    sessionEntry(library, selected, !target.checkpoint),
  );
  yield* streamObject(head, { sessions });
  yield '\n';
}
