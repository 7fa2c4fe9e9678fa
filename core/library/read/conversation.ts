import type { Item } from '#shared/model/item.ts';
import type { Library } from '../library.ts';
import { lineFrom, type Step } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';

type MessageKey = string | symbol;

/** One step's items by message. An item without a key is a message of its own. */
function messagesOf(items: Item[]): Map<MessageKey, Item[]> {
  const nested = new Set(items.map((item) => item.kind === 'tool-call' && item.parentCallId && item.callId));
  const seenByModel = items.filter(
    (item) => item.kind !== 'event' && !('callId' in item && nested.has(item.callId)),
  );
  return Map.groupBy(seenByModel, (item): MessageKey => item.key ?? Symbol());
}

/** The conversation as it stood after a step. */
export function readConversation(library: Library, step: Step): Item[] {
  const laterSteps: Map<MessageKey, Item[]>[] = [];
  let listed: Map<MessageKey, Item[] | undefined> | undefined;

  // Back to the nearest step that lists its whole context, and on until each message it lists has been found.
  for (const checkpoint of lineFrom(library, step)) {
    const messages = messagesOf(readItems(library, checkpoint));
    const keys = listed ? undefined : readBody(library, checkpoint).context;
    if (keys) listed = new Map(keys.map((key) => [key, undefined]));
    if (!listed) {
      laterSteps.push(messages);
      continue;
    }
    for (const [key, items] of messages) if (listed.has(key) && !listed.get(key)) listed.set(key, items);
    if (listed.values().every(Boolean)) break;
  }

  const conversation = new Map([
    ...(listed ?? []),
    ...laterSteps.reverse().flatMap((messages) => [...messages]),
  ]);
  return [...conversation.values()].flatMap((items) => items ?? []);
}
