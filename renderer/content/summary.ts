import { isJsonObject, type Json } from '#shared/json.ts';
import type { ToolAction } from '#shared/model/item.ts';
import { oneLine, visibleText } from '#shared/visible-text.ts';

const SUMMARY_LENGTH = 160;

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

export function summarizeCall(call: { arguments: Json; action?: ToolAction }): string {
  return summarizeValue(call.action ? describeAction(call.action) : call.arguments);
}
