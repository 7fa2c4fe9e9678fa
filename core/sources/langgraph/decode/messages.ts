import { hash } from 'node:crypto';
import {
  asArray,
  asObject,
  asString,
  isJsonObject,
  parseJsonOrText,
  type Json,
  type JsonObject,
} from '#shared/json.ts';
import { remembered } from './remembered.ts';

export type Role = 'user' | 'assistant' | 'system' | 'tool' | 'remove';

export interface Message {
  /** Its id or, if it has none, a digest of it. Unique within a conversation. */
  key: string;
  role: Role;
  fields: JsonObject;
}

export interface ToolCall {
  id: string;
  name: string;
  args: Json;
}

const ROLES = new Map<unknown, Role>([
  ['human', 'user'],
  ['user', 'user'],
  ['chat', 'user'],
  ['ai', 'assistant'],
  ['assistant', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
  ['tool', 'tool'],
  ['function', 'tool'],
  ['remove', 'remove'],
]);

function roleOf(fields: JsonObject): Role | undefined {
  // Python gives a streamed message its class name as its type.
  const type = asString(fields.type)
    ?.replace(/MessageChunk$/, '')
    .toLowerCase();
  const role = ROLES.get(fields.role) ?? ROLES.get(type);
  return role === 'remove' || 'content' in fields || 'tool_calls' in fields ? role : undefined;
}

const messageIn = remembered((value: Extract<Json, object>): Message | null => {
  const isPair = Array.isArray(value) && value.length === 2;
  const fields = isPair ? { role: value[0] ?? null, content: value[1] ?? null } : asObject(value);
  const role = roleOf(fields);
  if (!role) return null;
  const key = asString(fields.id) || `~${hash('sha1', JSON.stringify(fields), 'base64url').slice(0, 16)}`;
  return { key, role, fields };
});

/** Gives the same object for the same value, which makes two conversations quick to compare. */
export function asMessage(value: Json): Message | null {
  return typeof value === 'object' && value !== null ? messageIn(value) : null;
}

export function hasId({ fields }: Message): boolean {
  return Boolean(asString(fields.id));
}

/** Numbers the repeats that a plain list can hold and the library's own reducer cannot. */
export function withUniqueKeys(messages: Message[]): Message[] {
  const counts = new Map<string, number>();
  return messages.map((message) => {
    const count = (counts.get(message.key) ?? 0) + 1;
    counts.set(message.key, count);
    return count === 1 ? message : { ...message, key: `${message.key}~${count}` };
  });
}

/** Null unless the value is a list of nothing but messages. */
export function asConversation(value: Json | undefined): Message[] | null {
  if (!Array.isArray(value)) return null;
  const messages = value.map(asMessage);
  return messages.every((message) => message !== null) ? withUniqueKeys(messages) : null;
}

/** What a node returned for a list of messages: several, one, or text that stands for the user's. */
export function writtenMessages(value: Json): Message[] {
  return (Array.isArray(value) ? value : [value]).flatMap(
    (entry) => asMessage(typeof entry === 'string' ? { role: 'user', content: entry } : entry) ?? [],
  );
}

/** The messages at any depth of a value. */
export function messagesWithin(value: Json): Message[] {
  if (Array.isArray(value)) return value.flatMap(messagesWithin);
  if (!isJsonObject(value)) return [];
  const message = asMessage(value);
  return message ? [message] : Object.values(value).flatMap(messagesWithin);
}

export function toolCallsOf({ key, fields }: Message): ToolCall[] {
  return asArray(fields.tool_calls).map((entry, index) => {
    const call = asObject(entry);
    const openAi = asObject(call.function);
    return {
      id: asString(call.id) ?? `${key}:${index}`,
      name: asString(call.name ?? openAi.name) ?? 'unnamed',
      args: call.args ?? parseJsonOrText(asString(openAi.arguments) ?? '{}'),
    };
  });
}

/** The calls of the last response. */
export function latestCalls(messages: Message[]): ToolCall[] {
  const response = messages.findLast(({ role }) => role === 'assistant');
  return response ? toolCallsOf(response) : [];
}

/** Those of them that have no result yet. */
export function openCalls(messages: Message[]): ToolCall[] {
  const last = messages.findLastIndex(({ role }) => role === 'assistant');
  const answered = new Set(messages.slice(last + 1).map(({ fields }) => fields.tool_call_id));
  return latestCalls(messages).filter(({ id }) => !answered.has(id));
}
