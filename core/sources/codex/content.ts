// Turns the items that the model reads and writes into ours. Nothing here depends on earlier lines.
import { asArray, asObject, asString, parseJsonOrText, type Json, type JsonObject } from '#shared/json.ts';
import type { Attachment, EventItem, Item, MessageItem, ToolCallItem } from '#shared/model/item.ts';
import { actionOf } from './actions.ts';

export interface Content {
  text: string;
  attachments?: Attachment[];
}

const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+);base64,/;
/** Codex wraps what it adds in a tag, apart from the project's instructions. */
const ADDED_BY_CODEX = /^\s*(<[a-z_]+[ >]|# AGENTS\.md instructions)/;
export const IMAGE_LABEL = /^<\/?image[^>]*>$/;

function imageAt(url: string): Attachment {
  const [prefix, mediaType] = DATA_URL.exec(url) ?? [];
  return prefix
    ? { type: 'image', mediaType, base64: url.slice(prefix.length) }
    : { type: 'image', location: url };
}

/** Only OpenAI's servers encrypt a message between agents. With other providers the field holds its words. */
function readable(encrypted: string): string {
  return /^[\w+/=-]{40,}$/.test(encrypted) ? 'This message is encrypted.' : encrypted;
}

/** A string, or a list of text and image blocks. */
export function contentOf(value: Json | undefined): Content {
  if (typeof value === 'string') return { text: value };
  let text = '';
  const attachments: Attachment[] = [];
  for (const block of asArray(value)) {
    const { text: words, image_url, encrypted_content } = asObject(block);
    const piece =
      typeof encrypted_content === 'string' ? readable(encrypted_content) : (asString(words) ?? '');
    if (typeof image_url === 'string') attachments.push(imageAt(image_url));
    else if (piece && !IMAGE_LABEL.test(piece))
      text += text === '' || text.endsWith('\n') ? piece : `\n\n${piece}`;
  }
  return attachments.length > 0 ? { text, attachments } : { text };
}

/** Whether a message with the role `user` seems to be a person's. Only a prompt's event settles it. */
export function looksTyped(payload: JsonObject, { text }: Content): boolean {
  const kinds = asArray(asObject(payload.internal_chat_message_metadata_passthrough).content_item_kinds);
  return kinds.length > 0
    ? kinds.some((kind) => asString(kind)?.startsWith('user.'))
    : !ADDED_BY_CODEX.test(text);
}

export function messageOf(payload: JsonObject): MessageItem {
  const content = contentOf(payload.content);
  const { role, author } = payload;
  if (payload.type === 'agent_message') {
    const text = content.text.replace(/^Message Type: (?:.*\n){1,4}?Payload:\n/, '');
    return { kind: 'message', role: 'user', author: `Agent ${asString(author) ?? ''}`, ...content, text };
  }
  if (role === 'assistant') return { kind: 'message', role, ...content };
  if (role !== 'user') return { kind: 'message', role: 'system', ...content };
  return { kind: 'message', role, ...content, injected: !looksTyped(payload, content) };
}

export function reasoningOf({ summary, content }: JsonObject): Item {
  return { kind: 'reasoning', text: contentOf([...asArray(summary), ...asArray(content)]).text };
}

export function callOf(payload: JsonObject, fallbackId: string): ToolCallItem {
  const name = asString(payload.name) ?? String(payload.type).replace(/_call$/, '');
  const given = payload.arguments;
  const input =
    typeof given === 'string' ? parseJsonOrText(given) : (given ?? payload.input ?? payload.action ?? null);
  const callId = asString(payload.call_id ?? payload.id) ?? fallbackId;
  return { kind: 'tool-call', callId, name, arguments: input, action: actionOf(name, input) };
}

export function unknownRecord(name: string, data: Json): EventItem {
  return { kind: 'event', name, level: 'info', data };
}

/** An entry of the history that a compaction leaves to the model. */
export function restated(payload: JsonObject, key: string): Item[] {
  const type = asString(payload.type) ?? '';
  const callId = asString(payload.call_id) ?? key;
  let item: Item | undefined;
  if (type.endsWith('message')) item = messageOf(payload);
  else if (type === 'reasoning') item = reasoningOf(payload);
  else if (type.endsWith('_call')) item = callOf(payload, key);
  else if (type.endsWith('_output'))
    item = { kind: 'tool-result', callId, outcome: 'unknown', ...contentOf(payload.output) };
  else if (type.endsWith('compaction'))
    item = { kind: 'message', role: 'system', text: 'An encrypted summary.' };
  return item ? [{ ...item, key, carried: true }] : [];
}

/** An API error arrives as JSON inside the message. */
export function errorText(error: Json | undefined): string {
  const message = asString(error) ?? asString(asObject(error).message) ?? JSON.stringify(error);
  return asString(asObject(asObject(parseJsonOrText(message)).error).message) ?? message;
}
