import { StepbackError } from '#shared/errors.ts';
import { parseJson } from '#shared/json.ts';
import type { Field, Notice } from '#shared/model/field.ts';
import type { Earlier, History, KeptCheckpoint, KeptRecord } from '../contract/history.ts';
import type { SessionRef } from '../contract/updates.ts';
import {
  SESSION_ITSELF,
  type CheckpointRow,
  type PartRow,
  type SessionRow,
  type StoreRow,
} from '../history-schema.ts';
import { heldBy } from '../holdings.ts';
import { checkpointIdOf, sessionIdOf } from '../ids.ts';
import type { Library } from '../library.ts';
import { readCursors } from '../stores.ts';
import { readConversation } from './conversation.ts';
import { ancestorsOf, findCheckpoint, findHead, findSession, isKeptOut } from './lookup.ts';
import { readDetailRow } from './session-detail.ts';
import { titleOf } from './session-list.ts';
import { readBody, readItems, readParts } from './step-content.ts';

export function refOf({ nativeId, scope }: SessionRow): SessionRef {
  return { nativeId, ...(scope !== null && { scope }) };
}

const KEPT_COLUMNS = [
  'session',
  'nativeId',
  'parent',
  'position',
  'step',
  'namespace',
  'at',
  'durationMs',
  'origin',
  'node',
  'cutOff',
  'next',
] as const;
type KeptRow = Pick<CheckpointRow, (typeof KEPT_COLUMNS)[number]>;

/** Its bytes are read when asked for, so that a source can sort a whole session's records without holding them. */
class LazyRecord implements KeptRecord {
  readonly key: string;
  readonly order: number;
  readonly type: string;
  readonly checkpoint: string | undefined;
  readonly #library: Library;
  readonly #native: number;

  constructor(
    library: Library,
    { name, sortOrder }: PartRow,
    type: string,
    native: number,
    checkpoint?: string,
  ) {
    [this.key, this.order, this.type, this.checkpoint] = [name, sortOrder, type, checkpoint];
    [this.#library, this.#native] = [library, native];
  }

  get bytes(): Uint8Array {
    return this.#library.content.get(this.#native);
  }
}

export function toKeptCheckpoint(row: KeptRow): KeptCheckpoint {
  const { nativeId, parent, namespace, at, durationMs, origin, node } = row;
  return {
    nativeId,
    parent,
    step: row.step ?? row.position,
    namespace,
    at,
    durationMs,
    origin,
    node,
    cutOff: Boolean(row.cutOff),
    next: JSON.parse(row.next) as string[],
  };
}

export function allCheckpoints({ history }: Library, session: SessionRow): CheckpointRow[] {
  return history.all('SELECT * FROM checkpoints WHERE session = ? ORDER BY position', session.key);
}

/** Of the session `:id`. A bundle can name any parent, so what it brings is never a part of a store's session. */
export const IS_ITS_SUBAGENT = `parentId = :id AND relation = 'subagent'
  AND (NOT imported OR :id IN (SELECT id FROM sessions WHERE id = :id AND imported))`;

/** The subagents that a session started itself. One that is its own ancestor is left out, so walks end. */
export function subagentsOf({ history }: Library, session: SessionRow): SessionRow[] {
  return history.all(
    `WITH RECURSIVE line(id) AS (SELECT :id UNION SELECT parentId FROM sessions JOIN line USING (id) WHERE parentId IS NOT NULL)
     SELECT * FROM sessions WHERE ${IS_ITS_SUBAGENT} AND id NOT IN line ORDER BY startedAt, id`,
    { id: session.id },
  );
}

/** The read-only view of a session that its source builds forks, restores and native exports from. */
export function keptHistory(library: Library, session: SessionRow): History {
  const found = <Row>(row: Row | undefined, nativeId: string): Row => {
    if (row !== undefined) return row;
    throw new StepbackError(
      'not-found',
      `The library has no checkpoint "${nativeId}" in session ${session.id}.`,
    );
  };
  const rowOf = (nativeId: string): CheckpointRow =>
    found(findCheckpoint(library, session, nativeId), nativeId);
  /** Several times as quick as the whole row. */
  const keyOf = (nativeId: string): number =>
    found(
      library.history.column<number>(
        'SELECT key FROM checkpoints WHERE id = ?',
        checkpointIdOf(session.id, nativeId),
      )[0],
      nativeId,
    );
  return {
    ref: refOf(session),
    title: titleOf(session),
    cwd: session.cwd,
    address: parseJson(readDetailRow(library, session).address),
    facts: () => {
      const { title, status, startedAt, lastActivityAt, relation } = session;
      const details = readDetailRow(library, session);
      const [fields, notices] = [parseJson<Field[]>(details.fields), parseJson<Notice[]>(details.notices)];
      return { title, status, startedAt, lastActivityAt, relation, fields, notices };
    },
    checkpoints: () =>
      library.history
        .all<KeptRow>(
          `SELECT ${KEPT_COLUMNS.join()} FROM checkpoints WHERE session = ? ORDER BY position`,
          session.key,
        )
        .map(toKeptCheckpoint),
    head: () => {
      const head = findHead(library, session);
      return head ? toKeptCheckpoint(head) : null;
    },
    pathTo: (nativeId) => {
      const last = rowOf(nativeId);
      const earlier = ancestorsOf<KeptRow>(library, last, KEPT_COLUMNS.join()).map(toKeptCheckpoint);
      return [toKeptCheckpoint(last), ...earlier].reverse();
    },
    records: (nativeId) =>
      readParts(library, session.key, nativeId === null ? SESSION_ITSELF : keyOf(nativeId)).flatMap((part) =>
        part.native === null || part.type === null
          ? []
          : new LazyRecord(library, part, part.type, part.native, nativeId ?? undefined),
      ),
    items: (nativeId) => readItems(library, { session: session.key, key: keyOf(nativeId) }),
    conversation: (nativeId) => readConversation(library, { session, checkpoint: rowOf(nativeId) }),
    body: (nativeId) => readBody(library, rowOf(nativeId)),
    subagents: () => subagentsOf(library, session).map((child) => keptHistory(library, child)),
    other: (ref) => findHistory(library, session.source, ref),
  };
}

export function findHistory(library: Library, source: string, ref: SessionRef): History | null {
  const session = findSession(library, sessionIdOf(source, ref));
  return session ? keptHistory(library, session) : null;
}

export function earlierOf(library: Library, store: StoreRow): Earlier {
  return {
    cursors: readCursors(library, store.id),
    isKeptOut: (ref) => isKeptOut(library, store.source, ref),
    removed: Boolean(store.removed),
    *sessions() {
      for (const id of heldBy(library, store.id).keys()) {
        const session = findSession(library, id);
        if (session) yield keptHistory(library, session);
      }
    },
  };
}
