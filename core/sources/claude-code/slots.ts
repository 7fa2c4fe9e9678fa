import type { KeptRecord } from '#core/library/contract/history.ts';
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { Item } from '#shared/model/item.ts';
import { blockText, hasText, withBlockText } from '../kit/text-blocks.ts';
import type { EditedLines } from '../kit/transcript/edited-lines.ts';
import type { Slots } from '../slots.ts';
import { STANDING_KEYS } from './context.ts';
import { entryOf, type TranscriptEntry } from './entry.ts';
import { isQueuedPrompt } from './items.ts';
import { Pairing } from './pairing.ts';
import { splitAsides } from './tags.ts';

/** An edit leaves alone the blocks that an editor added. */
function isTyped(block: Json): boolean {
  const { typed, asides } = splitAsides(blockText([block]));
  return hasText(block) && (typeof block === 'string' || typed !== '' || asides.length === 0);
}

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

/** Items are keyed by line. Read from the end, since a compaction may have dropped most of a long transcript. */
function linesSeen(
  records: KeptRecord[],
  lines: EditedLines,
  conversation: Item[],
): [KeptRecord, TranscriptEntry][] {
  const wanted = new Set(conversation.flatMap(({ key }) => key ?? []));
  for (const key of STANDING_KEYS) wanted.delete(key);
  const found: [KeptRecord, TranscriptEntry][] = [];
  for (const record of records.toReversed()) {
    if (wanted.size === 0) break;
    const entry = entryOf(lines.read(record));
    if (wanted.delete(entry.uuid ?? '')) found.push([record, entry]);
  }
  return found.reverse();
}

export function slotsOf(records: KeptRecord[], lines: EditedLines, conversation: Item[]): Slots {
  const slots: Slots = { results: [] };
  const pairing = new Pairing(conversation);
  for (const [record, { kind, value }] of linesSeen(records, lines, conversation)) {
    const isQueued = isQueuedPrompt(value);
    if (kind === 'prompt' || isQueued) {
      const [holder, field] = isQueued ? ['attachment', 'prompt'] : ['message', 'content'];
      const content = asObject(value[holder])[field];
      slots.message = {
        text: blockText(content, isTyped),
        put: (text) =>
          lines.change(record, (line) => {
            asObject(line[holder])[field] = withBlockText(content, text, 'text', isTyped);
            // The wording that was sent, which would be sent again.
            delete line.rendered;
          }),
      };
    }
    for (const block of pairing.usableBlocks(value)) {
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
