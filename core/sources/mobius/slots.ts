import { asArray, asObject, asString, type JsonObject } from '#shared/json.ts';
import { withBlockText } from '../kit/text-blocks.ts';
import type { MessageSlot, ResultSlot, Slots } from '../slots.ts';
import { callIdOf, internalKind, textOf } from './conversation.ts';

/** `_mobius_message` has what was sent, and `content` has that inside whatever framing mobius gave it. */
function messageSlot(fork: JsonObject, item: JsonObject): MessageSlot {
  const sent = asObject(item._mobius_message);
  const framed = textOf(item.content);
  const old = asString(sent.text) ?? framed;
  return {
    text: old,
    put(text) {
      const at = framed.lastIndexOf(old);
      const next = at < 0 ? text : framed.slice(0, at) + text + framed.slice(at + old.length);
      item.content = withBlockText(item.content, next, 'input_text');
      if (sent.text !== undefined) sent.text = text;
      const isFirst = asArray(fork.context).map(asObject).find(isSent) === item;
      if (isFirst && fork.first_user_message === old) fork.first_user_message = text;
    },
  };
}

function isSent(item: JsonObject): boolean {
  return item.role === 'user' && (item._mobius_message !== undefined || !internalKind(item));
}

function resultSlot(item: JsonObject): ResultSlot {
  const failed = item._mobius_is_error === true;
  const old = textOf(item.output);
  return {
    callId: callIdOf(item),
    text: old,
    failed,
    put(text, fails) {
      if (text !== old) item.output = withBlockText(item.output, text, 'input_text');
      if (fails !== failed) item._mobius_is_error = fails;
    },
  };
}

/** They change the fork's checkpoint in place. */
export function slotsOf(fork: JsonObject): Slots {
  const items = asArray(fork.context).map(asObject);
  const last = items.findLast(isSent);
  return {
    message: last && messageSlot(fork, last),
    results: items.filter(({ type }) => type === 'function_call_output').map(resultSlot),
  };
}
