import { plural } from '#shared/format.ts';
import { isQuestionOrAnswer, isSettled, type CheckpointEntry } from './rows.ts';

export type ListedCheckpoint = Omit<CheckpointEntry, 'taskIds' | 'asked'>;
/** `id` is its checkpoint's. */
export type ListedWrite = Record<'id' | 'namespace' | 'taskId' | 'channel' | 'stamp', string>;

/** A thread's entries by id, oldest first. Of two checkpoints with one id, the one that is listed last counts. */
export function listEntries(
  checkpoints: ListedCheckpoint[],
  writes: ListedWrite[],
): { entries: Map<string, CheckpointEntry>; skipped: string[] } {
  const entries = new Map(
    checkpoints
      .toSorted((left, right) => Number(left.id > right.id) - Number(left.id < right.id))
      .map((row): [string, CheckpointEntry] => [row.id, { ...row, taskIds: new Set(), asked: false }]),
  );
  const strays: string[] = [];
  for (const write of writes) {
    const entry = entries.get(write.id);
    if (entry?.namespace !== write.namespace) {
      if (isSettled(write.id)) strays.push(write.id);
      continue;
    }
    entry.taskIds.add(write.taskId);
    entry.asked ||= isQuestionOrAnswer(write);
    entry.stamp += `,${write.stamp}`;
  }
  const repeats = checkpoints.filter(({ id, namespace }) => entries.get(id)?.namespace !== namespace);
  const skipped: string[] = [];
  if (repeats[0])
    skipped.push(
      `Skipped ${plural(repeats.length, 'checkpoint')} whose id another namespace has, such as ${repeats[0].id}.`,
    );
  if (strays[0])
    skipped.push(
      `Skipped ${plural(strays.length, 'write')} whose checkpoint is not in the store, such as ${strays[0]}.`,
    );
  return { entries, skipped };
}

/** The task that a subgraph runs in: its namespace ends with `node:<task id>`. */
function taskOfNamespace(namespace: string): string | undefined {
  return /:([^:|]+)(?:\|\d+)?$/.exec(namespace)?.[1];
}

/** The shape of a thread: its branches and subgraphs. */
export class Outline {
  readonly #byId: Map<string, CheckpointEntry>;
  readonly #children: Map<string | null, CheckpointEntry[]>;
  readonly #byTask: Map<string | undefined, CheckpointEntry[]>;
  readonly #asked = new Map<string, boolean>();
  readonly #lastAsked = new Map<string, string | null>();
  /** The newest checkpoint of each namespace, which is where that graph continues. */
  readonly tips: Map<string, CheckpointEntry>;
  /** The oldest of each. */
  readonly firsts: Map<string, CheckpointEntry>;

  constructor(entries: CheckpointEntry[]) {
    this.#byId = new Map(entries.map((entry) => [entry.id, entry]));
    this.#children = Map.groupBy(entries, ({ parent }) => parent);
    this.#byTask = Map.groupBy(entries, ({ namespace }) => taskOfNamespace(namespace));
    this.tips = new Map(entries.map((entry) => [entry.namespace, entry]));
    this.firsts = new Map(entries.toReversed().map((entry) => [entry.namespace, entry]));
  }

  get(id: string | null | undefined): CheckpointEntry | undefined {
    return id == null ? undefined : this.#byId.get(id);
  }

  childrenOf(id: string): CheckpointEntry[] {
    return this.#children.get(id) ?? [];
  }

  /** The checkpoints of the subgraphs that ran in a task. */
  inTask(taskId: string): CheckpointEntry[] {
    return this.#byTask.get(taskId) ?? [];
  }

  /** The last checkpoint of each subgraph that ran from this one. */
  subgraphTipsOf(id: string): CheckpointEntry[] {
    return this.#inside(id).filter((entry) => this.tips.get(entry.namespace) === entry);
  }

  /** Whether the step that ran from this checkpoint asked a question, at any depth. */
  asked(id: string): boolean {
    const asked =
      this.#asked.get(id) ??
      (this.get(id)?.asked === true ||
        this.#inside(id).some((inner) => inner.id > id && this.asked(inner.id)));
    this.#asked.set(id, asked);
    return asked;
  }

  /** The nearest ancestor whose step asked a question. */
  lastAskedBefore(id: string): string | null {
    const older = (child: string): string | null => {
      const parent = this.get(child)?.parent ?? null;
      return parent !== null && parent < child ? parent : null;
    };
    let at = older(id);
    while (at !== null && !this.asked(at))
      at = this.#lastAsked.has(at) ? (this.#lastAsked.get(at) ?? null) : older(at);
    this.#lastAsked.set(id, at);
    return at;
  }

  #inside(id: string): CheckpointEntry[] {
    return [...(this.get(id)?.taskIds ?? [])].flatMap((taskId) => this.inTask(taskId));
  }
}
