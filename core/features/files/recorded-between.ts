// How the files of two runs differ, as far as their recorded edits tell: undo the one's, then make the other's.
import { countLines } from '#core/library/write/step-edits.ts';
import type { ChangedFile, FileDiff } from '#shared/model/files.ts';
import { composeEdits, reverseHunks } from './compose.ts';
import { isOutside, pathIn } from './paths.ts';
import type { Reader, RecordedEdit } from './recorded-edits.ts';
import { byPath, composeTrack, eachEdit, editsOnLine, tracksOf, type Track } from './recorded.ts';
import type { Scope } from './scope.ts';

export interface Side {
  scope: Scope;
  edits: RecordedEdit[];
  workspace: string | null;
}

export interface Difference {
  file: ChangedFile;
  diff: FileDiff;
}

/** A move counts as a deletion and an addition, both of unknown text. */
function tracksByPath({ scope, workspace }: Side, edits: RecordedEdit[]): Map<string, Track> {
  const tracks = tracksOf(edits, scope).flatMap((track): Track[] => {
    if (track.origin === null || track.origin === track.path) return [track];
    const unknown = { ...track, isOpaque: true };
    return [
      { ...unknown, path: track.origin, exists: false, edits: [] },
      { ...unknown, origin: null },
    ];
  });
  return new Map(tracks.map((track) => [pathIn(workspace, track.path), track]));
}

async function differenceOf(
  reader: Reader,
  path: string,
  left?: Track,
  right?: Track,
): Promise<Difference | null> {
  const wasThere = Boolean(left?.origin ?? right?.origin);
  const [isLeft, isRight] = [left?.exists ?? wasThere, right?.exists ?? wasThere];
  const [undone, made] = [
    left ? await composeTrack(reader, left) : '',
    right ? await composeTrack(reader, right) : '',
  ];
  const both = undone === undefined || made === undefined ? undefined : [reverseHunks(undone), made];
  const hunks =
    both &&
    composeEdits(
      both.map((diff) => ({ kind: 'edit', diff, isApplied: true })),
      false,
    );
  if (isLeft === isRight && (!isLeft || hunks === '')) return null;
  const undoing = (track: Track): FileDiff =>
    eachEdit(reader, track)
      .map((part) => ({ ...part, hunks: reverseHunks(part.hunks) }))
      .reverse();
  const diff =
    hunks === undefined
      ? [...(left ? undoing(left) : []), ...(right ? eachEdit(reader, right) : [])]
      : [{ hunks, step: null }];
  const count = (mark: '+' | '-'): number =>
    diff.reduce((sum, part) => sum + countLines(part.hunks, mark), 0);
  const change = isLeft ? (isRight ? 'modified' : 'deleted') : 'added';
  const counts = { added: count('+'), removed: count('-'), net: hunks !== undefined };
  return { file: { path, change, ...counts, ...(isOutside(path) && { outside: true }) }, diff };
}

/** The two are taken to have started from the same files. */
export async function recordedBetween(reader: Reader, left: Side, right: Side): Promise<Difference[]> {
  const [ofLeft = [], ofRight = []] = [left, right].map(({ edits, scope }) => editsOnLine(edits, scope));
  const nameOf = (edit?: RecordedEdit): string =>
    [edit?.record.callId, edit?.added, edit?.removed, edit?.at].join();
  const parting = ofLeft.findIndex((edit, index) => nameOf(edit) !== nameOf(ofRight[index]));
  const shared = parting < 0 ? ofLeft.length : parting;
  const [undone, made] = [
    tracksByPath(left, ofLeft.slice(shared)),
    tracksByPath(right, ofRight.slice(shared)),
  ];
  const differences: Difference[] = [];
  for (const path of new Set([...undone.keys(), ...made.keys()])) {
    const difference = await differenceOf(reader, path, undone.get(path), made.get(path));
    if (difference) differences.push(difference);
  }
  return differences.sort((one, other) => byPath(one.file, other.file));
}
