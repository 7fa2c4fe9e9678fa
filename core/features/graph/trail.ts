// A session's steps as moves through its graph. They are kept in memory, so a live run costs only its new rows.
import { setImmediate } from 'node:timers/promises';
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { readGraphRows } from '#core/library/read/graph-rows.ts';
import { requireSessionOrStep } from '#core/library/read/lookup.ts';
import { findStore } from '#core/library/stores.ts';
import { moveOf, nestingOf, type Move, type Nesting, type StepColumns } from './moves.ts';

/** A step is read again while it is among the last, since the writes that made it may be saved after it. */
const UNSETTLED_STEPS = 100;
const STEPS_AT_A_TIME = 5000;

/** All steps that made the same move share one of these, so that they can be counted together. */
interface StepKind extends StepColumns {
  move: Move;
}

export interface TrailStep {
  /** Its parent's position, or -1. */
  parent: number;
  /** It begins a run of a subgraph. */
  enters: boolean;
  kind: StepKind;
  branch: number;
}

class Trail {
  /** By position. */
  readonly steps: TrailStep[] = [];
  readonly #kinds = new Map<string, StepKind>();
  readonly #namespaces = new Map<number, string>();
  /** The first step that is not settled. If it has moved, steps were added or dropped before it. */
  #anchor: { position: number; id: string } | undefined;

  /** Reads on, and says whether it has reached the end. */
  advance(library: Library, session: SessionRow): boolean {
    const { steps } = this;
    const from = this.#anchor?.position ?? 0;
    const rows = readGraphRows(library, session, from, STEPS_AT_A_TIME);
    if (this.#anchor && this.#anchor.id !== rows[0]?.id) {
      this.#anchor = undefined;
      return false;
    }
    steps.length = from;
    const tips: number[] = [];
    steps.forEach(({ branch }, position) => (tips[branch] = position));
    for (const { branch, namespace, subgraph, parentPosition, node, next, graph } of rows) {
      const parent = tips[branch] ?? parentPosition ?? -1;
      const above = steps[parent];
      const enters = above !== undefined && this.#namespaces.get(above.branch) !== namespace;
      const kind = this.#kindOf(
        nestingOf({ namespace, subgraph }),
        { node, next, graph },
        enters ? undefined : above?.kind,
      );
      this.#namespaces.set(branch, namespace);
      tips[branch] = steps.push({ parent, enters, kind, branch }) - 1;
    }
    const settled = Math.max(0, rows.length - UNSETTLED_STEPS);
    this.#anchor = rows[settled] && { position: from + settled, id: rows[settled].id };
    return rows.length < STEPS_AT_A_TIME;
  }

  #kindOf(nesting: Nesting, step: StepColumns, parent: StepColumns | undefined): StepKind {
    const key = JSON.stringify([nesting, step.node, step.next, step.graph, parent?.node, parent?.next]);
    const kind = this.#kinds.get(key) ?? { ...step, move: moveOf(nesting, step, parent) };
    this.#kinds.set(key, kind);
    return kind;
  }
}

const lastAsked = new WeakMap<Library, { name: string; trail: Trail }>();

/** Answers from one snapshot. A long session is first read in pieces, so that no decision waits for it. */
export async function withTrail<Result>(
  library: Library,
  id: string,
  answer: (steps: TrailStep[], asked: ReturnType<typeof requireSessionOrStep>) => Result,
): Promise<Result> {
  const { session } = requireSessionOrStep(library, id);
  // A later reader may say more about the same steps.
  const name = `${session.id} ${findStore(library, session.store)?.readerVersion}`;
  const last = lastAsked.get(library);
  const trail = last?.name === name ? last.trail : new Trail();
  lastAsked.set(library, { name, trail });
  for (; ; await setImmediate()) {
    const done = library.read(() => {
      const asked = requireSessionOrStep(library, id);
      return trail.advance(library, asked.session) && { result: answer(trail.steps, asked) };
    });
    if (done) return done.result;
  }
}

/** Marks with 1 the step at `end`, its ancestors, and what the subgraphs that they started had done by then. */
export function pathTo(steps: TrailStep[], end: number): Uint8Array {
  const line = new Uint8Array(steps.length);
  for (let position = end; position >= 0; position = steps[position]?.parent ?? -1) line[position] = 1;

  // A step that was run twice started its subgraph twice. Each run belongs to the child that came next.
  const nextChild = new Int32Array(steps.length);
  const elsewhere = new Set<number>();
  for (let position = end; position >= 0; position--) {
    const { parent = -1, enters } = steps[position] ?? {};
    const child = nextChild[parent];
    if (!enters) nextChild[parent] = position;
    else if (child && line[parent] && !line[child]) elsewhere.add(position);
  }

  const path = line.slice();
  steps.slice(0, end).forEach(({ parent, enters }, position) => {
    if (path[parent] && (enters ? !elsewhere.has(position) : !line[parent])) path[position] = 1;
  });
  return path;
}
