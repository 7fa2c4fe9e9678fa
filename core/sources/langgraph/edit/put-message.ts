import { isJsonObject, sameJson, type Json, type JsonObject } from '#shared/json.ts';
import { blockText } from '../../kit/text-blocks.ts';
import { asMessage, hasId, type Message } from '../decode/messages.ts';
import { mapEntries, putValue, type Encoding, type Shape, type Stored } from './encoding.ts';

export interface MessageEdit {
  message: Message;
  /** The conversation's channel. */
  channel: string;
  changes: JsonObject;
}

/** A node or a caller may write a message without the id that the reducer then gives it. */
function isCopy(copy: Message | null, message: Message): boolean {
  if (copy?.role !== message.role) return false;
  if (hasId(copy) && hasId(message)) return copy.fields.id === message.fields.id;
  return ['content', 'tool_call_id'].every((field) => sameJson(copy.fields[field], message.fields[field]));
}

function edited(value: Json, { changes }: MessageEdit): Json {
  if (isJsonObject(value)) return { ...value, ...changes };
  return Array.isArray(value) ? value.with(1, changes.content ?? null) : (changes.content ?? null);
}

/** Changes each copy of a message in a channel's value. */
export function putMessage<Raw extends Stored>(
  encoding: Encoding<Raw>,
  value: Raw,
  channel: string,
  edit: MessageEdit,
): Raw {
  // Neither encoding escapes a plain word, so a value without the message's longest word need not be decoded.
  const words = blockText(edit.message.fields.content).slice(0, 200).match(/\w+/g) ?? [];
  const word = words.reduce((longest, each) => (each.length > longest.length ? each : longest), '');

  function mayBeMessage(shape: Shape<Raw>, key: string): boolean {
    if (shape.kind === 'instance') return mayBeMessage(encoding.open(shape.inner), '');
    if (shape.kind === 'map') return shape.entries.has('content');
    // A caller may give a message as a pair of role and text, or as text alone.
    return (
      key === edit.channel && (shape.kind === 'plain' || (shape.kind === 'list' && shape.items.length === 2))
    );
  }

  function visit(raw: Raw, key: string): Raw {
    if (!raw.includes(word)) return raw;
    const shape = encoding.open(raw);
    if (mayBeMessage(shape, key)) {
      const found = encoding.read(raw);
      const copy = asMessage(typeof found === 'string' ? { role: 'user', content: found } : found);
      if (isCopy(copy, edit.message)) return putValue(encoding, raw, edited(found, edit), [channel]);
      if (copy) return raw;
    }
    if (shape.kind === 'instance') {
      const inner = visit(shape.inner, key);
      return inner === shape.inner ? raw : shape.with(inner);
    }
    if (shape.kind !== 'list') return mapEntries(encoding, raw, visit);
    // Of equal messages without ids, the edit is of the last.
    for (const [index, item] of [...shape.items.entries()].reverse()) {
      const next = visit(item, key);
      if (next === item) continue;
      if (key === edit.channel) return shape.with(shape.items.with(index, next));
      shape.items[index] = next;
      raw = shape.with(shape.items);
    }
    return raw;
  }
  return visit(value, channel);
}
