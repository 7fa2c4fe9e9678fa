import type { ContextItem } from '#shared/model/context.ts';
import type { Item } from '#shared/model/item.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { ancestorsOf, type SessionStep } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';

export type MessageKey = string | symbol;

/** What a step, or a run of steps, does to the conversation. A message replaces an earlier one with its key. */
export interface Contribution<Member> {
  messages: Map<MessageKey, Member[]>;
  /** The keys of the whole conversation, if the step lists them. */
  listed(): string[] | undefined;
}

/** Those of a step's items that the model sees. */
export function seenByModel(items: Item[]): ContextItem[] {
  const nested = new Set(items.map((item) => item.kind === 'tool-call' && item.parentCallId && item.callId));
  return items.filter(
    (item): item is ContextItem => item.kind !== 'event' && !('callId' in item && nested.has(item.callId)),
  );
}

/** An item without a key is a message of its own. */
export function messageKeyOf(key: string | null | undefined): MessageKey {
  return key ?? Symbol();
}

/** Takes the latest step first, and no more of them than it needs. */
export function assemble<Member>(backwards: Iterable<Contribution<Member>>): Member[] {
  const later: Contribution<Member>[] = [];
  const conversation = new Map<MessageKey, Member[]>();
  let unfound: Set<MessageKey> | undefined;

  // Back to the nearest step that lists its whole context, and on until each message it lists has been found.
  for (const step of backwards) {
    const keys = unfound ? undefined : step.listed();
    if (keys) {
      unfound = new Set(keys);
      for (const key of keys) conversation.set(key, []);
    }
    if (!unfound) {
      later.push(step);
      continue;
    }
    for (const [key, members] of step.messages) if (unfound.delete(key)) conversation.set(key, members);
    if (unfound.size === 0) break;
  }

  for (const { messages } of later.reverse())
    messages.forEach((members, key) => conversation.set(key, members));
  const all: Member[] = [];
  for (const members of conversation.values()) for (const member of members) all.push(member);
  return all;
}

type Holder = Pick<CheckpointRow, 'key' | 'session' | 'nativeId' | 'parent' | 'position' | 'body'>;

function* holdersFrom(library: Library, checkpoint: Holder): Generator<Holder> {
  yield checkpoint;
  yield* ancestorsOf<Holder>(library, checkpoint, 'key, session, nativeId, parent, position, body');
}

/** The conversation as it stood after a step. It reads every item, which `MarkedSession` does not. */
export function readConversation(library: Library, { checkpoint }: SessionStep): ContextItem[] {
  return assemble(
    holdersFrom(library, checkpoint).map((holder) => ({
      messages: Map.groupBy(seenByModel(readItems(library, holder)), ({ key }) => messageKeyOf(key)),
      listed: () => readBody(library, holder).context,
    })),
  );
}
