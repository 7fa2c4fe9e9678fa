// Each state repeats the whole conversation, so only those after the last one that was read are fetched.
import { isJsonObject, type Json, type JsonObject } from '#shared/json.ts';
import { LIMITS } from '#shared/limits.ts';
import { nullOn } from './connection.ts';
import type { Server } from './routes.ts';
import { answerIn, isInterruptId, resumeOf, type Run, type ServerTask, type State } from './shapes.ts';
import type { ServerStep } from './state-rows.ts';

const FIRST_PAGE = { new: 20, known: 3 };
const LARGEST_PAGE = 200;
const PAGE_BYTES = 8_000_000;
const MAX_GRAPHS = 10_000;

/** Where a task's subgraph would have its states. The server names it only for one that the graph declares. */
export function namespaceIn(
  { namespace }: State,
  { id, name, checkpoint, error }: ServerTask,
): string | null {
  if (checkpoint) return checkpoint.checkpoint_ns;
  // A tool may run a subagent, and JS leaves out the namespace of a task that threw.
  return name === 'tools' || error !== null ? `${namespace && `${namespace}|`}${name}:${id}` : null;
}

export interface FetchedStates {
  /** Each graph's states since the tip that was known, that one included, newest first. */
  graphs: Map<string, State[]>;
  /** It was too large, so its oldest states are missing. */
  isCut: boolean;
}

/** `tips` has the newest state that was read of each graph. Without it, only each graph's newest is fetched. */
export async function fetchStates(
  server: Server,
  threadId: string,
  tips: ReadonlyMap<string, { id: string }> | null,
): Promise<FetchedStates> {
  const graphs = new Map<string, State[]>();
  let bytes = 0;
  const isFull = (): boolean => bytes > LIMITS.documentBytes || graphs.size > MAX_GRAPHS;

  async function fetchGraph(namespace: string, isGuess: boolean): Promise<void> {
    const tip = tips?.get(namespace)?.id ?? '';
    const states: State[] = [];
    graphs.set(namespace, states);
    for (let limit = tips ? FIRST_PAGE[tip ? 'known' : 'new'] : 1; ;) {
      const asking = server.history(threadId, namespace, limit, states.at(-1));
      // An older server refuses a namespace that its graph does not declare.
      const page = (await (isGuess ? asking.catch(nullOn()) : asking)) ?? [];
      const reached = page.findIndex(({ id }) => id <= tip);
      const taken = reached < 0 ? page : page.slice(0, reached + 1);
      const size = taken.reduce((sum, state) => sum + state.bytes.length, 0);
      bytes += size;
      states.push(...taken);
      for (const state of taken) await fetchSubgraphs(state);
      if (!tips || reached >= 0 || page.length < limit || isFull()) return;
      limit = Math.min(LARGEST_PAGE, Math.ceil((PAGE_BYTES * page.length) / size));
    }
  }

  async function fetchSubgraphs(state: State): Promise<void> {
    for (const task of state.tasks) {
      const namespace = namespaceIn(state, task);
      if (namespace !== null && !graphs.has(namespace) && !isFull())
        await fetchGraph(namespace, !task.checkpoint);
    }
  }

  await fetchGraph('', false);
  return { graphs, isCut: isFull() };
}

function isBare(resume: Json | undefined): resume is Json {
  return resume != null && !(isJsonObject(resume) && Object.keys(resume).every(isInterruptId));
}

/** Only runs hold answers: under the interrupt's id or, in the run that made the next state, without one. */
export function withAnswers(states: State[], runs: Run[]): ServerStep[] {
  const nextRuns = new Map(states.map(({ parent, metadata }) => [parent, metadata.run_id]));
  return states.map((state) => {
    const answers: JsonObject = {};
    for (const { id, interrupts } of state.tasks) {
      const interruptId = interrupts.at(-1)?.id;
      if (!isInterruptId(interruptId)) continue;
      const given = runs.map((run) => {
        const resume = resumeOf(run);
        return run.run_id === nextRuns.get(state.id) && isBare(resume) ? resume : answerIn(run, interruptId);
      });
      const answer = given.findLast((each) => each !== undefined);
      if (answer !== undefined) answers[id] = answer;
    }
    return { ...state, answers };
  });
}
