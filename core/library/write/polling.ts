import { asObject, asString } from '#shared/json.ts';
import type { ToolCallItem } from '#shared/model/item.ts';

/** In a tool's name, as in `wait_agent` or `pollJob`, or in the argument that picks what a tool does. */
const WAITING_WORD = /(?:^|_)(?:a?wait|poll|sleep|monitor)(?:_|$)/;
/** Tools that ask how a command, task or agent in the background is getting on. */
const ASKS_FOR_PROGRESS =
  /(?:^|_)(?:write_stdin|manage_command|list_agents|task_(?:list|get)|(?:bash|shell|command|process|task|agent|job)_(?:output|status)(?:_tool)?)$/;
const PAUSES = /(?:^|[;&|(\n]|\bdo\s)[ \t]*(?:sleep|start-sleep|wait)(?:\s|$)/i;
const SCRIPT_CALL = /\btools\.(\w+)\(/g;

function namesWaiting(name: string): boolean {
  const words = name.replaceAll(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, '_').toLowerCase();
  return WAITING_WORD.test(words) || ASKS_FOR_PROGRESS.test(words);
}

/** Such a call is made over and over by design. */
export function isPollingCall({ name, action, arguments: input }: ToolCallItem): boolean {
  if (action?.type === 'shell') return PAUSES.test(action.command);
  if (action?.type === 'script')
    return action.code.matchAll(SCRIPT_CALL).some(([, tool = '']) => namesWaiting(tool));
  const verb = asString(asObject(input).action) ?? '';
  return namesWaiting(name) || verb === 'status' || namesWaiting(verb);
}
