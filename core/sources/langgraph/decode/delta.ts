import { asObject, asString, isJsonObject, type Json } from '#shared/json.ts';
import { hasId, withUniqueKeys, writtenMessages, type Message } from './messages.ts';
import type { WriteRow } from './rows.ts';
import { decodeValue } from './values.ts';

const REMOVE_ALL = '__remove_all__';

/** Newer Python savers record each task's path, and order tasks by it. */
function taskOrder({ extra, taskId }: WriteRow): string {
  return `${asString(extra.task_path) ?? ''}\0${taskId}`;
}

/** What a step wrote to a channel, in the order that the library applies it. */
export function writtenTo(channel: string, writes: WriteRow[]): Json[] {
  return writes
    .filter((write) => write.channel === channel)
    .sort((left, right) =>
      left.taskId === right.taskId ? left.idx - right.idx : taskOrder(left) < taskOrder(right) ? -1 : 1,
    )
    .map((write) => decodeValue(write).value ?? null);
}

/** The library's reducer for messages: a known id replaces, a removal deletes, and the rest is appended. */
export function applyMessageWrites(before: Message[], writes: Json[]): Message[] {
  let messages = [...before];
  for (const write of writes) {
    const overwrite = isJsonObject(write) && '__overwrite__' in write;
    if (overwrite) messages = [];
    for (const message of writtenMessages(overwrite ? (asObject(write).__overwrite__ ?? []) : write)) {
      const index = hasId(message) ? messages.findIndex(({ key }) => key === message.key) : -1;
      if (message.key === REMOVE_ALL) messages = [];
      else if (message.role === 'remove') messages = messages.filter(({ key }) => key !== message.key);
      else if (index >= 0) messages[index] = message;
      else messages.push(message);
    }
  }
  // Only a message without an id can have repeated a key.
  return withUniqueKeys(
    messages.map((message) => (hasId(message) ? message : (writtenMessages(message.fields)[0] ?? message))),
  );
}
