import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import { asObject, type Json } from '#shared/json.ts';
import { questionAddress, type QuestionAddress } from '../answers/requests.ts';
import { INTERRUPT, NO_TASK, RESUME, START } from '../decode/rows.ts';
import type { Snapshots } from '../decode/snapshots.ts';
import type { SavedWrite } from './saved-rows.ts';
import type { Right, Tables } from './tables.ts';
import type { SavedThread } from './thread.ts';

/** What a request's address has beside the question. */
export const postgresAddress = z.object({
  /** Goes into the answer's row, so that each Stepback knows its own answer from an equal one of a colleague's. */
  signature: z.string().default(''),
  /** The version of the input, which a new turn changes. */
  turn: z.custom<Json>().optional(),
});

export interface AnswerRows {
  /** The task's list of answers. */
  resume: SavedWrite | undefined;
  /** What the task wrote when it threw on an answer. */
  failures: SavedWrite[];
  /** `Command({ resume })` leaves its value behind, and `invoke(null)` would give it to the next question too. */
  spent: SavedWrite[];
}

export function answerRowsOf({ savedWrites }: SavedThread, address: QuestionAddress): AnswerRows {
  const own = savedWrites.filter(({ id, taskId }) => id === address.checkpoint && taskId === address.taskId);
  return {
    resume: own.findLast(({ channel }) => channel === RESUME),
    failures: own.filter(({ channel }) => channel !== RESUME && channel !== INTERRUPT),
    spent: savedWrites.filter(
      ({ id, taskId, channel }) => id >= address.head && taskId === NO_TASK && channel === RESUME,
    ),
  };
}

export function rightsToAnswer({ resume, failures, spent }: AnswerRows): Right[] {
  return [resume ? 'UPDATE' : 'INSERT', ...(failures.length + spent.length > 0 ? (['DELETE'] as const) : [])];
}

/** The request with its signature or, for a role that cannot answer it, with the reason in place of its choices. */
export function requestFor(
  request: ApprovalRequest,
  thread: SavedThread,
  tables: Tables,
  snapshots: Snapshots,
): ApprovalRequest {
  const address = questionAddress.parse(request.address);
  const rows = answerRowsOf(thread, address);
  const lack = tables.lacks(rightsToAnswer(rows), ['checkpoint_writes']);
  if (lack !== null) {
    const calls = request.calls.map((call) => ({ ...call, choices: [] }));
    return { ...request, calls, freeForm: false, guidance: { text: `You cannot answer this. ${lack}` } };
  }
  const added: z.infer<typeof postgresAddress> = {
    signature: randomBytes(6).toString('hex'),
    turn: snapshots.get(address.head)?.versions[START] ?? null,
  };
  const lackToWithdraw = rows.resume ? null : tables.lacks(['DELETE'], ['checkpoint_writes']);
  const warning = [request.guidance?.warning, `${lackToWithdraw} So your answer cannot be withdrawn.`]
    .join(' ')
    .trim();
  return {
    ...request,
    ...(lackToWithdraw && { guidance: { text: '', ...request.guidance, warning } }),
    address: { ...asObject(request.address), ...added },
  };
}
