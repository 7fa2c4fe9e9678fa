// A task's answers are one list, and each interrupt() takes the next, whatever it asked. A ToolNode runs all
// its calls at once in one task, so the first tool to ask takes an answer that may be meant for another:
// https://github.com/langchain-ai/langgraph/issues/6533. The store does not say which nodes are ToolNodes,
// so this looks for proof that the asker is none, or has only one call.
import { asArray, asObject } from '#shared/json.ts';
import type { RequestedCall } from '#shared/model/approval.ts';
import { latestCalls, messagesWithin, openCalls, type Message } from '../decode/messages.ts';
import type { Task } from '../decode/tasks.ts';

/** The names that the library gives to what it runs between the model and the tools. */
const HOOK_NODE = /\.after_model$|^post_model_hook$/;

/** Python's ToolNode also runs the calls that already have a result. */
function callsIn(messages: Message[]): number {
  return openCalls(messages).length > 0 ? latestCalls(messages).length : 0;
}

/** How many calls a ToolNode would run with this task's input. */
export function callsGiven(task: Task | undefined, messages: Message[]): number {
  if (task?.sent === undefined) return callsIn(messages);
  const { lg_tool_call: inJs, __type: inPython } = asObject(task.sent);
  if (inJs || inPython === 'tool_call_with_context') return 1;
  const listed = asArray(task.sent).filter((entry) => asObject(entry).type === 'tool_call');
  return listed.length || callsIn(messagesWithin(task.sent));
}

/** A tool asks only about its own call. */
function asksAboutSeveral(asked: RequestedCall[], messages: Message[]): boolean {
  const named = openCalls(messages).filter(({ id }) => asked.some(({ callId }) => callId === id));
  return named.length > 1 && named.length === asked.length;
}

/** Why an answer to this question could reach another call, or null if it cannot. */
export function raceWarning(
  task: Task | undefined,
  asked: RequestedCall[],
  messages: Message[],
): string | null {
  const count = callsGiven(task, messages);
  if (count < 2 || HOOK_NODE.test(task?.node ?? '') || asksAboutSeveral(asked, messages)) return null;
  return [
    `This answer could reach another call. ${task ? `The node ${task.node}` : 'The node'} has ${count} tool calls.`,
    'If it runs them side by side, as a ToolNode does, LangGraph gives the answer to whichever asks first.',
    'To be safe, give each call its own `Send`, or ask in the human-in-the-loop middleware.',
  ].join(' ');
}
