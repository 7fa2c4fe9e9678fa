import { asArray, type Json } from '#shared/json.ts';
import { namespaceIn, type FetchedStates } from './new-states.ts';
import { answerIn, type Run, type ServerTask, type ServerThread, type State } from './shapes.ts';
import { errorOf } from './state-rows.ts';

/** An interrupt that the thread stands at, on the innermost task that has it. */
export interface ServerQuestion {
  id: string | null | undefined;
  value: Json;
  state: State;
  task: ServerTask;
  /** Set if the task threw after it had asked. It then holds an answer, which no other replaces. */
  error: string | null;
}

/** A task goes on listing an interrupt that has been answered. */
export function questionsAt(thread: ServerThread, { graphs }: FetchedStates): ServerQuestion[] {
  const hasStopped = thread.status === 'interrupted';
  const isFinished = ({ id, result }: ServerTask): boolean =>
    // JS gives no result for a task that wrote nothing, but then drops its interrupts from the thread.
    result !== null ||
    (hasStopped && Object.hasOwn(thread.interrupts, id) && asArray(thread.interrupts[id]).length === 0);

  function askedIn(namespace: string): ServerQuestion[] {
    const [state] = graphs.get(namespace) ?? [];
    if (!state) return [];
    return state.tasks.flatMap((task) => {
      if (isFinished(task)) return [];
      const inside = namespaceIn(state, task) ?? '';
      const inner = inside.length > namespace.length ? askedIn(inside) : [];
      // A later attempt leaves the error behind.
      const error = task.error === null || hasStopped ? null : errorOf(task);
      // The states of a subagent are read with the root graph's nodes, so they may lack the one that asks.
      const showsItsTasks = Boolean(task.checkpoint) || error !== null;
      const isInside = showsItsTasks && inside !== '' && Boolean(graphs.get(inside)?.[0]?.tasks.length);
      return task.interrupts.flatMap(
        ({ id, value }) =>
          inner.find((question) => question.id === id) ?? (isInside ? [] : { id, value, state, task, error }),
      );
    });
  }
  return askedIn('');
}

/** The runs that took an answer to this id. Older releases give all of a node's questions one id. */
export function answeringRuns(runs: Run[], interruptId: string): Run[] {
  return runs.filter((run) => run.status === 'success' && answerIn(run, interruptId) !== undefined);
}
