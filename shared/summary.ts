import { inWords } from './in-words.ts';
import { isJsonObject, type Json } from './json.ts';
import type { Approval, RequestedCall } from './model/approval.ts';
import type { Item, Plan, ToolAction } from './model/item.ts';
import { codeOnOneLine, oneLine, visibleText } from './visible-text.ts';

const SUMMARY_LENGTH = 160;

type CallShown = Pick<RequestedCall, 'form' | 'action' | 'arguments'>;

function describeAction(action: ToolAction): string {
  switch (action.type) {
    case 'shell':
      return action.command;
    case 'script':
      return action.code;
    case 'read':
      return action.path;
    case 'edit':
      return action.files.map((file) => file.path).join(', ');
  }
}

function describePlan({ text = '', steps }: Plan): string {
  if (steps.length === 0) return text.replace(/^\s*#+ /, '');
  const next =
    steps.find(({ status }) => status === 'active') ?? steps.find(({ status }) => status === 'pending');
  const done = `${steps.filter(({ status }) => status === 'done').length} of ${steps.length} done`;
  return next ? `${done}: ${next.text}` : done;
}

function describeItem(item: Item): string {
  if (item.kind === 'event') return item.text || item.name;
  if (item.kind === 'tool-result') return item.text || JSON.stringify(item.data ?? {});
  if (item.kind !== 'tool-call') return item.text;
  if (item.plan) return describePlan(item.plan);
  if (item.action) return describeAction(item.action);
  return typeof item.arguments === 'string' ? item.arguments : JSON.stringify(item.arguments);
}

/** On one line, and never as JSON. */
export function itemPreview(item: Item, maxLength: number): string {
  return inWords(describeItem(item), maxLength);
}

function describeValue(value: Json): string {
  if (typeof value === 'string') return value;
  if (!isJsonObject(value)) return JSON.stringify(value);
  return Object.entries(value)
    .map(([key, entry]) => `${key}: ${JSON.stringify(entry)}`)
    .join(', ');
}

export function summarizeValue(value: Json): string {
  return visibleText(oneLine(describeValue(value), SUMMARY_LENGTH));
}

function summarizeCall({ form, action, arguments: given }: CallShown): string {
  if (form?.type === 'plan') return summarizeValue(describePlan({ text: form.markdown, steps: [] }));
  if (form) return summarizeValue(form.questions.map(({ question }) => question).join(' '));
  return action ? codeOnOneLine(describeAction(action), SUMMARY_LENGTH) : summarizeValue(given);
}

export const ABSENCE_TEXTS: Record<NonNullable<Approval['absence']>, string> = {
  gone: 'The agent is not running. It gets your decision when it asks again for the same call.',
  paused: 'The run has stopped at this question. Your decision takes effect when its program continues it.',
};

export function approvalTitle({ calls }: Approval): string {
  return calls.map((call) => call.name).join(', ') || 'Question';
}

/** What is asked, on one line. */
export function summarizeApproval({ calls: [first], question }: Approval): string {
  return first ? summarizeCall(first) : summarizeValue(question);
}
