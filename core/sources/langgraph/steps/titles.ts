import { asObject, asString, isExactNumber, type ExactNumber, type Json } from '#shared/json.ts';
import { injectionOf } from '../decode/injected.ts';
import { asMessage, messagesWithin, writtenMessages } from '../decode/messages.ts';
import type { Snapshot } from '../decode/snapshots.ts';
import { textOf } from './items.ts';

const LENGTH = 500;
const FIELDS_READ = 200;
const REQUEST =
  /(^|_)(question|query|prompt|request|task|topic|goal|objective|instructions?|input|message|text)$/;
const NO_REQUEST = /(^|_)(system|key|token|secret|password)(_|$)|^_/;

type NamedValue = [name: string, value: boolean | number | string | ExactNumber];

function spelled(value: NamedValue[1]): string {
  return isExactNumber(value) ? value.rawJSON : String(value);
}

/** The plain values of an input, the outermost first, each under its own key in snake case. */
function fieldsOf(input: Json): NamedValue[] {
  const fields: NamedValue[] = [];
  const queue: [string, Json][] = [['input', input]];
  for (const [name, value] of queue) {
    if (value === null || NO_REQUEST.test(name) || asMessage(value)) continue;
    if (typeof value !== 'object' || isExactNumber(value)) fields.push([name, value]);
    else
      for (const [key, inner] of Object.entries(value).slice(0, FIELDS_READ - queue.length))
        queue.push([
          Array.isArray(value) ? name : key.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase(),
          inner,
        ]);
  }
  return fields.filter(([, value]) => spelled(value).trim());
}

/** With `durability: "exit"` the input is not stored, but the state has taken it in. */
function inputOf({ input, state, metadata }: Snapshot): Json {
  return input ?? (metadata.source === 'input' ? null : state);
}

/** The first thing that a person said: a message in the checkpoint or its input, or else the input's request. */
export function titleIn(snapshot: Snapshot): string | null {
  const { messages, input = null } = snapshot;
  const given = [...messagesWithin(input), ...writtenMessages(asObject(input).messages ?? [])];
  const said = [...messages, ...given]
    .filter((message) => message.role === 'user' && !injectionOf(message))
    .map(textOf)
    .find((text) => text.trim());
  return (said ?? requestIn(fieldsOf(input)))?.slice(0, LENGTH) ?? null;
}

function requestIn(fields: NamedValue[]): string | undefined {
  return asString(fields.find(([name, value]) => REQUEST.test(name) && typeof value === 'string')?.[1]);
}

/** An input in a line: its request, else its first sentence, else its first few values. */
export function describeInput(input: Json): string | undefined {
  const fields = fieldsOf(input);
  const sentence = fields.find(([, value]) => /\S\s+\S/.test(spelled(value)))?.[1];
  const values = fields.slice(0, 3).map(([name, value]) => `${name}: ${spelled(value)}`);
  return (requestIn(fields) ?? asString(sentence) ?? values.join(', ')).slice(0, LENGTH) || undefined;
}

/** For a thread in which nobody has said anything yet. */
export function provisionalTitle(first: Snapshot): string | undefined {
  return describeInput(inputOf(first));
}
