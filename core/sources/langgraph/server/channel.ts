// An answer is a run of the graph. It is marked, so the server's list of runs says whether it has been sent.
import { setTimeout } from 'node:timers/promises';
import { codeOf, StepbackError } from '#shared/errors.ts';
import { asObject, type Json } from '#shared/json.ts';
import { RemoteError } from '../../remote.ts';
import type { ApprovalChannel, Confirmation, Delivery } from '../../source.ts';
import { NO_LONGER_ASKED } from '../answers/delivery.ts';
import { answerValue } from '../answers/payloads.ts';
import { sameValue } from '../decode/values.ts';
import { ServerRefusal } from './connection.ts';
import { fetchStates } from './new-states.ts';
import { answeringRuns, questionsAt, type ServerQuestion } from './questions.ts';
import { LOOK_AGAIN_MS, Server } from './routes.ts';
import { answerIn, isActive, isInterruptId, resumeOf, type Run, type ServerThread } from './shapes.ts';
import { serverAddress, type ServerAddress } from './status.ts';

const MARK = 'stepback_decision';
const PATIENCE_MS = 20_000;
const RECEIPT = { detail: 'The server has queued a run with it.' };
const AT_WORK = 'Another run is at work on this thread, so nothing was sent. Retry when it has finished.';
const STUCK =
  'The server holds an earlier answer to this question, and would use that one, so nothing was sent. Fork this step to be asked again.';

interface Outgoing {
  server: Server;
  address: ServerAddress;
  value: Json;
}

interface ServerView {
  thread: ServerThread;
  runs: Run[];
  /** The last run that this approval started. */
  sent: Run | undefined;
  /** The question's id, which changes when it is asked anew. */
  interruptId: string;
  question: ServerQuestion | undefined;
  questions: ServerQuestion[];
}

function outgoingOf({ store, request, answer }: Delivery): Outgoing {
  const address = serverAddress.parse(request.address);
  const value = answerValue({ dialect: address.dialect, calls: request.calls }, answer);
  return { server: new Server(store), address, value };
}

/** The states come last: whatever run the list lacks has then either shown in them, or is still under way. */
async function look({ server, address }: Outgoing): Promise<ServerView | null> {
  const thread = await server.thread(address.threadId);
  if (!thread) return null;
  const runs = await server.runs(address.threadId);
  const questions = questionsAt(thread, await fetchStates(server, address.threadId, null));
  const sent = runs.findLast(({ metadata }) => metadata[MARK] === address.mark);
  const [interruptId = address.interruptId] = sent ? Object.keys(asObject(resumeOf(sent))) : [];
  const question = questions.find(
    ({ id, value }) => id === interruptId && sameValue(value, address.question),
  );
  return { thread, runs, sent, interruptId, question, questions };
}

function answerProgress({ address, value }: Outgoing, view: ServerView | null): Confirmation {
  if (!view) return { state: 'abandoned', detail: 'The server no longer has this thread.' };
  const { runs, sent, interruptId, question } = view;
  const taker = answeringRuns(runs, interruptId)[interruptId === address.interruptId ? address.position : 0];
  if (!sent || (taker && taker !== sent))
    return question && !taker
      ? { state: 'absent' }
      : { state: 'resolved-elsewhere', detail: NO_LONGER_ASKED };
  if (!sameValue(answerIn(sent, interruptId), value)) {
    const detail = 'Your earlier answer had reached the server, and the graph went on with that one.';
    return question && !taker ? { state: 'absent' } : { state: 'resolved-elsewhere', detail };
  }
  if (taker) return { state: 'applied' };
  if (isActive(sent)) return { state: question ? 'delivered' : 'applied' };
  if (question) {
    const detail = question.error
      ? `The run threw with this answer. ${question.error}`
      : `The run that carried this answer ended as "${sent.status}", and the question is still open.`;
    return { state: 'failed', detail };
  }
  if (sent.status === 'error') return { state: 'applied' };
  return { state: 'abandoned', detail: `The run that carried this answer ended as "${sent.status}".` };
}

/** A run that failed may have saved its answer, and a task takes its saved answer before any new one. */
function holdsAnother({ value }: Outgoing, { runs, interruptId, question }: ServerView): boolean {
  const failed = runs.filter(({ status }) => status !== 'success').map((run) => answerIn(run, interruptId));
  const given = failed.filter((answer) => answer !== undefined);
  return given.length > 0 ? given.some((answer) => !sameValue(answer, value)) : Boolean(question?.error);
}

/** Starts the step afresh, and gives the id of the same question in it. Anything beside the asker would run again. */
async function askAnew(outgoing: Outgoing, { thread, runs, question }: ServerView): Promise<string> {
  const { server, address } = outgoing;
  if (question?.state.namespace !== '' || question.state.tasks.length > 1)
    throw new StepbackError('failed', STUCK);
  await server.rewind(address.threadId, question.state.id);
  const run = await server.startRun(thread, runs.at(-1), { input: null });
  if (run) await server.waitForRun(address.threadId, run, AbortSignal.timeout(PATIENCE_MS));
  const [again, ...others] = (await look(outgoing))?.questions ?? [];
  if (run && others.length === 0 && isInterruptId(again?.id) && sameValue(again.value, address.question))
    return again.id;
  throw new StepbackError(
    'conflict',
    'The step was started afresh to be rid of its earlier answer, and did not ask this again.',
  );
}

/** False if another run was under way. */
async function send(outgoing: Outgoing, view: ServerView): Promise<boolean> {
  const { server, address, value } = outgoing;
  const interruptId = holdsAnother(outgoing, view) ? await askAnew(outgoing, view) : view.interruptId;
  // A bare answer would go to every question that waits.
  const request = { command: { resume: { [interruptId]: value } }, metadata: { [MARK]: address.mark } };
  try {
    return (await server.startRun(view.thread, view.runs.at(-1), request)) !== null;
  } catch (error) {
    const isUnclear = error instanceof ServerRefusal && !(error.status >= 400 && error.status < 500);
    if (!isUnclear && codeOf(error) !== 'unreachable') throw error;
    // It is never sent again unasked: only the reply may have been lost.
    const after = await look(outgoing).catch(() => null);
    if (after?.sent && after.sent.run_id !== view.sent?.run_id) return true;
    throw isUnclear ? new RemoteError('unreachable', error.message) : error;
  }
}

export const answerRuns: ApprovalChannel = {
  async deliver(delivery) {
    const outgoing = outgoingOf(delivery);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(LOOK_AGAIN_MS)) {
      const view = await look(outgoing);
      const progress = answerProgress(outgoing, view);
      if (progress.state === 'delivered' || progress.state === 'applied') return RECEIPT;
      if (progress.state === 'resolved-elsewhere' || progress.state === 'abandoned')
        throw new StepbackError('conflict', progress.detail);
      if (view && !view.runs.some(isActive) && (await send(outgoing, view))) return RECEIPT;
    }
    throw new StepbackError('failed', AT_WORK);
  },

  async confirm(delivery) {
    const outgoing = outgoingOf(delivery);
    return answerProgress(outgoing, await look(outgoing));
  },
};
