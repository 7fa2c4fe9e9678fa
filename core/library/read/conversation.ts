import type { ContextItem } from '#shared/model/context.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { lineFrom, type Step } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';

type MessageKey = string | symbol;

export interface PlacedItem {
  item: ContextItem;
  /** The step that holds it. */
  checkpoint: CheckpointRow;
}

/** One step's items by message. An item without a key is a message of its own. */
function messagesOf(library: Library, checkpoint: CheckpointRow): Map<MessageKey, PlacedItem[]> {
  const items = readItems(library, checkpoint);
  const nested = new Set(items.map((item) => item.kind === 'tool-call' && item.parentCallId && item.callId));
  const seenByModel = items.flatMap((item) =>
    item.kind === 'event' || ('callId' in item && nested.has(item.callId)) ? [] : { item, checkpoint },
  );
  return Map.groupBy(seenByModel, ({ item }): MessageKey => item.key ?? Symbol());
}

/** The conversation as it stood after a step. */
export function readConversation(library: Library, step: Step): ContextItem[] {
  return readPlacedConversation(library, step).map(({ item }) => item);
}

export function readPlacedConversation(library: Library, step: Step): PlacedItem[] {
  const laterSteps: Map<MessageKey, PlacedItem[]>[] = [];
  let listed: Map<MessageKey, PlacedItem[] | undefined> | undefined;

  // Back to the nearest step that lists its whole context, and on until each message it lists has been found.
  for (const checkpoint of lineFrom(library, step)) {
    const messages = messagesOf(library, checkpoint);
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
