// How far an answer has got, and whether it may be written or withdrawn. SQLite and Postgres share this.
import type { IHasher } from 'hash-wasm';
import { StepbackError } from '#shared/errors.ts';
import { sameJson, type Json } from '#shared/json.ts';
import type { Confirmation, Delivery } from '../../source.ts';
import { isFinished, outcomeOf } from '../decode/outcomes.ts';
import { Outline } from '../decode/outline.ts';
import { START, type Encoded, type Thread } from '../decode/rows.ts';
import { Snapshots } from '../decode/snapshots.ts';
import { sameValue } from '../decode/values.ts';
import { appendAnswer, endsInOurAnswer } from './answer-list.ts';
import type { InterruptCopy } from './askers.ts';
import { answerValue } from './payloads.ts';
import { questionsOf, type Question } from './questions.ts';
import { questionAddress, REJECTS_TOGETHER, type KeptRow, type QuestionAddress } from './requests.ts';

export const NO_LONGER_ASKED = 'The agent no longer asks this question.';

const MISPLACED =
  'This answer is saved on a task that only passed the question on. Withdraw it, or answer the question again.';

function elsewhere(detail: string): Confirmation {
  return { state: 'resolved-elsewhere', detail };
}

/** How the root graph left the checkpoint that it was paused on, or null if it is still there. */
function departure(thread: Thread, head: string): 'resumed' | 'new input' | 'edited' | null {
  const next = thread.entries.find(({ id, namespace }) => namespace === '' && id > head);
  if (!next) return null;
  const snapshots = new Snapshots(thread);
  const [before, after] = [snapshots.get(head), snapshots.get(next.id)];
  // With `durability: "exit"` a whole turn is one checkpoint, so only the version of `__start__` shows a new input.
  if (after?.metadata.source === 'input' || !sameJson(before?.versions[START], after?.versions[START]))
    return 'new input';
  return after?.metadata.source === 'loop' && next.parent === head ? 'resumed' : 'edited';
}

function isAt({ checkpoint, taskId }: QuestionAddress, { entry, outcome }: InterruptCopy): boolean {
  return entry.id === checkpoint && outcome.taskId === taskId;
}

function openQuestions(thread: Thread, xxh3: IHasher): Question[] {
  return questionsOf(thread, {
    outline: new Outline(thread.entries),
    snapshots: new Snapshots(thread),
    xxh3,
  });
}

/**
 * The tasks that hold an unused answer of ours to a question that they only passed on. Release 0.1.0 could put
 * one there, and the task would take it for its own next question.
 */
export function misplacedAnswers(thread: Thread, xxh3: IHasher): InterruptCopy[] {
  return openQuestions(thread, xxh3)
    .flatMap(({ relays }) => relays)
    .filter(({ outcome }) => endsInOurAnswer(outcome.resume) && !isFinished(outcome));
}

/** How far an answer has got, from the thread's rows alone. */
export function answerProgress(
  thread: Thread,
  address: QuestionAddress,
  answer: Json,
  xxh3: IHasher,
): Confirmation {
  const { checkpoint, taskId, position } = address;
  const outline = new Outline(thread.entries);
  if (!outline.get(checkpoint))
    return { state: 'abandoned', detail: 'The store no longer has this step of the thread.' };

  const outcome = outcomeOf(taskId, thread.writes(checkpoint));
  const left = departure(thread, address.head);
  if (!sameValue(outcome.answers[position], answer)) {
    const question = openQuestions(thread, xxh3).find((asked) => isAt(address, asked));
    const isOpen =
      question?.state === 'open' &&
      outcome.answers.length === position &&
      question.interrupt.row.bytes.toString('base64') === address.interrupt.base64;
    // Another answer, which the run threw on, can be replaced.
    const wasRefused = left === null && outcome.error !== null && outcome.answers.length === position + 1;
    return isOpen || wasRefused ? { state: 'absent' } : elsewhere(NO_LONGER_ASKED);
  }

  // A task's first write is the answer that it took, so an output in first place comes from `updateState`.
  const finished =
    isFinished(outcome) && !(left === 'edited' && outcome.outputs.some(({ idx }) => idx === 0));
  const askedAgain =
    outcome.answers.length > position + 1 || (!endsInOurAnswer(outcome.resume) && outcome.error === null);
  const movedOn = checkpoint !== address.head && outline.childrenOf(checkpoint).length > 0 && left === null;
  if (finished || askedAgain || movedOn || left === 'resumed') return { state: 'applied' };
  if (left === 'new input')
    return elsewhere('The program sent new input instead, so this answer was not used.');
  if (left === 'edited')
    return elsewhere('The program changed or rewound the thread, so this answer was not used.');
  if (misplacedAnswers(thread, xxh3).some((relay) => isAt(address, relay)))
    return { state: 'failed', detail: MISPLACED };
  if (outcome.error === null) return { state: 'delivered' };
  return {
    state: 'failed',
    detail: `The run threw with this answer saved, and will be given it again. ${outcome.error}`,
  };
}

export function readDelivery({ request, answer }: Delivery): { address: QuestionAddress; value: Json } {
  const address = questionAddress.parse(request.address);
  return { address, value: answerValue({ dialect: address.dialect, calls: request.calls }, answer) };
}

export function fromKeptRow({ type, base64 }: KeptRow): Encoded {
  return { type, bytes: Buffer.from(base64, 'base64') };
}

/** The task's answers, with this one last. */
export function answersWith({ earlier, position }: QuestionAddress, value: Json): Encoded {
  return appendAnswer(earlier && fromKeptRow(earlier), position, value);
}

function conflict(progress: Confirmation): StepbackError {
  return new StepbackError(
    'conflict',
    'detail' in progress ? progress.detail : 'The agent has already used this answer.',
  );
}

/** False if the answer is there already. Throws if it is too late for it. */
export function needsWriting(progress: Confirmation): boolean {
  if (progress.state === 'delivered') return false;
  // The same answer, already used, may have been the program's own.
  if (progress.state === 'applied') throw new StepbackError('conflict', NO_LONGER_ASKED);
  if (progress.state !== 'absent' && progress.state !== 'failed') throw conflict(progress);
  // A conflict would end the approval, and with it the chance to withdraw it.
  if (progress.state === 'failed' && progress.detail === MISPLACED)
    throw new StepbackError('failed', MISPLACED);
  return true;
}

/** False if the answer is not there. Throws if it is too late to take it back. */
export function needsRemoving(progress: Confirmation): boolean {
  if (progress.state === 'absent') return false;
  if (progress.state !== 'delivered' && progress.state !== 'failed') throw conflict(progress);
  return true;
}

export function receiptOf({ answer }: Delivery, address: QuestionAddress): { detail?: string } {
  const rejects = answer.type === 'decisions' && answer.decisions.some(({ type }) => type === 'reject');
  return rejects && address.rejectsTogether ? { detail: REJECTS_TOGETHER } : {};
}
