// What some steps changed, as far as their recorded edits tell.
import { stepAt } from '#core/library/read/files.ts';
import { countLines } from '#core/library/write/step-edits.ts';
import type { ChangedFile, FileChangeKind, FileDiff } from '#shared/model/files.ts';
import { composeEdits } from './compose.ts';
import { isOutside, pathIn } from './paths.ts';
import { readEdit, type Reader, type RecordedEdit } from './recorded-edits.ts';
import { isInScope, type Scope } from './scope.ts';

/** Adding up edits reads their steps. A list with more than this many to read gives sums instead. */
const MOST_COMPOSED = 1000;
const MOST_SHOWN = 200;

/** One file, followed through its moves. */
export interface Track {
  path: string;
  /** Where it was at the start. Null if it was not there, as far as the session shows. */
  origin: string | null;
  exists: boolean;
  /** Its edits cannot show what became of it, as when another file was moved over it. */
  isOpaque: boolean;
  edits: RecordedEdit[];
}

/** A subgraph hands its messages on to its graph, which then has the same calls again. */
export function editsOnLine(edits: RecordedEdit[], scope: Scope): RecordedEdit[] {
  const branchOf = new Map<string, number | undefined>();
  return edits.filter(({ place, path, record }) => {
    if (!place) return scope.isWhole;
    if (place.position > scope.last || !scope.isOnLine(place)) return false;
    if (!scope.hasSubgraphs) return true;
    const key = `${record.callId} ${path}`;
    if (!branchOf.has(key)) branchOf.set(key, place.branch);
    return branchOf.get(key) === place.branch;
  });
}

/** `known` are files that were there at the start. */
export function tracksOf(edits: RecordedEdit[], scope: Scope, known: string[] = []): Track[] {
  const wasThere = new Map(known.map((path) => [path, true]));
  const tracks = new Map<string, Track>();
  for (const edit of editsOnLine(edits, scope)) {
    const { place, path, kind } = edit;
    const from = edit.movedFrom ?? path;
    if (!place || isInScope(scope, place)) {
      const origin = kind !== 'write' || wasThere.get(from) ? from : null;
      const track = tracks.get(from) ?? { path, origin, exists: true, isOpaque: false, edits: [] };
      tracks.delete(from);
      track.isOpaque ||= tracks.has(path) || (path !== from && wasThere.get(path) === true);
      track.edits.push(edit);
      tracks.set(path, Object.assign(track, { path, exists: kind !== 'delete' }));
    }
    wasThere.set(from, false).set(path, kind !== 'delete');
  }
  return [...tracks.values()].filter(({ origin, exists }) => origin !== null || exists);
}

export async function composeTrack(
  reader: Reader,
  { edits, origin, isOpaque }: Track,
): Promise<string | undefined> {
  const read = [];
  for (const edit of edits) {
    read.push(readEdit(reader, edit));
    await reader.pace();
  }
  return isOpaque ? undefined : composeEdits(read, origin === null);
}

/** In place of one diff, the latest edits as they were recorded. */
export function eachEdit(reader: Reader, { edits }: Track): FileDiff {
  return edits.slice(-MOST_SHOWN).map((edit) => {
    const step = stepAt(reader.library, edit.record.session, edit.record.position);
    return { hunks: readEdit(reader, edit).diff, step: step?.step ?? edit.record.position };
  });
}

export function byPath(left: { path: string }, right: { path: string }): number {
  return left.path < right.path ? -1 : 1;
}

/** Whether it has one edit, which shows the whole change. A write or a deletion may not show the old text. */
function isOneExactEdit({ origin, isOpaque, edits: [edit, other] }: Track): boolean {
  const hidesText = edit?.kind === 'write' ? origin !== null : edit?.kind === 'delete' && edit.removed === 0;
  return !other && !hidesText && !isOpaque;
}

export async function recordedFiles(
  reader: Reader,
  tracks: Track[],
  workspace: string | null,
): Promise<ChangedFile[]> {
  const toRead = tracks.reduce((sum, track) => sum + (isOneExactEdit(track) ? 0 : track.edits.length), 0);
  const files = new Map<string, ChangedFile>();
  const add = (whole: string, change: FileChangeKind, rest: Omit<ChangedFile, 'path' | 'change'>): void => {
    const path = pathIn(workspace, whole);
    // Something has been moved away from here, and something else has come.
    if (files.has(path)) Object.assign(rest, { net: false });
    files.set(path, {
      path,
      change: files.has(path) ? 'modified' : change,
      ...rest,
      ...(isOutside(path) && { outside: true }),
    });
  };
  for (const { origin, path } of tracks)
    if (origin !== null && origin !== path) add(origin, 'deleted', { added: 0, removed: 0, net: true });
  for (const track of tracks) {
    const { origin, path, exists, edits } = track;
    const isPlain = isOneExactEdit(track);
    await reader.pace();
    const diff = isPlain || toRead > MOST_COMPOSED ? undefined : await composeTrack(reader, track);
    const isMoved = origin !== null && origin !== path;
    if (isMoved ? !exists : diff === '' && origin !== null && exists) continue;
    const sum = (count: 'added' | 'removed'): number => edits.reduce((total, edit) => total + edit[count], 0);
    add(path, exists ? (origin === path ? 'modified' : 'added') : 'deleted', {
      added: diff === undefined ? sum('added') : countLines(diff, '+'),
      removed: diff === undefined ? sum('removed') : countLines(diff, '-'),
      net: isPlain || diff !== undefined,
      ...(isMoved && { movedFrom: pathIn(workspace, origin) }),
    });
  }
  return [...files.values()].sort(byPath);
}
