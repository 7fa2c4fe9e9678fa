import { StepbackError } from '#shared/errors.ts';
import { pointerTo } from '#shared/json-pointer.ts';
import { asObject, asString, isJsonObject, sameJson, type Json, type JsonObject } from '#shared/json.ts';
import { blockText, withBlockText } from '../../kit/text-blocks.ts';
import type { Slots } from '../../slots.ts';
import { withUniqueKeys, writtenMessages, type Message } from '../decode/messages.ts';
import { finishedMessages, outcomesOf } from '../decode/outcomes.ts';
import { isOutput, type CheckpointRow, type Encoded, type Rows } from '../decode/rows.ts';
import { Snapshots, type Snapshot } from '../decode/snapshots.ts';
import { mapEntries, putValue, type Encoding, type Stored } from './encoding.ts';
import { jsEncoding } from './js-encoding.ts';
import { putMessage, type MessageEdit } from './put-message.ts';
import { pythonEncoding } from './python-encoding.ts';

type Change = <Raw extends Stored>(encoding: Encoding<Raw>, raw: Raw, channel: string) => Raw;

function changeValue<Row extends Encoded>(row: Row, channel: string, change: Change): Row {
  if (row.type === 'msgpack') return { ...row, bytes: change(pythonEncoding, row.bytes, channel) };
  if ((row.type ?? 'json') !== 'json') return row;
  return { ...row, bytes: Buffer.from(change(jsEncoding, row.bytes.toString(), channel)) };
}

function changeChannels(row: CheckpointRow, change: Change): CheckpointRow {
  return changeValue(row, '', (encoding, body) =>
    mapEntries(encoding, body, (part, key) =>
      key === 'channel_values'
        ? mapEntries(encoding, part, (raw, name) => change(encoding, raw, name))
        : part,
    ),
  );
}

/** The conversation that a step continues with: its own, its input, and what its finished tasks have added. */
function messagesOf({ messages, input, row, channel }: Snapshot): Message[] {
  const name = channel ?? 'messages';
  const added = [
    ...writtenMessages(asObject(input)[name] ?? []),
    ...finishedMessages(outcomesOf(row.writes), name),
  ];
  return [...messages, ...withUniqueKeys(added)];
}

function refusal(path: string[], reason: string): StepbackError {
  return new StepbackError('invalid', `${pointerTo(path)} cannot be changed: ${reason}.`);
}

/** A fork's rows with its edits. A message changes wherever it was copied, and the state in the last step alone. */
export class Draft implements Rows {
  readonly edited = new Set<'messages' | 'state'>();
  readonly #rows: Rows;
  readonly #ids: string[];
  readonly #starting: string[];
  readonly #around: string[];
  readonly #edits: ((row: CheckpointRow) => CheckpointRow)[] = [];

  /**
   * `ids` has every row in order, and `starting` the step that continues, then its paused subgraphs. If that step is
   * in a subgraph, `around` has the steps that run it, outermost first.
   */
  constructor(rows: Rows, ids: string[], starting: string[], around: string[] = []) {
    this.#around = around;
    this.#rows = rows;
    this.#ids = ids;
    this.#starting = starting;
  }

  load(id: string): CheckpointRow | null {
    const row = this.#rows.load(id);
    return row && this.#edits.reduce((current, edit) => edit(current), row);
  }

  #messages(snapshots: Snapshots): Message[] {
    const all = this.#starting.flatMap((id) => snapshots.get(id) ?? []).flatMap(messagesOf);
    return [...new Map(all.map((message) => [message.key, message])).values()];
  }

  #putMessage(snapshots: Snapshots, start: Snapshot, index: number, changes: JsonObject): void {
    const message = this.#messages(snapshots)[index] as Message;
    const edit: MessageEdit = { message, changes, channel: start.channel ?? 'messages' };
    const holds = ({ messages }: Snapshot): boolean => messages.some(({ key }) => key === message.key);
    // The step that wrote it. An equal message in its conversation, or before it, is another.
    let origin: Snapshot | null = this.#around.flatMap((id) => snapshots.get(id) ?? []).find(holds) ?? start;
    while (origin && holds(origin)) origin = snapshots.get(origin.parent);
    const from = origin?.id;
    const reached = new Set(this.#ids.slice(from === undefined ? 0 : this.#ids.indexOf(from)));
    const put: Change = (encoding, raw, channel) => putMessage(encoding, raw, channel, edit);

    this.edited.add('messages');
    this.#edits.push((row) => {
      if (!reached.has(row.id)) return row;
      const writes = row.writes.map((write) =>
        isOutput(write) ? changeValue(write, write.channel, put) : write,
      );
      return changeChannels({ ...row, writes }, (encoding, raw, channel) =>
        row.id === from && channel === edit.channel ? raw : put(encoding, raw, channel),
      );
    });
    const written = this.#messages(new Snapshots(this))[index];
    if (!sameJson(written?.fields.content, changes.content))
      throw new StepbackError('unsupported', 'This message is stored in a form that Stepback cannot change.');
  }

  #putState({ id, state, deltaChannels }: Snapshot, value: Json): void {
    if (this.#starting.length > 1)
      throw refusal(['state'], 'the subgraph that is paused here has its own copy. Fork the step before');
    if (!isJsonObject(value)) throw refusal(['state'], 'it must be an object with a key for each channel');
    const changed = Object.keys({ ...state, ...value }).filter((name) => !sameJson(state[name], value[name]));
    for (const name of changed) {
      if (!Object.hasOwn(state, name) || !Object.hasOwn(value, name))
        throw refusal(
          ['state', name],
          'the graph decides which channels there are, so none can be added or removed',
        );
      if (deltaChannels.includes(name))
        throw refusal(['state', name], 'it is a delta channel, whose value only your reducer can work out');
    }
    const put: Change = (encoding, raw, name) =>
      changed.includes(name) ? putValue(encoding, raw, value[name] ?? null, ['state', name]) : raw;
    this.edited.add('state');
    this.#edits.push((row) => (row.id === id ? changeChannels(row, put) : row));
    // So that a refusal comes now, and not while writing.
    this.load(id);
  }

  slots(): Slots {
    const snapshots = new Snapshots(this.#rows);
    const start = snapshots.get(this.#starting[0]);
    if (!start) return { results: [] };
    const slots: Slots = { results: [] };
    for (const [index, { key, role, fields }] of this.#messages(snapshots).entries()) {
      const text = blockText(fields.content);
      const failed = fields.status === 'error';
      const put = (next: string, fails = false): void =>
        this.#putMessage(snapshots, start, index, {
          content: withBlockText(fields.content, next, 'text'),
          ...(fails !== failed && { status: fails ? 'error' : 'success' }),
        });
      if (role === 'user') slots.message = { text, put };
      if (role !== 'tool') continue;
      slots.results.push({
        callId: asString(fields.tool_call_id) ?? key,
        tool: asString(fields.name),
        text,
        failed,
        put,
      });
    }
    if (Object.keys(start.state).length > 0)
      slots.state = { value: start.state, put: (value) => this.#putState(start, value) };
    return slots;
  }
}
