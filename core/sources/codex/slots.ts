// Codex writes a prompt or a result twice: as the item that the model reads, and as an event for the screen.
import type { KeptRecord } from '#core/library/contract/history.ts';
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { hasText, withBlockText } from '../kit/text-blocks.ts';
import type { EditedLines } from '../kit/transcript/edited-lines.ts';
import type { Slots } from '../slots.ts';
import { contentOf, IMAGE_LABEL, looksTyped } from './content.ts';
import { splitPrompt } from './injected.ts';
import { resultOfOutput } from './results.ts';

/** An item or an event, and how to change it in its line. */
interface Editable {
  value: JsonObject;
  /** A compaction's copy of an earlier item. */
  restated?: boolean;
  change(change: (value: JsonObject) => void): void;
}

function withText(content: Json | undefined, text: string, type: string): Json {
  const isWords = (block: Json): boolean =>
    hasText(block) && !IMAGE_LABEL.test(asString(asObject(block).text) ?? '');
  return withBlockText(content, text, type, isWords);
}

function putPromptEvent(event: JsonObject, text: string): void {
  if (event.content === undefined) event.message = text;
  else event.content = withText(event.content, text, 'text');
  // They are byte ranges of the old text.
  for (const holder of [event, ...asArray(event.content).map(asObject)]) {
    if (holder.text_elements) holder.text_elements = [];
  }
}

function putReport(report: JsonObject, output: Json): void {
  const { text, outcome, exitCode } = resultOfOutput({ output });
  const isOk = outcome !== 'error' && outcome !== 'denied';
  const fields: JsonObject = {
    aggregated_output: text,
    formatted_output: text,
    stdout: text,
    stderr: '',
    exit_code: exitCode ?? (isOk ? 0 : 1),
    success: isOk,
    status: isOk ? 'completed' : 'failed',
  };
  for (const [name, value] of Object.entries(fields)) if (name in report) report[name] = value;
}

interface Editables {
  /** What the model reads. */
  items: Editable[];
  events: Editable[];
}

function editablesOf(records: KeptRecord[], lines: EditedLines): Editables {
  const [items, events]: [Editable[], Editable[]] = [[], []];
  for (const record of records) {
    const line = lines.read(record);
    const editable = (find: (payload: JsonObject) => Json | undefined): Editable => ({
      value: asObject(find(asObject(line.payload))),
      change: (change) => lines.change(record, ({ payload }) => change(asObject(find(asObject(payload))))),
    });
    if (line.type === 'response_item') items.push(editable((payload) => payload));
    if (line.type === 'event_msg')
      events.push(editable((payload) => (payload.type === 'item_completed' ? payload.item : payload)));
    for (const index of asArray(asObject(line.payload).replacement_history).keys())
      items.push({ ...editable((payload) => asArray(payload.replacement_history)[index]), restated: true });
  }
  return { items, events };
}

/** Changes the last item that fits and, if that is a copy, those that it was copied from. */
function changeCopies(
  items: Editable[],
  fits: (item: JsonObject) => boolean,
  change: (item: JsonObject) => void,
): void {
  for (const editable of items.filter(({ value }) => fits(value)).reverse()) {
    editable.change(change);
    if (!editable.restated) return;
  }
}

function putResult({ items, events }: Editables, result: JsonObject, text: string): void {
  const output = withText(result.output, text, 'input_text');
  const fits = ({ type, call_id }: JsonObject): boolean => type === result.type && call_id === result.call_id;
  changeCopies(items, fits, (item) => (item.output = output));
  for (const event of events.filter(({ value }) => (value.call_id ?? value.id) === result.call_id))
    event.change((report) => putReport(report, output));
}

function putPrompt({ items, events }: Editables, old: string, text: string): void {
  const isOld = ({ content, message }: JsonObject): boolean => contentOf(content ?? message).text === old;
  changeCopies(
    items,
    (item) => item.role === 'user' && isOld(item),
    (item) => (item.content = withText(item.content, text, 'input_text')),
  );
  events
    .findLast(({ value }) => (value.type === 'UserMessage' || value.type === 'user_message') && isOld(value))
    ?.change((event) => putPromptEvent(event, text));
}

/** The conversation tells the turns that a rollback has undone, whose lines are still there. */
export function slotsOf(records: KeptRecord[], lines: EditedLines, conversation: Item[]): Slots {
  const start = records.findLastIndex((record) => lines.read(record).type === 'compacted');
  const sent = editablesOf(records.slice(Math.max(0, start)), lines);
  const calls = new Set(conversation.map((item) => item.kind === 'tool-result' && item.callId));
  const said = new Set(
    conversation.map((item) => item.kind === 'message' && item.role === 'user' && item.text),
  );
  const slots: Slots = { results: [] };

  for (const [index, { value, restated }] of sent.items.entries()) {
    const upToHere = (): Editables => {
      // What lies before the last compaction is read only for an item that came from there.
      const { items, events } = restated ? editablesOf(records, lines) : sent;
      return { items: items.slice(0, items.length - sent.items.length + index + 1), events };
    };
    const callId = asString(value.call_id) ?? '';
    const isOutput = asString(value.type)?.endsWith('_output') && value.output !== undefined;
    const content = contentOf(isOutput ? value.output : value.content);
    const { text } = content;
    if (isOutput && calls.has(callId))
      slots.results.push({ callId, text, put: (next) => putResult(upToHere(), value, next) });
    if (value.role !== 'user') continue;
    const [editor, request] = splitPrompt(text);
    if ((editor || looksTyped(value, content)) && said.has(request))
      slots.message = { text: request, put: (next) => putPrompt(upToHere(), text, editor + next) };
  }
  return slots;
}
