import { asArray, asObject, asString, type JsonObject } from '#shared/json.ts';
import type { Attachment, Item, ToolOutcome } from '#shared/model/item.ts';
import { planOf } from '../../kit/plans.ts';
import { editOf } from '../decode/files.ts';
import { injectionOf } from '../decode/injected.ts';
import { toolCallsOf, type Message } from '../decode/messages.ts';
import { providerToolEvent } from './provider-tools.ts';

interface Content {
  text: string;
  reasoning: string;
  attachments: Attachment[];
  /** What the provider did before it wrote the text. */
  before: Item[];
}

const CALL_BLOCKS = [
  'tool_use',
  'tool_call',
  'tool_call_chunk',
  'function_call',
  'input_json_delta',
  'invalid_tool_call',
  'custom_tool_call',
  'functionCall',
];
const FILE_BLOCKS = ['image', 'image_url', 'file', 'document', 'audio', 'video'];

function attachmentOf(block: JsonObject): Attachment {
  const source = {
    ...block,
    ...asObject(block.source),
    ...asObject(block.file),
    ...asObject(block.image_url),
  };
  const url = asString(block.image_url) ?? asString(source.url ?? source.file_data);
  const [, inlineType, inlineData] = /^data:([^;,]+);base64,(.*)$/s.exec(url ?? '') ?? [];
  return {
    type: asString(block.type)?.startsWith('image') ? 'image' : 'file',
    name: asString(source.filename ?? source.title),
    mediaType: inlineType ?? asString(source.mime_type ?? source.mimeType ?? source.media_type),
    base64: inlineData ?? asString(source.base64 ?? source.data),
    location: inlineData === undefined ? (url ?? asString(source.file_id ?? source.fileId)) : undefined,
  };
}

function reasoningOf(block: JsonObject): string {
  const summary = asArray(block.summary).flatMap((part) => asString(asObject(part).text) ?? []);
  return (
    asString(
      block.thinking ?? block.reasoning ?? asObject(block.reasoning_content ?? block.reasoningText).text,
    ) ?? summary.join('\n\n')
  );
}

function summaryItem(key: string, text: string): Item {
  return { kind: 'message', key, role: 'system', text, injected: true, injectedKind: 'summary' };
}

function contentOf({ key, role, fields: { content } }: Message): Content {
  const texts: string[] = [];
  const thoughts: string[] = [];
  const attachments: Attachment[] = [];
  const before: Item[] = [];
  for (const entry of Array.isArray(content) ? content : [content ?? '']) {
    const block = asObject(asObject(entry).type === 'non_standard' ? asObject(entry).value : entry);
    const type = asString(block.type) ?? '';
    if (/thinking|reasoning/.test(type)) thoughts.push(reasoningOf(block));
    else if (FILE_BLOCKS.includes(type)) attachments.push(attachmentOf(block));
    else if (type === 'compaction') before.push(summaryItem(key, asString(block.content) ?? ''));
    else if (!CALL_BLOCKS.includes(type)) {
      const ran = role === 'assistant' && providerToolEvent(block);
      if (ran) before.push(ran);
      else texts.push(asString(entry) ?? asString(block.text ?? block.refusal) ?? JSON.stringify(entry));
    }
  }
  return {
    text: texts.filter(Boolean).join('\n\n'),
    reasoning: thoughts.filter(Boolean).join('\n\n'),
    attachments,
    before,
  };
}

export function textOf(message: Message): string {
  return contentOf(message).text;
}

function toolOutcomeOf({ fields }: Message, rejected: boolean): ToolOutcome {
  if (fields.status !== 'error') return 'ok';
  return rejected ? 'denied' : 'error';
}

/** `rejected`: the message comes from a step that was told to reject, so an error in it is that rejection. */
export function itemsOf(message: Message, rejected = false): Item[] {
  const { key, role, fields } = message;
  const { text, attachments, before, ...content } = contentOf(message);
  const attached = attachments.length > 0 ? { attachments } : {};
  const name = asString(fields.name);
  if (role === 'remove') return [];
  if (role === 'tool') {
    const callId = asString(fields.tool_call_id) ?? key;
    const outcome = toolOutcomeOf(message, rejected);
    return [
      {
        kind: 'tool-result',
        key,
        callId,
        name,
        outcome,
        text,
        data: fields.artifact ?? undefined,
        ...attached,
      },
    ];
  }

  const items: Item[] = [];
  const reasoning = content.reasoning || asString(asObject(fields.additional_kwargs).reasoning_content);
  const calls = toolCallsOf(message);
  if (reasoning) items.push({ kind: 'reasoning', key, text: reasoning });
  items.push(...before);
  if (text || attachments.length > 0 || calls.length === 0) {
    // The JS agent names every response "model".
    items.push({
      kind: 'message',
      key,
      role,
      text,
      author: name === 'model' ? undefined : name,
      ...injectionOf(message),
      ...attached,
    });
  }
  for (const call of calls)
    items.push({
      kind: 'tool-call',
      key,
      callId: call.id,
      name: call.name,
      arguments: call.args,
      action: editOf(call.name, call.args),
      plan: planOf(call.name, call.args),
    });
  for (const data of asArray(fields.invalid_tool_calls)) {
    const { name: tool, error } = asObject(data);
    const cause = `${asString(tool) ?? 'unnamed'}: ${asString(error) ?? 'Its arguments cannot be read.'}`;
    items.push({ kind: 'event', name: 'Malformed tool call', level: 'warning', text: cause, data });
  }
  return items;
}
