import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findEnd, lineRowReader } from '#core/library/read/line-rows.ts';
import { requireSessionOrStep, requireStep } from '#core/library/read/lookup.ts';
import { findListed, toSession } from '#core/library/read/session-list.ts';
import { readItems } from '#core/library/read/step-content.ts';
import { checkpointsAt } from '#core/library/read/timeline.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Checkpoint } from '#shared/model/checkpoint.ts';
import type { AlignedSteps, ComparedRun, Comparison, Match } from '#shared/model/comparison.ts';
import { oneLine } from '#shared/visible-text.ts';
import { align, type KeyOf, type Pair } from './align.ts';
import { readLine, type LineStep } from './run-line.ts';
import { totalsOf } from './run-totals.ts';

const RECENT_STEPS = 20;
const LAST_WORDS_LENGTH = 600;

interface Run {
  session: SessionRow;
  line: LineStep[];
}

export interface AlignedRow {
  index: number;
  match: Match;
  left: LineStep | null;
  right: LineStep | null;
}

export interface Alignment {
  left: Run;
  right: Run;
  rows: AlignedRow[];
  differences: AlignedRow[];
}

/** Whether a session's steps can be forked at all. */
type Forks = (session: SessionRow) => boolean;

const byContent: KeyOf<LineStep> = ({ digest, node }) => `${digest} ${node}`;
const byShape: KeyOf<LineStep> = ({ kind, node, tools }) =>
  `${kind} ${node} ${tools.map(({ name }) => name).join()}`;
const byKind: KeyOf<LineStep> = ({ kind }) => kind;

function saysSame(left: LineStep, right: LineStep | undefined): boolean {
  return left.digest === right?.digest && left.node === right.node;
}

/** A fork and its parent begin alike, often for most of their steps, and those need no search. */
function alignSteps(left: LineStep[], right: LineStep[]): Pair<LineStep>[] {
  const firstOther = left.findIndex((step, index) => !saysSame(step, right[index]));
  const shared = firstOther === -1 ? left.length : firstOther;
  return left
    .slice(0, shared)
    .map((step, index): Pair<LineStep> => [step, right[index] ?? step])
    .concat(align(left.slice(shared), right.slice(shared), [byContent, byShape, byKind]));
}

function matchOf(left: LineStep | null, right: LineStep | null): Match {
  if (!left || !right) return left ? 'left' : 'right';
  if (!saysSame(left, right)) return 'changed';
  // Some formats keep their state at a few steps only.
  return left.stateDigest && right.stateDigest && left.stateDigest !== right.stateDigest ? 'state' : 'same';
}

/** Each id is a session's, which stands for its last step, or a checkpoint's. */
export function alignRuns(library: Library, leftId: string, rightId: string): Alignment {
  const rowsUpTo = lineRowReader(library);
  const readRun = (id: string): Run => {
    const { session, checkpoint = findEnd(library, session) } = requireSessionOrStep(library, id);
    return { session, line: checkpoint ? readLine(library, rowsUpTo, { session, checkpoint }) : [] };
  };
  const [left, right] = [readRun(leftId), readRun(rightId)];
  const rows = alignSteps(left.line, right.line).map(([was, is], index) => ({
    index,
    match: matchOf(was, is),
    left: was,
    right: is,
  }));
  return { left, right, rows, differences: rows.filter(({ match }) => match !== 'same') };
}

function describeSteps(
  library: Library,
  steps: LineStep[],
  forks: Forks,
): Map<string | undefined, Checkpoint> {
  const described = [...Map.groupBy(steps, ({ session }) => session)].flatMap(([session, own]) =>
    checkpointsAt(
      library,
      session,
      own.map(({ position }) => position),
      forks(session),
    ),
  );
  return new Map(described.map((checkpoint) => [checkpoint.id, checkpoint]));
}

export function describeRows(library: Library, rows: AlignedRow[], forks: Forks): AlignedSteps[] {
  const steps = describeSteps(
    library,
    rows.flatMap(({ left, right }) => [left ?? [], right ?? []].flat()),
    forks,
  );
  return rows.map((row) => ({
    ...row,
    left: steps.get(row.left?.id) ?? null,
    right: steps.get(row.right?.id) ?? null,
  }));
}

function lastWordsOf(library: Library, line: LineStep[]): string | null {
  for (const { id } of line.slice(-RECENT_STEPS).reverse()) {
    const said = readItems(library, requireStep(library, id).checkpoint)
      .filter((item) => item.kind === 'message')
      .findLast(({ role, text }) => role === 'assistant' && text);
    if (said) return oneLine(said.text, LAST_WORDS_LENGTH);
  }
  return null;
}

export function summarizeAlignment(library: Library, alignment: Alignment, forks: Forks): Comparison {
  const { rows, differences } = alignment;
  const describeRun = ({ session, line }: Run): ComparedRun => {
    const listed = findListed(library, session.id);
    if (!listed) throw new StepbackError('not-found', `There is no session "${session.id}".`);
    const [end = null] = describeSteps(library, line.slice(-1), forks).values();
    return {
      session: toSession(listed),
      end,
      isHead: end?.id === findEnd(library, session)?.id,
      lastWords: lastWordsOf(library, line),
      whole: totalsOf(line, 0),
      // Every row before the first difference has a step of each run.
      sinceDivergence: totalsOf(line, differences[0]?.index ?? line.length),
    };
  };
  return {
    left: describeRun(alignment.left),
    right: describeRun(alignment.right),
    rows: rows.length,
    differences: differences.length,
    divergence: describeRows(library, differences.slice(0, 1), forks)[0] ?? null,
  };
}
