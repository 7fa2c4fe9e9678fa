import type { History } from '#core/library/contract/history.ts';
import type { SessionRef } from '#core/library/contract/updates.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import { asArray, asObject, parseJson, sameJson, type JsonObject } from '#shared/json.ts';
import type { ForkRequest, PreparedFork } from '../../source.ts';
import { refOf } from '../decode/ref.ts';
import { START } from '../decode/rows.ts';
import { Draft } from '../edit/draft.ts';
import { forkContent, SUBGRAPH_RESTARTS } from '../fork/content.ts';
import { SEEDED } from './batches.ts';
import { serverGuidance } from './guidance.ts';
import { keptGraph, keptMetadata, keptStep, withSaverRecords } from './kept.ts';
import { putState } from './put-state.ts';
import { Server } from './routes.ts';
import { channelsOf, rowOf, type ServerStep } from './state-rows.ts';

const IMPORTED =
  'This run came from a LangGraph server, and only a server that has its graph can continue it. Add that server, and fork the thread there.';
const SEEDED_WARNING =
  'The fork gets this step’s state as JSON, without the steps before it. Values of other classes, such as sets and dates, become plain ones.';

/** Python's dev server throws when a copy of a thread starts a subgraph. Deep Agents' subagents are behind `task`. */
function copyWouldBreak(history: History, step: ServerStep): boolean {
  const nodes = keptGraph(history)?.nodes ?? [];
  const hasSubgraphs =
    history.checkpoints().some(({ namespace }) => namespace !== '') ||
    nodes.some(({ id, metadata }) => id.includes(':') || asArray(metadata['__tools']).includes('task'));
  return hasSubgraphs && !step.at?.endsWith('Z');
}

/** The step as a fork starts it: no task has run. The input is known only as the result of the task that takes it. */
function afresh(step: ServerStep): ServerStep {
  const tasks = step.tasks.map((task) =>
    task.name === START ? task : { ...task, result: null, error: null },
  );
  return { ...step, tasks, answers: {} };
}

function warningsAt({ tasks }: ServerStep, isPaused: boolean): string[] {
  const warnings: string[] = [];
  if (tasks.some(({ checkpoint }) => checkpoint)) warnings.push(SUBGRAPH_RESTARTS);
  const finished = tasks.filter(({ result }) => isPaused && result !== null).map(({ name }) => name);
  if (finished.length > 0)
    warnings.push(`What had finished in this step runs again: ${finished.join(', ')}.`);
  return warnings;
}

export async function prepareFork({
  store,
  history,
  checkpoint,
  nativeId,
  imported,
}: ForkRequest): Promise<PreparedFork> {
  if (imported) throw new StepbackError('unsupported', IMPORTED);
  if (nativeId !== undefined) throw new StepbackError('invalid', 'The server chooses the id of a fork.');
  const { id } = keptStep(history, checkpoint.nativeId);
  const stepAt = (at: string): ServerStep =>
    at === id ? afresh(keptStep(history, at)) : keptStep(history, at);
  const step = stepAt(id);
  const server = new Server(store);
  const isSeeded = copyWouldBreak(history, step) || !(await server.thread(history.ref.nativeId));

  const roots = history.checkpoints().filter(({ namespace }) => namespace === '');
  const content = forkContent({ ...withSaverRecords(history, stepAt), checkpoints: () => roots }, checkpoint);
  const row = { ...rowOf(step, false), writes: [] };
  const draft = new Draft({ load: (at) => (at === id ? row : null) }, [id], [id]);
  const { thread_id: _parents, ...metadata } = keptMetadata(history);

  /** Gives the new thread its head. */
  async function fill(threadId: string): Promise<SessionRef> {
    const edited = asObject(asObject(parseJson(draft.load(id)?.bytes.toString() ?? '{}')).channel_values);
    const values: JsonObject = Object.fromEntries(
      Object.keys(channelsOf(step)).map((name) => [name, edited[name] ?? null]),
    );
    const input = step.tasks.find(({ name }) => name === START);
    if (!isSeeded) await server.rewind(threadId, id);
    const parent = step.parent === null ? undefined : history.pathTo(id).at(-2);
    const first = await putState(server, threadId, {
      from: isSeeded ? null : step,
      values,
      input: input && (isSeeded || !sameJson(edited[START], input.result)) ? edited[START] : undefined,
      // An input is no node's work, so the state before it is the last turn's.
      asNode: (input ? parent && history.pathTo(id).at(-3) : parent)?.next.at(-1),
      isFirst: !parent && Boolean(input),
      next: step.tasks.map(({ name }) => name),
    });
    return isSeeded && first ? refOf(store.path, threadId, first) : { ...history.ref, nativeId: threadId };
  }

  const isPaused = !roots.some(({ parent }) => parent === id);
  return {
    plan: {
      nativeId: null,
      path: store.path,
      pathIsChoosable: false,
      writes: isSeeded
        ? 'A new thread on the server, which starts with the state of this step.'
        : 'A copy of the thread on the server, set back to this step. The later steps stay in it as a branch.',
      toolsThatRunAgain: content.toolsThatRunAgain,
      warnings: [
        ...warningsAt(keptStep(history, id), isPaused),
        ...content.warnings,
        ...(isSeeded ? [SEEDED_WARNING] : []),
      ],
      resume: serverGuidance(history, 'THREAD', checkpoint),
    },
    slots: () => draft.slots(),
    async write(claim) {
      const threadId = await (isSeeded
        ? server.createThread({ ...metadata, [SEEDED]: true })
        : server.copyThread(history.ref.nativeId));
      if (threadId === history.ref.nativeId)
        throw new StepbackError('failed', 'The server made no new thread.');
      try {
        if (!isSeeded) claim({ ...history.ref, nativeId: threadId });
        const ref = await fill(threadId);
        if (isSeeded) claim(ref);
        return { ref, path: store.path, resume: serverGuidance(history, threadId, checkpoint) };
      } catch (error) {
        // Half a fork would still stand at its parent's head.
        const outcome = await server.deleteThread(threadId).then(
          () => 'No fork was made.',
          () => `The unfinished thread ${threadId} is still on the server. Do not run it.`,
        );
        throw new StepbackError(
          'failed',
          `The fork could not be given its state. ${messageOf(error)} ${outcome}`,
        );
      }
    },
  };
}
