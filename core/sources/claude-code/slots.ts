import { asArray, asObject, asString, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import type { KeptRecord } from '../history.ts';
import { blockText, withBlockText } from '../kit/text-blocks.ts';
import type { EditedLines } from '../kit/transcript/edited-lines.ts';
import type { Slots } from '../slots.ts';
import { entryOf } from './entry.ts';

function putResult(line: JsonObject, callId: string, text: string, failed: boolean): void {
  const block = asObject(
    asArray(asObject(line.message).content).find((each) => asObject(each).tool_use_id === callId),
  );
  block.content = withBlockText(block.content, text, 'text');
  if (failed !== (block.is_error === true)) block.is_error = failed;
  // The screen's account of the old result, which the model never reads.
  delete line.toolUseResult;
  if (!failed) delete line.toolDenialKind;
}

/** The conversation's items are keyed by line, which tells the lines that a compaction has dropped. */
export function slotsOf(records: KeptRecord[], lines: EditedLines, conversation: Item[]): Slots {
  const seen = new Set(conversation.map(({ key }) => key));
  const slots: Slots = { results: [] };
  for (const record of records) {
    const { kind, uuid, message, blocks, value } = entryOf(lines.read(record));
    if (uuid === null || !seen.has(uuid)) continue;
    const { type, commandMode = 'prompt' } = asObject(value.attachment);
    const isQueued = type === 'queued_command' && commandMode === 'prompt';
    if (kind === 'prompt' || isQueued) {
      const [holder, field] = isQueued ? ['attachment', 'prompt'] : ['message', 'content'];
      const content = asObject(value[holder])[field];
      slots.message = {
        text: blockText(content),
        put: (text) =>
          lines.change(
            record,
            (line) => (asObject(line[holder])[field] = withBlockText(content, text, 'text')),
          ),
      };
    }
    for (const block of message.role === 'user' ? blocks : []) {
      const callId = asString(block.tool_use_id);
      if (block.type !== 'tool_result' || callId === undefined) continue;
      slots.results.push({
        callId,
        text: blockText(block.content),
        failed: block.is_error === true,
        put: (text, failed) => lines.change(record, (line) => putResult(line, callId, text, failed)),
      });
    }
  }
  return slots;
}
