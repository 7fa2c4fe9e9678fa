// The server takes a state only as a node's output, through the graph's reducers and edges. So what it made of
// one is read back, and anything but the state that was meant is an error.
import { isDeepStrictEqual } from 'node:util';
import { StepbackError } from '#shared/errors.ts';
import { sameJson, type Json, type JsonObject } from '#shared/json.ts';
import { asConversation, toolCallsOf } from '../decode/messages.ts';
import type { Server } from './routes.ts';
import type { State } from './shapes.ts';
import { channelsOf } from './state-rows.ts';

export interface WantedState {
  /** The state that the thread has now, or null if it is empty. */
  from: State | null;
  values: JsonObject;
  /** To give the thread after its values. */
  input: Json | undefined;
  /** The node that wrote the state. Without one the server guesses. */
  asNode: string | undefined;
  /** Nothing comes before the input, so the values are the graph's own defaults. */
  isFirst: boolean;
  next: string[];
}

/** A message gains empty fields on its way through the server, and `1.0` may become `1`. */
function essenceOf(value: Json | undefined): unknown {
  const essence = asConversation(value)?.map((message) => {
    const { content, tool_call_id, status } = message.fields;
    return [message.role, content, tool_call_id, status === 'error', toolCallsOf(message)];
  });
  return JSON.parse(JSON.stringify(essence ?? value ?? null));
}

function differing(wanted: JsonObject, state: State | null | undefined): [string, Json][] {
  const held = state ? channelsOf(state) : {};
  return Object.entries(wanted).filter(
    ([name, value]) => !isDeepStrictEqual(essenceOf(held[name]), essenceOf(value)),
  );
}

/** Gives the id of the first checkpoint that it added, if any. */
export async function putState(
  server: Server,
  threadId: string,
  wanted: WantedState,
): Promise<string | undefined> {
  const { from, values, input, asNode } = wanted;
  const added: string[] = [];
  const changes = differing(values, from);
  if (!wanted.isFirst && (changes.length > 0 || !from)) {
    added.push(await server.updateState(threadId, Object.fromEntries(changes), asNode));
    // Only a channel with a reducer understands an overwrite, and only that one needs it.
    const combined = differing(values, await server.head(threadId));
    const overwrites = combined.map(([name, value]) => [name, { __overwrite__: value }]);
    if (combined.length > 0)
      added.push(await server.updateState(threadId, Object.fromEntries(overwrites), asNode));
  }
  if (input !== undefined) added.push(await server.updateState(threadId, input, '__input__'));

  const head = await server.head(threadId);
  const [[wrong] = []] = differing(values, head);
  if (wrong !== undefined)
    throw new StepbackError('failed', `The graph would not take this value for "${wrong}".`);
  const next = head?.tasks.map(({ name }) => name) ?? [];
  if (!sameJson(next.toSorted(), wanted.next.toSorted())) {
    const [would, should] = [next, wanted.next].map((nodes) => nodes.join(', ') || 'its end');
    throw new StepbackError(
      'failed',
      `With this state the graph would go on to ${would} and not to ${should}.`,
    );
  }
  return added[0];
}
