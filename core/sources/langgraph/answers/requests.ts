import { z } from 'zod';
import type { ApprovalRequest } from '#core/library/contract/updates.ts';
import { sameJson } from '#shared/json.ts';
import type { RequestedCall } from '#shared/model/approval.ts';
import type { Guidance } from '#shared/model/field.ts';
import { ownFiles } from '../decode/files.ts';
import { afterAnswering, type ThreadHandle } from '../decode/guidance.ts';
import { openCalls, type ToolCall } from '../decode/messages.ts';
import type { WriteRow } from '../decode/rows.ts';
import type { Snapshot } from '../decode/snapshots.ts';
import type { Task } from '../decode/tasks.ts';
import { DIALECTS, readPayload } from './payloads.ts';
import type { Question } from './questions.ts';
import { raceWarning } from './race.ts';

const keptRow = z.object({ idx: z.number(), type: z.string().nullable(), base64: z.string() });
export type KeptRow = z.infer<typeof keptRow>;

export const questionAddress = z.object({
  threadId: z.string(),
  /** The root graph's head when it was asked. */
  head: z.string(),
  checkpoint: z.string(),
  taskId: z.string(),
  interruptId: z.string(),
  dialect: z.enum(DIALECTS),
  rejectsTogether: z.boolean(),
  /** How many of the task's questions came before this one. */
  position: z.number(),
  /** The task's rows when it asked, which taking an answer back restores. */
  interrupt: keptRow,
  earlier: keptRow.nullable(),
});
export type QuestionAddress = z.infer<typeof questionAddress>;

export const REJECTS_TOGETHER =
  'In this version of LangChain, rejecting one call stops every call of the response: the others do not run, even if approved.';

const INBOX_GUIDANCE: Guidance = {
  text: 'Your graph gets the answer as it would from Agent Inbox, and its own code decides what follows.',
};

function toKeptRow({ idx, type, bytes }: WriteRow): KeptRow {
  return { idx, type, base64: bytes.toString('base64') };
}

/** A batch names no call ids, so each request takes the first call of the response with its name and arguments. */
export function withCallIds(calls: RequestedCall[], open: ToolCall[]): RequestedCall[] {
  const unclaimed = new Set(open);
  return calls.map((call) => {
    const match = [...unclaimed].find(({ id, name, args }) =>
      call.callId === undefined ? name === call.name && sameJson(args, call.arguments) : id === call.callId,
    );
    if (match) unclaimed.delete(match);
    return match ? { ...call, callId: match.id } : call;
  });
}

function freeFormGuidance({ interrupt }: Question, node: string | undefined): Guidance {
  const asker = node === undefined ? 'Your code' : `The node ${node}`;
  const text = `${asker} gets your answer as the result of interrupt().`;
  if (interrupt.responseSchema === null)
    return { text: `${text} The store does not say what shape it expects.` };
  const code = JSON.stringify(interrupt.responseSchema, null, 2);
  return {
    text: `${text} It must fit this schema:`,
    snippets: [{ label: 'JSON Schema', language: 'text', code }],
  };
}

export interface RequestContext extends ThreadHandle {
  head: string;
  snapshot: Snapshot;
  task: Task | undefined;
}

export function requestOf(question: Question, context: RequestContext): ApprovalRequest {
  const { entry, outcome, interrupt } = question;
  const { messages } = context.snapshot;
  const payload = readPayload(interrupt);
  const open = openCalls(messages);
  const calls = withCallIds(payload.calls, open);
  const warning = raceWarning(context.task, calls, messages);
  // A button or a rule would promise a decision for one call, which LangGraph cannot then be held to.
  const dialect = warning ? 'free-form' : payload.dialect;
  const rejectsTogether = dialect === 'js-batch' && interrupt.bare && Math.max(open.length, calls.length) > 1;
  const address: QuestionAddress = {
    threadId: context.threadId,
    head: context.head,
    checkpoint: entry.id,
    taskId: outcome.taskId,
    interruptId: interrupt.id,
    dialect,
    rejectsTogether,
    position: outcome.answers.length,
    interrupt: toKeptRow(interrupt.row),
    earlier: outcome.resume ? toKeptRow(outcome.resume) : null,
  };
  return {
    key: `${entry.id}:${outcome.taskId}:${address.position}`,
    checkpoint: entry.id,
    at: context.snapshot.at,
    calls: warning ? calls.map((call) => ({ ...call, choices: [] })) : calls,
    ...(dialect === 'free-form' && {
      freeForm: true,
      question: interrupt.value,
      guidance: { ...freeFormGuidance(question, context.task?.node), ...(warning && { warning }) },
    }),
    ...(payload.dialect === 'inbox' && { freeFormQuestion: interrupt.value }),
    ...(dialect === 'inbox' && { guidance: INBOX_GUIDANCE }),
    ownFiles: ownFiles(context.snapshot, calls),
    ...(warning && { needsFixedOrder: true }),
    ...(rejectsTogether && {
      guidance: { text: 'Approve or edit every call for any to run.', warning: REJECTS_TOGETHER },
    }),
    afterwards: afterAnswering(context),
    address,
  };
}
