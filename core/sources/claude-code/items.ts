import { asArray, asNumber, asObject, asString, type JsonObject } from '#shared/json.ts';
import type {
  Attachment,
  EventItem,
  InjectedKind,
  Item,
  MessageItem,
  ToolResultItem,
} from '#shared/model/item.ts';
import { actionOf, isShell } from './actions.ts';
import { appliedAction } from './applied-patch.ts';
import { contextItems } from './context.ts';
import { blocksOf, textOf, type TranscriptEntry } from './entry.ts';
import { noteTaskResult, planOf } from './plans.ts';
import { readableContent, serverResultOf } from './server-tools.ts';
import type { Task } from './state.ts';
import { commandText, splitBlocks, tagText, withoutTags } from './tags.ts';

const EXIT_LINE = /^Exit code (-?\d+)(?:\n|$)/;
/** Release 2.0 marks a denial by its text alone. */
const DENIAL =
  /^(The user doesn't want to (proceed|take)|Claude requested permissions? to|Permission to use .* denied)/;
const QUIET_SYSTEM_LINES = new Set(['turn_duration', 'stop_hook_summary', 'api_metrics']);
const MESSAGE_BLOCKS = new Set(['text', 'image', 'document']);
const CALL_BLOCKS = new Set(['tool_use', 'server_tool_use', 'mcp_tool_use']);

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

function injectedMessage(text: string, injectedKind: InjectedKind | undefined): MessageItem {
  return { kind: 'message', role: 'user', text: withoutTags(text), injected: true, injectedKind };
}

function unknownBlocks(blocks: JsonObject[]): Item[] {
  return blocks.flatMap((block) =>
    MESSAGE_BLOCKS.has(asString(block.type) ?? '') ? [] : rawEvent('block', block),
  );
}

function promptItems(blocks: JsonObject[]): Item[] {
  const [{ typed, asides }, attachments] = [splitBlocks(blocks), attachmentsOf(blocks)];
  const own: Item[] =
    typed || attachments ? [{ kind: 'message', role: 'user', text: typed, attachments }] : [];
  return [...asides.map(({ kind, text }) => injectedMessage(text, kind)), ...own, ...unknownBlocks(blocks)];
}

function injectedItems(blocks: JsonObject[], kind?: InjectedKind): Item[] {
  const [text, attachments] = [textOf(blocks), attachmentsOf(blocks)];
  const isSkill = text.startsWith('Base directory for this skill:');
  const message = injectedMessage(text, kind ?? (isSkill ? 'skills' : splitBlocks(blocks).asides[0]?.kind));
  return [...(text || attachments ? [{ ...message, attachments }] : []), ...unknownBlocks(blocks)];
}

function responseItem(block: JsonObject, tasks: Task[]): Item {
  const { type, id, name, input = {} } = block;
  if (type === 'text') return { kind: 'message', role: 'assistant', text: asString(block.text) ?? '' };
  if (type === 'thinking' || type === 'redacted_thinking')
    return { kind: 'reasoning', text: asString(block.thinking) ?? '' };
  if (type === 'compaction') return injectedMessage(asString(block.content) ?? '', 'summary');
  if (type === 'fallback') {
    const [from, to] = [block.from, block.to].map((end) => asString(asObject(end).model) ?? 'a model');
    return {
      kind: 'event',
      name: 'Fallback',
      level: 'warning',
      text: `${from} declined, and ${to} took over.`,
    };
  }
  if (!CALL_BLOCKS.has(asString(type) ?? '') || typeof id !== 'string' || typeof name !== 'string')
    return serverResultOf(block) ?? rawEvent('block', block);
  const [action, plan] = [actionOf(name, input), planOf(name, id, input, tasks)];
  return { kind: 'tool-call', callId: id, name, arguments: input, action, plan };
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
    : { ...result, text, sentText: result.text, data: { sentToModel: result.text } };
}

function resultItem(
  block: JsonObject,
  line: JsonObject,
  names: Map<string, string> | undefined,
): ToolResultItem {
  const callId = asString(block.tool_use_id) ?? asString(line.uuid) ?? '';
  const content = blocksOf(block.content);
  const others = content.filter(({ type }) => !MESSAGE_BLOCKS.has(asString(type) ?? ''));
  const text = textOf(content) || (readableContent(others) ?? '');
  const details = asObject(line.toolUseResult);
  const { toolDenialKind, permissionDecision = null } = line;
  const denied = block.is_error === true && (typeof toolDenialKind === 'string' || DENIAL.test(text));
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

/** For the lines that have no words of their own. */
function systemText({ subtype, writtenPaths }: JsonObject): string | undefined {
  if (subtype === 'memory_saved')
    return ['Saved to memory:', ...asArray(writtenPaths).filter(asString)].join('\n');
  if (subtype === 'agents_killed') return 'The background agents were stopped.';
  return subtype === 'api_error' ? 'The request failed.' : undefined;
}

function systemItems(value: JsonObject): Item[] {
  const name = asString(value.subtype) ?? 'system';
  if (QUIET_SYSTEM_LINES.has(name)) return [];
  const text = asString(value.content) ?? systemText(value);
  if (name === 'api_error') {
    const attempt = asNumber(value.retryAttempt);
    const retry = attempt !== undefined;
    const said = retry ? `The request failed and was tried again (attempt ${attempt}).` : text;
    return [{ kind: 'event', name: 'API error', level: 'warning', text: said, retry, data: value.error }];
  }
  if (name === 'local_command' && text !== undefined) {
    const said =
      tagText(text, 'local-command-stdout') ?? tagText(text, 'local-command-stderr') ?? commandText(text);
    return said ? [{ kind: 'event', name: 'Command', level: 'info', text: said }] : [];
  }
  const level = value.level === 'warning' || value.level === 'error' ? value.level : 'info';
  return [{ kind: 'event', name, level, ...(text === undefined ? { data: value } : { text }) }];
}

/** Whether the line holds what a person typed while a turn ran. */
export function isQueuedPrompt({ attachment }: JsonObject): boolean {
  const { type, commandMode = 'prompt', isMeta } = asObject(attachment);
  return type === 'queued_command' && commandMode === 'prompt' && isMeta !== true;
}

function attachmentItems(value: JsonObject): Item[] {
  const { type, prompt } = asObject(value.attachment);
  if (type !== 'queued_command') return contextItems(value);
  return isQueuedPrompt(value)
    ? promptItems(blocksOf(prompt))
    : injectedItems(blocksOf(prompt), 'agent-report');
}

export interface ItemContext {
  /** The tools of the calls that the line answers. */
  names: Map<string, string> | undefined;
  /** The task list so far, which the line may change. */
  tasks: Task[];
}

function bareItems({ kind, value, blocks }: TranscriptEntry, { names, tasks }: ItemContext): Item[] {
  switch (kind) {
    case 'prompt':
      return promptItems(blocks);
    case 'summary':
      return injectedItems(blocks, 'summary');
    case 'command':
    case 'local':
      if (value.type === 'system') return systemItems(value);
      return promptItems(blocks).map((item) =>
        item.kind === 'message' && !item.injected ? { ...item, text: commandText(item.text) } : item,
      );
    case 'notification':
      return injectedItems(blocks, 'agent-report');
    case 'caveat':
      return injectedItems(blocks, 'reminder');
    case 'warm-up':
    case 'injected':
    case 'interruption':
      return injectedItems(blocks);
    case 'results': {
      const { results = [], others = [] } = Object.groupBy(blocks, ({ type }) =>
        type === 'tool_result' ? 'results' : 'others',
      );
      for (const [call, tool] of names ?? [])
        noteTaskResult(tasks, tool, call, asObject(value.toolUseResult));
      return [...results.map((block) => resultItem(block, value, names)), ...injectedItems(others)];
    }
    case 'response':
      return blocks.map((block) => responseItem(block, tasks));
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

/** Items are keyed by line, as a compaction lists them. */
export function itemsOf(entry: TranscriptEntry, context: ItemContext): Item[] {
  const items = bareItems(entry, context);
  for (const item of items) {
    if (entry.uuid !== null) item.key = entry.uuid;
    if (entry.at !== null) item.at = entry.at;
    if (entry.kind === 'summary' && item.kind === 'message') item.author = 'Summary by Claude Code';
  }
  return items;
}
