import type { ToolMark } from '#shared/model/checkpoint.ts';
import { TROUBLE_KINDS, type TroubleKind } from '#shared/model/trouble.ts';
import type { CheckpointRow, SessionRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { CONTEXT_TOKENS, WITH_RESPONSES } from '../read/usage.ts';
import { updateContextBlocks } from './context-blocks.ts';
import { sumBlocks } from './step-blocks.ts';
import { doneEdits } from './step-edits.ts';
import type { StepTraits } from './step-traits.ts';
import { troublesOf, type Reading, type WatchedStep } from './trouble-rules.ts';

/** A mark depends on no step further back than this, so a change to one step has a bounded reach. */
const REACH = 50;
const STEPS_AT_ONCE = 5000;

type Row = Pick<
  CheckpointRow,
  | 'key'
  | 'nativeId'
  | 'parent'
  | 'position'
  | 'namespace'
  | 'error'
  | 'givenKind'
  | 'tools'
  | 'traits'
  | 'troubles'
  | 'edits'
  | 'deletion'
> &
  Omit<Reading, 'tokens'> & { step: number; contextTokens: number | null };

interface Placed extends WatchedStep {
  position: number;
  namespace: string;
  parent: Placed | undefined;
}

export function troubleBits(kinds: readonly TroubleKind[]): number {
  return kinds.reduce((bits, kind) => bits | (1 << TROUBLE_KINDS.indexOf(kind)), 0);
}

/** A subgraph has a conversation of its own, so its steps are judged apart from the graph's. */
function recentAncestors({ parent, position, namespace }: Placed): Placed[] {
  const ancestors: Placed[] = [];
  for (
    let step = parent;
    step?.namespace === namespace && step.position >= position - REACH;
    step = step.parent
  )
    ancestors.push(step);
  return ancestors;
}

function markRange({ history }: Library, session: SessionRow, first: number, last: number): void {
  // With max(), SQLite takes the other columns from the row that has the maximum.
  const rows = history.all<Row>(
    `SELECT key, nativeId, parent, position, namespace, error, givenKind, tools, traits, troubles, edits, deletion,
       coalesce(step, position) AS step, ${CONTEXT_TOKENS}, cacheRead, cacheWrite, model
     FROM ${WITH_RESPONSES} WHERE checkpoints.session = ? AND position BETWEEN ? AND ? GROUP BY position ORDER BY position`,
    session.key,
    first - REACH,
    last,
  );
  const steps = new Map<string | null, Placed>();
  for (const row of rows) {
    const { position, namespace, error, contextTokens: tokens, model, cacheRead, cacheWrite } = row;
    const step: Placed = {
      ...(JSON.parse(row.traits) as StepTraits),
      position,
      namespace,
      error,
      deletion: row.deletion,
      step: row.step,
      parent: steps.get(row.parent),
      compaction: row.givenKind === 'compaction',
      tools: JSON.parse(row.tools) as ToolMark[],
      reading: tokens ? { tokens, model, cacheRead, cacheWrite } : null,
    };
    steps.set(row.nativeId, step);
    if (position < first) continue;
    const earlier = recentAncestors(step);
    const [found, done] = [troublesOf(step, earlier), doneEdits(step, earlier)];
    const [troubles, edits] = [JSON.stringify(found), done.length > 0 ? JSON.stringify(done) : null];
    if (troubles === row.troubles && edits === row.edits) continue;
    const bits = troubleBits(found.map(({ kind }) => kind));
    history.run(
      'UPDATE checkpoints SET troubles = ?, troubleBits = ?, edits = ? WHERE key = ?',
      troubles,
      bits,
      edits,
      row.key,
    );
  }
}

/** Brings trouble marks, edits and sums up to date after the steps at these positions have changed, or any of them. */
export function markTrouble(library: Library, session: SessionRow, changed: number[] | 'all'): void {
  sumBlocks(library, session.key, changed);
  const count = library.history.count('SELECT checkpointCount FROM sessions WHERE key = ?', session.key);
  updateContextBlocks(library, session.key, count, changed);
  const ranges: { first: number; last: number }[] = changed === 'all' ? [{ first: 0, last: count - 1 }] : [];
  for (const position of changed === 'all' ? [] : changed.toSorted((left, right) => left - right)) {
    const open = ranges.at(-1);
    if (open && position <= open.last + REACH) open.last = position + REACH;
    else ranges.push({ first: position, last: position + REACH });
  }
  for (const { first, last } of ranges) {
    for (let start = first; start <= last; start += STEPS_AT_ONCE)
      markRange(library, session, start, Math.min(last, start + STEPS_AT_ONCE - 1));
  }
}
