// Codex writes a prompt or a result twice: as the item that the model reads, and as an event for the screen.
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import type { KeptRecord } from '../history.ts';
import { hasText, withBlockText } from '../kit/text-blocks.ts';
import type { EditedLines } from '../kit/transcript/edited-lines.ts';
import type { Slots } from '../slots.ts';
import { contentOf, IMAGE_LABEL, looksTyped } from './content.ts';
import { resultOfOutput } from './results.ts';

/** An item or an event, and how to change it in its line. */
interface Place {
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

/** The model is sent the items from `start`, which is the last compaction. */
function placesOf(
  records: KeptRecord[],
  lines: EditedLines,
): { items: Place[]; start: number; events: Place[] } {
  const items: Place[] = [];
  let start = 0;
  const events: Place[] = [];
  for (const record of records) {
    const line = lines.read(record);
    const place = (find: (payload: JsonObject) => Json | undefined): Place => ({
      value: asObject(find(asObject(line.payload))),
      change: (change) => lines.change(record, ({ payload }) => change(asObject(find(asObject(payload))))),
    });
    if (line.type === 'response_item') items.push(place((payload) => payload));
    if (line.type === 'event_msg')
      events.push(place((payload) => (payload.type === 'item_completed' ? payload.item : payload)));
    if (line.type === 'compacted') {
      start = items.length;
      for (const index of asArray(asObject(line.payload).replacement_history).keys())
        items.push({ ...place((payload) => asArray(payload.replacement_history)[index]), restated: true });
    }
  }
  return { items, start, events };
}

/** The conversation tells the turns that a rollback has undone, whose lines are still there. */
export function slotsOf(records: KeptRecord[], lines: EditedLines, conversation: Item[]): Slots {
  const { items, start, events } = placesOf(records, lines);
  const calls = new Set(conversation.map((item) => item.kind === 'tool-result' && item.callId));
  const said = new Set(
    conversation.map((item) => item.kind === 'message' && item.role === 'user' && item.text),
  );
  const slots: Slots = { results: [] };

  /** Changes the item at `index` and, if that is a copy, those that it was copied from. */
  function changeCopies(
    index: number,
    isSame: (item: JsonObject) => boolean,
    change: (item: JsonObject) => void,
  ): void {
    for (const place of items
      .slice(0, index + 1)
      .reverse()
      .filter(({ value }) => isSame(value))) {
      place.change(change);
      if (!place.restated) return;
    }
  }

  for (const [index, { value }] of items.entries().drop(start)) {
    const callId = asString(value.call_id) ?? '';
    const isOutput = asString(value.type)?.endsWith('_output') && value.output !== undefined;
    const content = contentOf(isOutput ? value.output : value.content);
    if (isOutput && calls.has(callId)) {
      const put = (text: string): void => {
        const output = withText(value.output, text, 'input_text');
        changeCopies(
          index,
          (item) => item.type === value.type && item.call_id === callId,
          (item) => (item.output = output),
        );
        for (const event of events.filter((each) => (each.value.call_id ?? each.value.id) === callId))
          event.change((report) => putReport(report, output));
      };
      slots.results.push({ callId, text: content.text, put });
    }
    if (value.role === 'user' && looksTyped(value, content) && said.has(content.text)) {
      const put = (text: string): void => {
        changeCopies(
          index,
          (item) => item.role === 'user' && contentOf(item.content).text === content.text,
          (item) => (item.content = withText(item.content, text, 'input_text')),
        );
        events
          .findLast(({ value: { type, content: blocks, message } }) => {
            const isPrompt = type === 'UserMessage' || type === 'user_message';
            return isPrompt && contentOf(blocks ?? message).text === content.text;
          })
          ?.change((event) => putPromptEvent(event, text));
      };
      slots.message = { text: content.text, put };
    }
  }
  return slots;
}
