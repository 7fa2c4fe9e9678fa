// A checkpoint tells LangGraph what to call: the classes of its values on loading, and then its next nodes.
import { StepbackError } from '#shared/errors.ts';
import { asArray, isJsonObject, parseForeignJson, type Json } from '#shared/json.ts';
import { oneLine } from '#shared/visible-text.ts';
import { openCalls } from '../decode/messages.ts';
import { pythonCallables } from '../decode/python-values.ts';
import type { Encoded } from '../decode/rows.ts';
import { decodeValue } from '../decode/values.ts';
import type { ForkContent } from './content.ts';

/** Building one of these only holds data. */
const DATA_CLASSES = [
  /^(Set|Map|RegExp|Error|Uint8Array(\.from)?)$/,
  /^(langchain_core|langchain\.schema)\.(messages|documents?)(\.[a-z]+)?\.([A-Za-z]+Message(Chunk)?|Document)$/,
  /^langgraph\.(types|constants)\.(Send|Interrupt|Command|Overwrite)$/,
  /^datetime\.(date|time|timedelta|timezone|datetime|datetime\.fromisoformat)$/,
  /^(uuid\.UUID|decimal\.Decimal|builtins\.(frozen)?set|collections\.deque|zoneinfo\.ZoneInfo)$/,
  /^pathlib(\._local)?\.(Posix|Windows)?Path$/,
];

function refuse(reason: string): never {
  throw new StepbackError(
    'unsupported',
    `${reason} If you trust the run, export it in its native format, add that file as a store, and fork it there.`,
  );
}

function* jsonCallables(value: Json): Generator<string> {
  if (Array.isArray(value)) for (const inner of value) yield* jsonCallables(inner);
  if (!isJsonObject(value)) return;
  if (value.lc !== undefined && value.type === 'secret') yield 'a secret of your environment';
  if (value.lc !== undefined && value.type === 'constructor')
    yield [...asArray(value.id), value.method ?? []].flat().join('.');
  yield* jsonCallables(Object.values(value));
}

function checkValue(value: Encoded): void {
  const { type, bytes } = value;
  const { unreadable } = decodeValue(value);
  if (unreadable) refuse(`A value of this imported run cannot be checked: ${unreadable}.`);
  const isJson = (type ?? 'json') === 'json';
  const names = isJson
    ? jsonCallables(parseForeignJson(bytes.toString()))
    : type === 'msgpack'
      ? pythonCallables(bytes)
      : [];
  for (const name of names)
    if (!DATA_CLASSES.some((pattern) => pattern.test(name)))
      refuse(`To load this imported run, your program would call what it names: ${oneLine(name, 80)}.`);
}

/** Throws if the fork would make the user's program call what only the bundle chose. */
export function checkImported({ rows, starts }: ForkContent): void {
  for (const row of rows())
    for (const value of [row, { type: 'json', bytes: row.metadata }, ...row.writes]) checkValue(value);
  // Whether a gate is still ahead of them is only the bundle's word.
  const calls = starts.flatMap(({ messages }) => openCalls(messages));
  if (calls.length > 0)
    refuse(
      `This step of an imported run has a call to ${oneLine(calls[0]?.name ?? '', 80)} that could run without asking. Fork the step before the model made it.`,
    );
}
