import type { Page } from '#shared/api.ts';
import type { Checkpoint } from '#shared/model/checkpoint.ts';
import { TROUBLE_KINDS, type TroubleCounts, type TroubleKind } from '#shared/model/trouble.ts';
import type { SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { troubleBits } from '../write/trouble.ts';
import { checkpointsAt } from './timeline.ts';

const MARKED = `checkpoints INDEXED BY checkpoints_in_trouble
  WHERE session = :session AND troubleBits > 0 AND troubleBits & :bits`;

function marked(session: SessionRow, kinds: readonly TroubleKind[]): { session: number; bits: number } {
  return { session: session.key, bits: troubleBits(kinds) };
}

function countMarked(
  { history }: Library,
  session: SessionRow,
  kinds: readonly TroubleKind[],
  before = Infinity,
): number {
  return history.count(`SELECT count(*) FROM ${MARKED} AND position < :before`, {
    ...marked(session, kinds),
    before,
  });
}

export function countTrouble(library: Library, session: SessionRow): TroubleCounts {
  const counts = TROUBLE_KINDS.map((kind) => [kind, countMarked(library, session, [kind])]);
  return {
    any: countMarked(library, session, TROUBLE_KINDS),
    ...Object.fromEntries(counts),
  } as TroubleCounts;
}

export function listTrouble(
  library: Library,
  session: SessionRow,
  { kinds, offset, limit }: { kinds: readonly TroubleKind[]; offset: number; limit: number },
  sourceForks: boolean,
): Page<Checkpoint> {
  const positions = library.history.column<number>(
    `SELECT position FROM ${MARKED} ORDER BY position LIMIT :limit OFFSET :offset`,
    { ...marked(session, kinds), limit, offset },
  );
  return {
    total: countMarked(library, session, kinds),
    rows: checkpointsAt(library, session, positions, sourceForks),
  };
}

/** Where a position lies among the marked steps: how many come before it, and whether it is one of them. */
export function placeInTrouble(
  library: Library,
  session: SessionRow,
  kinds: readonly TroubleKind[],
  position: number,
): { before: number; marked: boolean; total: number } {
  const before = countMarked(library, session, kinds, position);
  return {
    before,
    marked: countMarked(library, session, kinds, position + 1) > before,
    total: countMarked(library, session, kinds),
  };
}
