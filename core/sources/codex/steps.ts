import type { CheckpointUpdate, Part, SessionUpdate, UsageUpdate } from '#core/library/contract/updates.ts';
import type { Item } from '#shared/model/item.ts';
import { systemMessage } from './injected.ts';
import type { OpenStep, RolloutState } from './state.ts';

/** Room for the steps of one reverted rollout between two milliseconds. */
const STEPS_PER_MS = 1024;

export const INSTRUCTIONS_KEY = 'instructions';

function forkObstacle({ phase, output, unanswered }: OpenStep): string | null {
  if (unanswered > 0)
    return 'A tool call in this step has no result. Codex would tell the model that it was aborted.';
  if (phase === 'opening') return 'This step holds no prompt or response to continue from.';
  if (phase !== 'response' || output === 'other') return null;
  return output === 'reasoning'
    ? 'This step ends with reasoning alone, which the model’s API may refuse.'
    : 'The response in this step is not complete.';
}

/** Sorts a rollout's lines into steps, and collects what changed for the next batch. */
export class Steps {
  readonly state: RolloutState;
  /** The lines are another thread's, read as the history of a fork. */
  readonly replaying: boolean;
  /** The time of the line being read. */
  at: number | null = null;
  #checkpoints = new Map<string, CheckpointUpdate & { parts: Part[] }>();
  #loose: Part[] = [];
  #usage: UsageUpdate[] = [];

  constructor(state: RolloutState, replaying: boolean) {
    this.state = state;
    this.replaying = replaying;
  }

  /** What a subagent was given of its parent's history is context, and not steps of its own. */
  get inParentHistory(): boolean {
    return this.state.inherited && Boolean(this.state.header?.subagent);
  }

  update(nativeId: string): CheckpointUpdate & { parts: Part[] } {
    let update = this.#checkpoints.get(nativeId);
    if (!update) this.#checkpoints.set(nativeId, (update = { nativeId, parts: [] }));
    return update;
  }

  /** Ordinals start again at a revert's cut, so its steps sort by when it was made. */
  #nextOrder(): number {
    const { header, order, stepCount } = this.state;
    return !this.replaying && header?.revertedAt ? header.revertedAt * STEPS_PER_MS + stepCount : order;
  }

  #settle(): void {
    const { step } = this.state;
    const update = step && this.#checkpoints.get(step.id);
    if (!update) return;
    const reason = forkObstacle(step);
    update.forkObstacle = reason === null ? null : { reason };
  }

  /** A step is named after its turn, so that it keeps its id in every copy. Outside any turn, after its first line. */
  open(phase: OpenStep['phase']): OpenStep {
    const { state } = this;
    this.#settle();
    const id = state.turn ? `${state.turn}.${state.stepsInTurn++}` : `${state.name?.rollout}.L${state.order}`;
    const parent = state.head;
    const reset = { kind: null, preview: null, error: null, durationMs: null };
    Object.assign(this.update(id), reset, {
      parent,
      order: this.#nextOrder(),
      at: this.at,
      // A file that was rewritten has other lines for the same step.
      dropOtherParts: !this.replaying,
    });
    state.stepCount += 1;
    state.firstStep ??= id;
    state.head = id;
    state.step = {
      id,
      parent,
      phase,
      since: state.at,
      output: null,
      unanswered: 0,
      hasResults: false,
      hasUsage: false,
      batched: false,
      webSearches: 0,
    };
    return state.step;
  }

  /** The step that something of this kind begins. */
  begin(phase: OpenStep['phase']): OpenStep {
    const { step } = this.state;
    if (step?.phase !== 'opening')
      return this.open(this.inParentHistory && phase !== 'compaction' ? 'opening' : phase);
    if (!this.inParentHistory || phase === 'compaction') step.phase = phase;
    return step;
  }

  /** The response that more of the model's output belongs to. */
  response(isCall = false): OpenStep {
    const { step, header } = this.state;
    if (step?.phase === 'response') {
      if (step.batched && (step.hasUsage || isCall)) return step;
      if (!step.hasResults && !(step.hasUsage && step.output)) return step;
    }
    return Object.assign(this.begin('response'), { batched: header?.bare ?? false });
  }

  /** The next request to the model has begun. */
  endBatch(): void {
    if (this.state.step?.output) this.state.step.batched = false;
  }

  /** The instructions go with the first prompt, since a step of their own would be an empty one. */
  #instruct({ id, phase }: OpenStep): void {
    const { state } = this;
    if (!state.instructions || phase === 'opening') return;
    const items = [{ ...systemMessage('system-prompt', state.instructions), key: INSTRUCTIONS_KEY }];
    this.update(id).parts.push({ key: INSTRUCTIONS_KEY, order: state.header?.order, items });
    [state.instructions, state.instructed] = [null, true];
  }

  /** The step for something else that the model reads. A compaction's own context is already complete. */
  current(): OpenStep {
    const { step } = this.state;
    return step && step.phase !== 'compaction' ? step : this.open('opening');
  }

  /** The step has lasted until this line. */
  extend({ id, since }: OpenStep): void {
    if (since && this.at && !this.state.inherited) this.update(id).durationMs = Math.max(0, this.at - since);
  }

  /** Keeps the line being read, in the current step or else with the session. */
  keep(bytes: Uint8Array, items: Item[]): void {
    const { order, name } = this.state;
    const shown = this.inParentHistory
      ? items.flatMap((item) => (item.kind === 'event' ? [] : { ...item, carried: true }))
      : items;
    const step = this.state.step ?? (shown.length > 0 ? this.open('opening') : null);
    if (step) this.#instruct(step);
    const native = { type: 'json', bytes };
    if (step)
      this.update(step.id).parts.push({ key: String(order), order, native, items: shown, unique: true });
    else if (!this.replaying)
      this.#loose.push({ key: `${name?.rollout}:${order}`, order, native, unique: true });
  }

  /** Changes what an earlier line shows. */
  revise(step: string, order: number, items: Item[]): void {
    const { parts } = this.update(step);
    const part = parts.findLast((each) => each.order === order);
    if (part) part.items = items;
    else parts.push({ key: String(order), order, items });
  }

  count(usage: UsageUpdate): void {
    this.#usage.push(usage);
  }

  take(): Required<Pick<SessionUpdate, 'checkpoints' | 'parts' | 'usage'>> {
    this.#settle();
    const taken = { checkpoints: [...this.#checkpoints.values()], parts: this.#loose, usage: this.#usage };
    [this.#checkpoints, this.#loose, this.#usage] = [new Map(), [], []];
    return taken;
  }
}
