import { z } from 'zod';
import type { Item } from '#shared/model/item.ts';
import { totalTokens } from '#shared/model/usage.ts';
import { digestOf } from '../kit/json-folder/growth.ts';
import { recordsOf } from './approvals/sdks.ts';
import { nestedStates, type RunState } from './state.ts';
import { turnsOf, type Turn } from './turns.ts';
import { innerRequests, responseKeys, sameCounts, spendingOf, type Spent } from './usage.ts';

/** How far the timeline has followed a run, so that the next save shows only what it adds. */
const runProgress = z.object({
  responses: z.number(),
  lastResponse: z.string().nullable(),
  /** The marks of the last turn's entries. Only that turn can still grow. */
  tail: z.array(z.string()),
  lastStep: z.string().nullable(),
  /** The paused runs inside it. */
  get nested(): z.ZodRecord<z.ZodString, typeof runProgress> {
    return z.record(z.string(), runProgress);
  },
});

export const saveProgress = runProgress.extend({
  innerRequests: z.number(),
  /** Its decided calls, as the events that announced them. */
  decided: z.record(z.string(), z.string()),
});

type Progress = z.output<typeof runProgress>;
export type SaveProgress = z.output<typeof saveProgress>;

export interface TurnStep {
  nativeId: string;
  parent: string | null;
  namespace: string;
  agent: string | null;
  items: Item[];
  compacts: boolean;
  /** It begins a nested run, whose model sees nothing of the steps before. */
  startsContext: boolean;
  response?: Spent;
}

interface StepNaming {
  /** Of the run's last new step. The others are named after it. */
  id: string;
  parent: string | null;
  namespace: string;
  /** Shown in the last step, which then exists even if the run has added nothing. */
  events?: Item[];
}

function continues(keys: string[], earlier: Progress | undefined): earlier is Progress {
  return earlier !== undefined && (keys[earlier.responses - 1] ?? null) === earlier.lastResponse;
}

function followRun(
  state: RunState,
  before: Progress | undefined,
  place: StepNaming,
): { steps: TurnStep[]; progress: Progress } {
  const keys = responseKeys(state);
  const earlier = continues(keys, before) ? before : undefined;
  const turns = turnsOf(state, place.namespace !== '');
  const steps: TurnStep[] = [];
  function add({ agent, entries, compacts }: Turn, response?: TurnStep['response']): void {
    const { id, namespace } = place;
    const parent = steps.at(-1)?.nativeId ?? earlier?.lastStep ?? place.parent;
    const items = entries.flatMap((entry) => entry.items);
    const startsContext = namespace !== '' && !earlier && steps.length === 0;
    steps.push({
      nativeId: `${id}.${steps.length}`,
      parent,
      namespace,
      agent,
      items,
      compacts,
      startsContext,
      response,
    });
  }

  for (const [index, turn] of turns.entries()) {
    const [key, response] = [keys[index - 1], state.modelResponses[index - 1]];
    if (!earlier || index > earlier.responses) {
      add(turn, key && response ? spendingOf(key, response) : undefined);
    } else if (index === earlier.responses) {
      const entries = turn.entries.filter(({ mark }) => !earlier.tail.includes(mark));
      if (entries.length > 0) add({ ...turn, entries, compacts: false });
    }
  }
  if (place.events && steps.length === 0)
    add({ agent: state.currentAgent.name, entries: [], compacts: false });
  const last = steps.at(-1);
  if (last) Object.assign(last, { nativeId: place.id, items: [...(place.events ?? []), ...last.items] });

  const lastStep = last?.nativeId ?? earlier?.lastStep ?? null;
  const nested = nestedStates(state).map(([key, inner]): [string, Progress] => {
    const id = digestOf(key);
    const namespace = [place.namespace, inner.currentAgent.name].filter(Boolean).join('|');
    const followed = followRun(inner, earlier?.nested[id], {
      id: `${place.id}/${id}`,
      parent: lastStep,
      namespace,
    });
    steps.push(...followed.steps);
    return [id, followed.progress];
  });
  const tail = turns.at(-1)?.entries.map(({ mark }) => mark) ?? [];
  return {
    steps,
    progress: {
      responses: keys.length,
      lastResponse: keys.at(-1) ?? null,
      tail,
      lastStep,
      nested: Object.fromEntries(nested),
    },
  };
}

function decisionEvents(
  state: RunState,
  earlier: SaveProgress['decided'],
): { events: Item[]; decided: SaveProgress['decided'] } {
  const events: Item[] = [];
  const decided: SaveProgress['decided'] = {};
  const records = recordsOf(state);
  for (const interruption of records.interruptionsOf(state)) {
    const { identity, callId, toolName } = interruption;
    const id = digestOf([identity, callId]);
    const { approved, message } = records.decisionOn(state, interruption) ?? {};
    if (approved !== undefined)
      decided[id] = `${approved ? 'Approved' : 'Rejected'} ${toolName}${message ? `: ${message}` : ''}`;
    if (decided[id] === earlier[id]) continue;
    events.push({
      kind: 'event',
      name: 'decision',
      level: 'info',
      text: decided[id] ?? `The decision on ${toolName} was withdrawn`,
    });
  }
  return { events, decided };
}

export interface Save {
  steps: TurnStep[];
  /** The responses that are new in it, each with the step that it made, if that is known. */
  responses: (Spent & { checkpoint: string | null })[];
  progress: SaveProgress;
}

/** What a save adds to the one before. A save that does not continue it starts a branch of its own. */
export function followSave(state: RunState, id: string, before: SaveProgress | undefined): Save {
  const keys = responseKeys(state);
  const earlier = continues(keys, before) ? before : undefined;
  const { events, decided } = decisionEvents(state, earlier?.decided ?? {});
  const { steps, progress } = followRun(state, earlier, { id, parent: null, namespace: '', events });

  const responses: Save['responses'] = steps.flatMap(({ namespace, response, nativeId }) =>
    namespace === '' && response ? { ...response, checkpoint: nativeId } : [],
  );
  const inner = innerRequests(state, keys);
  const nestedSteps = steps.filter(({ namespace }) => namespace !== '');
  // A version that forgets its usage on loading starts the list again.
  const known = earlier && earlier.innerRequests <= inner.length ? earlier.innerRequests : 0;
  for (const request of inner.slice(known)) {
    const found = nestedSteps.findIndex(
      ({ response }) => response && sameCounts(response.usage, request.usage),
    );
    const [step] = found === -1 ? [] : nestedSteps.splice(found, 1);
    responses.push({ ...request, ...step?.response, key: request.key, checkpoint: step?.nativeId ?? null });
  }
  return {
    steps,
    responses: responses.filter(({ usage }) => totalTokens(usage) > 0),
    progress: { ...progress, innerRequests: inner.length, decided },
  };
}
