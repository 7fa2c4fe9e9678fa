import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import {
  editingSteps,
  findPlace,
  stepAt,
  subagentRows,
  type EditingRow,
  type Place,
} from '#core/library/read/files.ts';
import { findCheckpoint, findSession } from '#core/library/read/lookup.ts';
import { relate } from '#core/library/read/session-detail.ts';
import type { ListedRow } from '#core/library/read/session-list.ts';
import { readItems } from '#core/library/read/step-content.ts';
import { editorsIn, type DoneEdit, type EditKind } from '#core/library/write/step-edits.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Source } from '#core/sources/source.ts';
import type { LineCounts } from '#shared/model/files.ts';
import type { Edit } from './compose.ts';
import { wholePath } from './paths.ts';
import { isInScope, scopeOf } from './scope.ts';

const STEPS_AT_ONCE = 2000;

export interface Reader {
  library: Library;
  sources: readonly Source[];
  /** Gives other work its turn. */
  pace: () => Promise<void>;
}

export interface RecordedEdit extends LineCounts {
  /** A subagent's edit is placed at the step that started it. Null if that is not known. */
  place: Place | null;
  at: number | null;
  /** Whole, where the run's folder is known. */
  path: string;
  movedFrom: string | null;
  kind: EditKind;
  /** Where its diff is: `index` counts the files of the call. */
  record: { session: SessionRow; position: number; callId: string; index: number };
}

/** Null where the format records none. */
export function folderOf(sources: readonly Source[], session: SessionRow): string | null {
  return sources.find(({ name }) => name === session.source)?.guessesFolder ? null : session.cwd;
}

function editsOfStep(session: SessionRow, cwd: string | null, row: EditingRow): RecordedEdit[] {
  const { position: stepPosition, branch, at } = row;
  const byCall = Map.groupBy(JSON.parse(row.edits) as DoneEdit[], ([, callId]) => callId);
  return [...byCall.values()].flatMap((edits) =>
    edits.flatMap(([position, callId, named, kind, added, removed], index) => {
      const [path = '', movedFrom = null] = named
        .split(' → ', 2)
        .map((each) => wholePath(cwd, each))
        .reverse();
      if (kind === 'edit' && movedFrom === null && added + removed === 0) return [];
      const record = { session, position, callId, index };
      return { place: { position: stepPosition, branch }, at, path, movedFrom, kind, added, removed, record };
    }),
  );
}

/** On every branch, in timeline order. */
export async function ownEdits(
  { library, sources, pace }: Reader,
  session: SessionRow,
): Promise<RecordedEdit[]> {
  const edits: RecordedEdit[][] = [];
  for (let after: number | undefined = -1; after !== undefined; await pace()) {
    const rows: EditingRow[] = editingSteps(library, session, after, STEPS_AT_ONCE);
    edits.push(rows.flatMap((row) => editsOfStep(session, folderOf(sources, session), row)));
    after = rows[STEPS_AT_ONCE - 1]?.position;
  }
  return edits.flat();
}

interface Subagent {
  agent: SessionRow;
  /** The step of the session that it goes back to. */
  place: Place | null;
}

/** At any depth, with those that a fork's inherited steps started. Lineage may go round in a circle. */
export function placedSubagents(library: Library, session: SessionRow, seen = [session.id]): Subagent[] {
  const childrenOf = (id: string): ListedRow[] =>
    subagentRows(library, id).filter((row) => row.id !== session.id);
  const family = (agent: SessionRow): SessionRow[] => [agent, ...childrenOf(agent.id).flatMap(family)];
  const children = childrenOf(session.id);
  const related = relate(library, session, children);
  const own = children.flatMap((child, index) => {
    const place = findPlace(library, related[index]?.parentCheckpointId ?? null);
    return family(child).map((agent) => ({ agent, place }));
  });
  const parent = session.relation === 'fork' ? findSession(library, session.parentId) : undefined;
  if (!parent || seen.includes(parent.id)) return own;
  const inherited = placedSubagents(library, parent, [...seen, parent.id]).flatMap(
    ({ agent, place: there }) => {
      const step =
        there && findCheckpoint(library, session, stepAt(library, parent, there.position)?.nativeId ?? null);
      const isCopied = own.some(({ place }) => place?.position === step?.position);
      return step && !isCopied ? { agent, place: { position: step.position, branch: step.branch } } : [];
    },
  );
  return [...inherited, ...own];
}

/** A session's edits with those of its subagents, in the order in which they were made. */
export async function readEdits(reader: Reader, session: SessionRow): Promise<RecordedEdit[]> {
  const { library } = reader;
  const own = await ownEdits(reader, session);
  const delegated: RecordedEdit[] = [];
  for (const { agent, place } of placedSubagents(library, session)) {
    const scope = scopeOf(library, { id: agent.id });
    for (const edit of await ownEdits(reader, agent))
      if (edit.place && isInScope(scope, edit.place)) delegated.push({ ...edit, place });
  }
  if (delegated.length === 0) return own;
  const edits = [...own, ...delegated];
  const isTimed = edits.every(({ at }) => at !== null);
  const order = ({ at, place }: RecordedEdit): number =>
    (isTimed ? at : place?.position) ?? Number.MAX_SAFE_INTEGER;
  return edits.sort((left, right) => order(left) - order(right));
}

export function readEdit({ library, sources }: Reader, { kind, record }: RecordedEdit): Edit {
  const { session, position, callId, index } = record;
  const step = stepAt(library, session, position);
  const items = step ? readItems(library, step) : [];
  const editor = editorsIn(items).get(callId);
  const file = editor?.files[index];
  const call = items.findLast((item) => item.kind === 'tool-call' && item.callId === callId);
  const changes =
    call?.kind === 'tool-call' &&
    sourceNamed(sources, session.source).fileChanges?.(call.name, call.arguments);
  const change =
    changes && changes.changes.length === editor?.files.length ? changes.changes[index] : undefined;
  const isApplied = editor?.item.kind === 'tool-result' && !file?.inexact;
  return { kind, diff: file?.diff ?? '', isApplied, apply: change?.apply };
}

export function pathsOf({ path, movedFrom }: RecordedEdit): string[] {
  return movedFrom === null ? [path] : [movedFrom, path];
}
