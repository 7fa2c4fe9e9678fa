import { messageOf, StepbackError } from '#shared/errors.ts';
import type { Json } from '#shared/json.ts';
import { CONTINUE } from '#shared/model/resume.ts';
import type { Host } from '../../replying.ts';
import { asConversation, openCalls } from '../decode/messages.ts';
import { fetchStates } from './new-states.ts';
import { questionsAt } from './questions.ts';
import { Server } from './routes.ts';
import { answerIn, type Run, type State } from './shapes.ts';
import { channelsOf, errorOf } from './state-rows.ts';

function refuse(message: string): never {
  throw new StepbackError('unsupported', message);
}

/** A thread that stopped in the middle of a turn goes on with no input. */
function inputFor(head: State, text: string): Json {
  if (text === CONTINUE && head.tasks.length > 0) return null;
  const messages = asConversation(channelsOf(head).messages);
  if (!messages) refuse('This graph has no "messages" channel, so only your program can give it input.');
  if (head.tasks.length > 0 && openCalls(messages).length > 0)
    refuse(
      `A prompt here would leave a tool call without its result. Send "${CONTINUE}" to let the turn go on.`,
    );
  return { messages: [{ role: 'user', content: text }] };
}

async function failureOf(server: Server, threadId: string, { status }: Run): Promise<string | null> {
  if (status === 'success') return null;
  const failed = (await server.head(threadId))?.tasks.find(({ error }) => error !== null);
  return failed ? `${failed.name}: ${errorOf(failed)}` : `The run ended as "${status}".`;
}

export const host: Host = {
  async startTurn(store, threadId, text) {
    const server = new Server(store);
    const thread = (await server.thread(threadId)) ?? refuse('The server no longer has this thread.');
    const runs = await server.runs(threadId);
    const fetched = await fetchStates(server, threadId, null);
    const head = fetched.graphs.get('')?.[0] ?? refuse('The server has no state for this thread.');
    // A run that was cut off may have left its answer there, and going on would use it.
    const isAsking = questionsAt(thread, fetched).some(
      ({ id }) => thread.status !== 'idle' || runs.some((run) => answerIn(run, id ?? '') !== undefined),
    );
    if (isAsking) refuse('This thread stands at a question. Answer it, or fork the thread.');
    const run =
      (await server.startRun(thread, runs.at(-1), { input: inputFor(head, text) })) ??
      refuse('Another run is at work on this thread. Reply when it has finished.');

    const leaving = new AbortController();
    return {
      ended: server
        .waitForRun(threadId, run, leaving.signal)
        .then((ended) => failureOf(server, threadId, ended))
        .catch(
          (error: unknown) =>
            `The server took the prompt, but its run could not be followed. ${messageOf(error)}`,
        ),
      // A run that goes on is still shown as running.
      interrupt: () => void server.cancelRun(threadId, run.run_id).catch(() => {}),
      leave() {
        leaving.abort();
        server.close();
      },
    };
  },
};
