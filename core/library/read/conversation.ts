import type { ContextItem } from '#shared/model/context.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import type { Step } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';

type MessageKey = string | symbol;

/** As much of a checkpoint as a conversation needs, since it may span 100,000 of them. */
type Holder = Pick<
  CheckpointRow,
  'key' | 'id' | 'session' | 'nativeId' | 'parent' | 'position' | 'step' | 'body'
>;
type Messages = Map<MessageKey, PlacedItem[]>;

/** The messages of the steps that have been read, by checkpoint key. It is good until the library changes. */
export type ReadSteps = Map<number, [MessageKey, PlacedItem[]][]>;

const [FIRST_PAGE, LARGEST_PAGE] = [16, 4096];

export interface PlacedItem {
  item: ContextItem;
  /** The step that holds it. */
  checkpoint: Holder;
}

/** One step's items by message. An item without a key is a message of its own. */
function messagesOf(library: Library, checkpoint: Holder): Messages {
  const items = readItems(library, checkpoint);
  const nested = new Set(items.map((item) => item.kind === 'tool-call' && item.parentCallId && item.callId));
  const seenByModel = items.flatMap((item) =>
    item.kind === 'event' || ('callId' in item && nested.has(item.callId)) ? [] : { item, checkpoint },
  );
  return Map.groupBy(seenByModel, ({ item }): MessageKey => item.key ?? Symbol());
}

/** As `lineFrom`, in ever larger pages, where that looks up each parent by itself. */
function* holdersFrom({ history }: Library, checkpoint: Holder): Generator<Holder> {
  yield checkpoint;
  let { parent, position } = checkpoint;
  for (let limit = FIRST_PAGE; parent !== null && position > 0; limit = Math.min(LARGEST_PAGE, 4 * limit)) {
    const rows = history.all<Holder>(
      `SELECT key, id, session, nativeId, parent, position, step, body FROM checkpoints
       WHERE session = ? AND position < ? ORDER BY position DESC LIMIT ?`,
      checkpoint.session,
      position,
      limit,
    );
    position = rows.at(-1)?.position ?? 0;
    for (const row of rows) {
      if (row.nativeId !== parent) continue;
      yield row;
      parent = row.parent;
    }
  }
}

/** The conversation as it stood after a step. Two that share `read` share the very items that they have in common. */
export function readConversation(library: Library, step: Step, read?: ReadSteps): ContextItem[] {
  return readPlacedConversation(library, step, read).map(({ item }) => item);
}

export function readPlacedConversation(
  library: Library,
  step: Step,
  read: ReadSteps = new Map(),
): PlacedItem[] {
  const laterSteps: [MessageKey, PlacedItem[]][][] = [];
  const conversation: Messages = new Map();
  let unfound: Set<MessageKey> | undefined;

  // Back to the nearest step that lists its whole context, and on until each message it lists has been found.
  for (const checkpoint of holdersFrom(library, step.checkpoint)) {
    const messages = read.get(checkpoint.key) ?? [...messagesOf(library, checkpoint)];
    read.set(checkpoint.key, messages);
    const keys = unfound ? undefined : readBody(library, checkpoint).context;
    if (keys) {
      unfound = new Set(keys);
      for (const key of keys) conversation.set(key, []);
    }
    if (!unfound) {
      laterSteps.push(messages);
      continue;
    }
    for (const [key, items] of messages) if (unfound.delete(key)) conversation.set(key, items);
    if (unfound.size === 0) break;
  }

  for (const messages of laterSteps.reverse())
    for (const [key, items] of messages) conversation.set(key, items);
  return [...conversation.values()].flat();
}
