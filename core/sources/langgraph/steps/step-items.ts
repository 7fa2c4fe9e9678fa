import { plural } from '#shared/format.ts';
import { inWords } from '#shared/in-words.ts';
import { asObject, asString, sameJson, type Json } from '#shared/json.ts';
import type { StepKind } from '#shared/model/checkpoint.ts';
import type { EventItem, Item } from '#shared/model/item.ts';
import { decisionsIn } from '../answers/payloads.ts';
import type { Message } from '../decode/messages.ts';
import { isFinished, messagesWrittenBy, type TaskOutcome } from '../decode/outcomes.ts';
import type { Snapshot } from '../decode/snapshots.ts';
import { itemsOf } from './items.ts';

export interface MessageChanges {
  /** New, or replaced by something that reads differently. */
  changed: Message[];
  removed: number;
  /** Nothing was removed or moved. */
  inPlace: boolean;
}

/** The approval middleware writes a response again with its calls in another order. */
function readsTheSame(left: Message, right: Message): boolean {
  const read = (message: Message): string[] =>
    itemsOf(message)
      .map((item) => JSON.stringify(item))
      .sort();
  return (
    left.fields === right.fields || sameJson(left.fields, right.fields) || sameJson(read(left), read(right))
  );
}

export function messageChanges(before: Message[], after: Message[]): MessageChanges {
  const differsAt = before.findIndex((message, index) => message !== after[index]);
  const shared = differsAt < 0 ? before.length : differsAt;
  const [old, now] = [before.slice(shared), after.slice(shared)];
  const oldByKey = new Map(old.map((message) => [message.key, message]));
  const keys = new Set(now.map(({ key }) => key));
  return {
    changed: now.filter((message) => {
      const earlier = oldByKey.get(message.key);
      return !earlier || !readsTheSame(earlier, message);
    }),
    removed: old.filter(({ key }) => !keys.has(key)).length,
    inPlace: old.every(({ key }, index) => key === now[index]?.key),
  };
}

/** The calls whose result came from a task that was told to reject. */
export function rejectedCalls(outcomes: TaskOutcome[], channel: string | null): Set<Json | undefined> {
  const rejecting = outcomes.filter(({ answers }) => answers.flatMap(decisionsIn).includes('reject'));
  return new Set(
    rejecting
      .flatMap((outcome) => messagesWrittenBy(outcome, channel))
      .map(({ fields }) => fields.tool_call_id),
  );
}

export function event(name: string, details: Partial<EventItem>): EventItem {
  return { kind: 'event', name, level: 'info', ...details };
}

/** The to-do tool's result repeats the list, as JSON or as Python prints it. */
function repeatsPlan(item: Item): boolean {
  return item.kind === 'tool-result' && item.text.startsWith('Updated todo list to [');
}

function describeAnswer(answer: Json): string {
  return decisionsIn(answer).join(', ') || (asString(answer) ?? inWords(JSON.stringify(answer), 2000));
}

/** The answers that a step's tasks were given. */
export function answerEvents(outcomes: TaskOutcome[]): EventItem[] {
  return outcomes
    .filter((outcome) => isFinished(outcome) && outcome.answers.length > 0)
    .map(({ answers, interrupts }) =>
      event('Answered', {
        text: answers.map(describeAnswer).join('; '),
        data: { question: interrupts[0]?.value ?? null, answers },
      }),
    );
}

export function removalEvent(removed: number): EventItem {
  return event('Messages removed', { text: `Removed ${plural(removed, 'message')} from the conversation` });
}

function quietPreview(snapshot: Snapshot, before: Snapshot | null, items: Item[]): string {
  const { metadata, state, tasks, input, unreadable } = snapshot;
  if (unreadable !== null) return `Unreadable: ${unreadable}`;
  if (input !== undefined) return snapshot.namespace ? 'Subgraph started' : 'Input received';
  if (metadata.source === 'fork') return 'Copied to start a branch';
  const answers = items.flatMap((item) =>
    item.kind === 'event' && item.name === 'Answered' ? [item.text] : [],
  );
  if (answers.length > 0) return `Answered: ${answers.join('; ')}`;
  const updated = Object.keys(state).filter((name) => !sameJson(state[name], asObject(before?.state)[name]));
  if (updated.length > 0) return `Updated ${updated.join(', ')}`;
  if (items.some(({ carried }) => carried)) return 'Took over the conversation';
  return tasks.length > 0 ? `On to ${[...new Set(tasks.map(({ node }) => node))].join(', ')}` : 'Finished';
}

/** How a step reads in the timeline. For one that adds a message, the library works that out from the message. */
export function headline(
  snapshot: Snapshot,
  before: Snapshot | null,
  items: Item[],
  removed: number,
): { kind?: StepKind; preview?: string } {
  const added = items.filter(({ kind, carried }) => kind !== 'event' && !carried);
  if (removed > 0) {
    // Deep Agents summarises and responds in one step.
    const responds = added.some(
      (item) => item.kind === 'tool-call' || (item.kind === 'message' && item.role === 'assistant'),
    );
    return { kind: 'compaction', ...(!responds && { preview: removalEvent(removed).text }) };
  }
  if (added[0] && repeatsPlan(added[0])) return { preview: 'Updated the to-do list' };
  if (added.length > 0) return {};
  return { kind: 'state', preview: quietPreview(snapshot, before, items) };
}
