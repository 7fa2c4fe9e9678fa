import type { ContextItem } from '#shared/model/context.ts';
import type { Item } from '#shared/model/item.ts';
import type { CheckpointRow } from '../history-schema.ts';
import type { Library } from '../library.ts';
import { ancestorsOf, type SessionStep } from './lookup.ts';
import { readBody, readItems } from './step-content.ts';

interface Keyed {
  key?: string | null;
}

/** What a step, or a run of steps, does to the conversation. */
export interface Contribution<Member> {
  /** The members of a message share its key, and it replaces an earlier one that has that key. */
  messages: Member[][];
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
function keyOf(member: Keyed | undefined): string | symbol {
  return member?.key ?? Symbol();
}

/** Of one step. */
export function groupMessages<Member extends Keyed>(members: Member[]): Member[][] {
  return [...Map.groupBy(members, keyOf).values()];
}

/** Takes the latest step first, and no more of them than it needs. */
export function assemble<Member extends Keyed>(backwards: Iterable<Contribution<Member>>): Member[] {
  const later: Member[][][] = [];
  const conversation = new Map<string | symbol, Member[]>();
  const put = (message: Member[]): unknown => conversation.set(keyOf(message[0]), message);
  let unfound: Set<string | symbol> | undefined;

  // Back to the nearest step that lists its whole context, and on until each message it lists has been found.
  for (const { messages, listed } of backwards) {
    const keys = unfound ? undefined : listed();
    if (keys) {
      unfound = new Set(keys);
      for (const key of keys) conversation.set(key, []);
    }
    if (!unfound) {
      later.push(messages);
      continue;
    }
    for (const message of messages.toReversed()) if (unfound.delete(keyOf(message[0]))) put(message);
    if (unfound.size === 0) break;
  }

  for (const messages of later.reverse()) messages.forEach(put);
  const all: Member[] = [];
  // Several times as quick as `flat`.
  conversation.forEach((message) => message.forEach((member) => all.push(member)));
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
      messages: groupMessages(seenByModel(readItems(library, holder))),
      listed: () => readBody(library, holder).context,
    })),
  );
}
