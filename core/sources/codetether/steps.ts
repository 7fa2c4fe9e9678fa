import type { Item, ToolCallItem, ToolResultItem } from '#shared/model/item.ts';
import { digestOf } from './digest.ts';
import type { Message } from './format.ts';
import { itemsOf } from './items.ts';

/** A message, with the tool results that follow it. */
export interface MessageStep {
  /**
   * Messages have no ids, so this hashes the step's first message and those of all steps before it.
   * A history that codetether rewrites thus becomes a new branch, and leaves the old one as it was.
   */
  id: string;
  /** How many of the session's messages there are up to its end. */
  messageCount: number;
  messages: { text: string; items: Item[] }[];
  /** Only the thread log has it. */
  unsaved?: boolean;
}

export interface Exchange {
  step: MessageStep;
  call: ToolCallItem;
  result: ToolResultItem | undefined;
}

function stepId(first: Message, index: number, previous: MessageStep | undefined): string {
  return `${index}-${digestOf((previous?.id ?? '') + JSON.stringify(first))}`;
}

export function stepsOf(messages: Message[], texts: string[]): MessageStep[] {
  const steps: MessageStep[] = [];
  for (const [index, message] of messages.entries()) {
    let step = steps.at(-1);
    if (!step || message.role !== 'tool') {
      step = { id: stepId(message, index, step), messageCount: 0, messages: [] };
      steps.push(step);
    }
    step.messages.push({ text: texts[index] ?? '', items: itemsOf(message) });
    step.messageCount = index + 1;
  }
  return steps;
}

/** The first step of a session that has no file yet. It has the id that the saved message will give it. */
export function loggedPrompt(text: string): MessageStep {
  const message = { role: 'user', content: [{ type: 'text', text }] };
  const messages = [{ text: JSON.stringify(message), items: itemsOf(message) }];
  return { id: stepId(message, 0, undefined), messageCount: 1, messages, unsaved: true };
}

export function itemsOfStep(step: MessageStep): Item[] {
  return step.messages.flatMap(({ items }) => items);
}

/** The step's calls, each with its result. */
export function exchangesOf(step: MessageStep): Exchange[] {
  const items = itemsOfStep(step);
  const results = items.filter((item) => item.kind === 'tool-result');
  return items
    .filter((item) => item.kind === 'tool-call')
    .map((call) => ({ step, call, result: results.find(({ callId }) => callId === call.callId) }));
}
