import { asNumber, asObject, asString, isJsonObject, type JsonObject } from '#shared/json.ts';
import type { Attachment, EventItem, Item, MessageItem, ToolResultItem } from '#shared/model/item.ts';
import { actionOf, appliedAction, isShell } from './actions.ts';
import { blocksOf, textOf, type Entry } from './entry.ts';

const EXIT_LINE = /^Exit code (-?\d+)(?:\n|$)/;
/** Release 2.0 marks a denial by its text alone. */
const DENIAL =
  /^(The user doesn't want to (proceed|take)|Claude requested permissions? to|Permission to use .* denied)/;
const QUIET_SYSTEM_LINES = new Set(['turn_duration', 'stop_hook_summary']);
const MESSAGE_BLOCKS = new Set(['text', 'image', 'document']);

export function tagText(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** A command as the user typed it. */
export function commandText(text: string): string {
  const shell = tagText(text, 'bash-input');
  if (shell !== undefined) return `! ${shell}`;
  const name = tagText(text, 'command-name');
  return name === undefined ? text : `${name} ${tagText(text, 'command-args') ?? ''}`.trim();
}

function attachmentsOf(blocks: JsonObject[]): Attachment[] | undefined {
  const attachments = blocks.flatMap(({ type, source, title }): Attachment[] => {
    if (type !== 'image' && type !== 'document') return [];
    const { type: encoding, media_type, data, url } = asObject(source);
    const base64 = encoding === 'base64' ? asString(data) : undefined;
    const described = { name: asString(title), mediaType: asString(media_type), location: asString(url) };
    return [{ type: type === 'image' ? 'image' : 'file', ...described, base64 }];
  });
  return attachments.length > 0 ? attachments : undefined;
}

function rawEvent(what: string, data: JsonObject): EventItem {
  return { kind: 'event', name: asString(data.type) ?? `Unknown ${what}`, level: 'info', data };
}

function userMessage(blocks: JsonObject[], injected: boolean): MessageItem {
  const message = {
    kind: 'message',
    role: 'user',
    text: textOf(blocks),
    attachments: attachmentsOf(blocks),
  } as const;
  return injected ? { ...message, injected } : message;
}

function userItems(blocks: JsonObject[], injected: boolean): Item[] {
  const isText = (block: JsonObject): boolean => MESSAGE_BLOCKS.has(asString(block.type) ?? '');
  const others = blocks.filter((block) => !isText(block)).map((block) => rawEvent('block', block));
  return blocks.some(isText) ? [userMessage(blocks, injected), ...others] : others;
}

function responseItem(block: JsonObject): Item {
  const { type, id, name, input = {} } = block;
  if (type === 'text') return { kind: 'message', role: 'assistant', text: asString(block.text) ?? '' };
  if (type === 'thinking' || type === 'redacted_thinking')
    return { kind: 'reasoning', text: asString(block.thinking) ?? '' };
  if (type !== 'tool_use' || typeof id !== 'string' || typeof name !== 'string')
    return rawEvent('block', block);
  return { kind: 'tool-call', callId: id, name, arguments: input, action: actionOf(name, input) };
}

/** The transcript has the code only of a command that failed. One that `grep` gives for "no match" is left out. */
function withExitCode(result: ToolResultItem, details: JsonObject): ToolResultItem {
  const [line, code] = (result.outcome === 'error' && EXIT_LINE.exec(result.text)) || [];
  if (line) return { ...result, text: result.text.slice(line.length), exitCode: Number(code) };
  const ranToZero =
    'stdout' in details &&
    !details.interrupted &&
    !details.returnCodeInterpretation &&
    !details.backgroundTaskId;
  return result.outcome === 'ok' && ranToZero ? { ...result, exitCode: 0 } : result;
}

/** A subagent's report, without the instructions for the model that Claude Code wraps it in. */
function withReport(result: ToolResultItem, { status, content }: JsonObject): ToolResultItem {
  const text = status === 'async_launched' ? 'Started in the background.' : textOf(blocksOf(content));
  return text === '' || text === result.text
    ? result
    : { ...result, text, data: { sentToModel: result.text } };
}

function resultItem(
  block: JsonObject,
  line: JsonObject,
  names: Map<string, string> | undefined,
): ToolResultItem {
  const callId = asString(block.tool_use_id) ?? asString(line.uuid) ?? '';
  const content = blocksOf(block.content);
  const text = textOf(content);
  const details = asObject(line.toolUseResult);
  const { toolDenialKind, permissionDecision = null } = line;
  const denied = block.is_error === true && (typeof toolDenialKind === 'string' || DENIAL.test(text));
  const others = content.filter(({ type }) => !MESSAGE_BLOCKS.has(asString(type) ?? ''));
  const result: ToolResultItem = {
    kind: 'tool-result',
    callId,
    name: names?.get(callId),
    outcome: denied ? 'denied' : block.is_error === true ? 'error' : 'ok',
    text,
    data: toolDenialKind ? { toolDenialKind, permissionDecision } : others.length > 0 ? others : undefined,
    durationMs: asNumber(details.totalDurationMs ?? details.durationMs),
    action: appliedAction(details),
    attachments: attachmentsOf(content),
  };
  if (typeof details.agentId === 'string') return withReport(result, details);
  return isShell(result.name) ? withExitCode(result, details) : result;
}

function systemItems(value: JsonObject): Item[] {
  const name = asString(value.subtype) ?? 'system';
  if (QUIET_SYSTEM_LINES.has(name)) return [];
  const text = asString(value.content);
  if (name === 'api_error') {
    const attempt = asNumber(value.retryAttempt);
    const retry =
      attempt === undefined ? text : `The request failed and was tried again (attempt ${attempt}).`;
    return [
      {
        kind: 'event',
        name: 'API error',
        level: 'warning',
        text: retry,
        retry: attempt !== undefined,
        data: value.error,
      },
    ];
  }
  if (name === 'local_command' && text !== undefined)
    return [
      {
        kind: 'event',
        name: 'Command',
        level: 'info',
        text: tagText(text, 'local-command-stdout') ?? commandText(text),
      },
    ];
  const level = value.level === 'warning' || value.level === 'error' ? value.level : 'info';
  return [{ kind: 'event', name, level, ...(text === undefined ? { data: value } : { text }) }];
}

/** What was typed or reported while a turn ran. Other attachments are context for the model alone. */
function attachmentItems({ attachment }: JsonObject): Item[] {
  if (!isJsonObject(attachment) || attachment.type !== 'queued_command') return [];
  return userItems(blocksOf(attachment.prompt), (attachment.commandMode ?? 'prompt') !== 'prompt');
}

function bareItems({ kind, value, blocks }: Entry, names: Map<string, string> | undefined): Item[] {
  switch (kind) {
    case 'prompt':
    case 'summary':
      return userItems(blocks, false);
    case 'command':
      return [{ kind: 'message', role: 'user', text: commandText(textOf(blocks)) }];
    case 'caveat':
    case 'notification':
    case 'injected':
    case 'interruption':
      return userItems(blocks, true);
    case 'results': {
      const isResult = (block: JsonObject): boolean => block.type === 'tool_result';
      const results = blocks.filter(isResult).map((block) => resultItem(block, value, names));
      return [
        ...results,
        ...userItems(
          blocks.filter((block) => !isResult(block)),
          true,
        ),
      ];
    }
    case 'response':
      return blocks.map(responseItem);
    case 'filler':
      return [{ kind: 'message', role: 'assistant', text: textOf(blocks), injected: true }];
    case 'failure':
      return [{ kind: 'event', name: 'API error', level: 'error', text: textOf(blocks) }];
    case 'system':
      return systemItems(value);
    case 'attachment':
      return attachmentItems(value);
    case 'unknown':
      return [rawEvent('record', value)];
    case 'boundary':
    case 'bookkeeping':
      return [];
  }
}

/** `names` has the tools of the calls that the line answers. Items are keyed by line, as a compaction lists them. */
export function itemsOf(entry: Entry, names: Map<string, string> | undefined): Item[] {
  const items = bareItems(entry, names);
  for (const item of items) {
    if (entry.uuid !== null) item.key = entry.uuid;
    if (entry.at !== null) item.at = entry.at;
    if (entry.kind === 'summary' && item.kind === 'message') item.author = 'Summary by Claude Code';
  }
  return items;
}
