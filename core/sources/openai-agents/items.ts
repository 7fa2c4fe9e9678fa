import {
  asArray,
  asNumber,
  asObject,
  asString,
  parseJsonOrText,
  type Json,
  type JsonObject,
} from '#shared/json.ts';
import type { Attachment, Item, ToolAction, ToolCallItem, ToolResultItem } from '#shared/model/item.ts';
import { callIdOf } from './state.ts';

const TOOL_ERROR = /^An error occurred while (running the tool|parsing tool arguments)/;

function partsOf(content: Json | undefined): JsonObject[] {
  return [content ?? []].flat().map((part) => (typeof part === 'string' ? { text: part } : asObject(part)));
}

function textOf(content: Json | undefined): string {
  return partsOf(content)
    .flatMap((part) => asString(part.text ?? part.refusal ?? part.transcript) ?? [])
    .join('\n');
}

function attachmentsOf(content: Json | undefined): Attachment[] | undefined {
  const attachments = partsOf(content).flatMap((part): Attachment[] => {
    const source = part.image ?? part.file ?? (part.type === 'computer_screenshot' ? part.data : undefined);
    if (source === undefined) return [];
    const type = part.file === undefined ? 'image' : 'file';
    const { data, url, id, fileId, mediaType, filename } = asObject(source);
    const common = { type, name: asString(part.filename ?? filename) } as const;
    const location = asString(source) ?? asString(data ?? url ?? id ?? fileId) ?? '';
    const [prefix, inlineType] = /^data:([^;,]*);base64,/.exec(location) ?? [];
    if (prefix) return [{ ...common, mediaType: inlineType, base64: location.slice(prefix.length) }];
    return [{ ...common, mediaType: asString(mediaType), [data ? 'base64' : 'location']: location }];
  });
  return attachments.length > 0 ? attachments : undefined;
}

function actionOf(raw: JsonObject): ToolAction | undefined {
  if (raw.type === 'shell_call')
    return { type: 'shell', command: asArray(asObject(raw.action).commands).join('\n') };
  if (raw.type === 'program')
    return { type: 'script', language: 'javascript', code: asString(raw.code) ?? '' };
  const { path, diff, moveTo } = asObject(raw.operation);
  // A diff would not show a move or a deletion, so those stay as their arguments.
  if (typeof path !== 'string' || typeof diff !== 'string' || moveTo) return undefined;
  return { type: 'edit', files: [{ path, diff }] };
}

export function callItemOf(raw: JsonObject): ToolCallItem {
  const args =
    raw.arguments ??
    raw.actions ??
    raw.action ??
    raw.operation ??
    raw.code ??
    asObject(raw.providerData).arguments ??
    null;
  return {
    kind: 'tool-call',
    callId: callIdOf(raw) ?? '',
    name: asString(raw.name) ?? String(raw.type).replace(/_call$/, ''),
    arguments: typeof args === 'string' ? parseJsonOrText(args) : args,
    action: actionOf(raw),
    parentCallId: asString(asObject(raw.caller).callerId),
  };
}

function resultItemOf(raw: JsonObject, rejected: ReadonlySet<string>): ToolResultItem {
  const callId = callIdOf(raw) ?? '';
  const commands = raw.type === 'shell_call_output' ? partsOf(raw.output) : [];
  const outcomes = commands.map(({ outcome }) => asObject(outcome));
  const failure = outcomes.find(({ exitCode }) => exitCode !== 0);
  const text =
    commands.flatMap(({ stdout, stderr }) => [stdout, stderr].filter(Boolean)).join('\n') ||
    textOf(raw.output);
  const hasFailed =
    failure || raw.status === 'failed' || raw.status === 'incomplete' || TOOL_ERROR.test(text);
  return {
    kind: 'tool-result',
    callId,
    name: asString(raw.name),
    outcome: rejected.has(callId) && !TOOL_ERROR.test(text) ? 'denied' : hasFailed ? 'error' : 'ok',
    text,
    exitCode: asNumber((failure ?? outcomes[0])?.exitCode),
    attachments: attachmentsOf(raw.output),
  };
}

function messageOf({ role, content }: JsonObject, agent: string | undefined): Item {
  const known = role === 'user' || role === 'assistant' ? role : 'system';
  const author = known === 'assistant' ? agent : undefined;
  return { kind: 'message', role: known, text: textOf(content), author, attachments: attachmentsOf(content) };
}

/** The items of one protocol item. `rejected` has the ids of the calls that were refused. */
export function itemsOf(raw: JsonObject, agent: string | undefined, rejected: ReadonlySet<string>): Item[] {
  const type = asString(raw.type) ?? 'message';
  switch (type) {
    case 'message':
      return [messageOf(raw, agent)];
    case 'reasoning':
      return [{ kind: 'reasoning', text: textOf(raw.rawContent) || textOf(raw.content) }];
    case 'function_call':
    case 'shell_call':
    case 'apply_patch_call':
    case 'computer_call':
    case 'program':
      return [callItemOf(raw)];
    case 'hosted_tool_call':
      // It runs at the provider, and comes back with its result.
      return raw.status === 'completed' || raw.output
        ? [callItemOf(raw), resultItemOf(raw, rejected)]
        : [callItemOf(raw)];
    case 'function_call_result':
    case 'shell_call_output':
    case 'apply_patch_call_output':
    case 'computer_call_result':
    case 'program_output':
      return [resultItemOf(raw, rejected)];
    case 'compaction':
      return [{ kind: 'event', name: type, level: 'info', text: 'The provider compacted the conversation.' }];
    default:
      return [{ kind: 'event', name: type, level: 'info', data: raw }];
  }
}
