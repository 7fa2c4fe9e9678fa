// A rollout for another folder. On resuming, Codex takes its folder and its settings from the rollout.
import { sep } from 'node:path';
import type { KeptRecord } from '#core/library/contract/history.ts';
import { asArray, asObject, asString, isJsonObject, type Json, type JsonObject } from '#shared/json.ts';
import { onlyKeys } from '../kit/only-keys.ts';
import type { EditedLines } from '../kit/transcript/edited-lines.ts';
import { readConfig } from './config.ts';

/** What tells the turns apart, and what the screen shows of them. */
const EVENTS =
  /^(task_started|task_complete|turn_aborted|thread_rolled_back|token_count|item_completed|context_compacted|user_message|agent_message|agent_reasoning|\w+_end)$/;

/** Codex gives the model its own instructions and tools again, from the user's settings. */
function isConversation(item: Json | undefined): boolean {
  const { role = 'assistant', type } = asObject(item);
  return (
    (role === 'user' || role === 'assistant') && type !== 'additional_tools' && type !== 'ghost_snapshot'
  );
}

/** What the fork of an imported run keeps of a line, or null for nothing. */
export function conversationIn(line: JsonObject): JsonObject | null {
  const kept = onlyKeys(line, ['timestamp', 'ordinal', 'type', 'payload']);
  const { type, message = '', replacement_history: items } = asObject(line.payload);
  switch (line.type) {
    case 'response_item':
      return isConversation(line.payload) ? kept : null;
    case 'event_msg':
      return EVENTS.test(asString(type) ?? '') ? kept : null;
    case 'compacted':
      return {
        ...kept,
        payload: { message, ...(items && { replacement_history: asArray(items).filter(isConversation) }) },
      };
    default:
      return line.type === 'token_usage_record' ? kept : null;
  }
}

/** Codex takes a thread's provider from its header alone, and will not resume one that names none. */
function usualProvider(root: string): string {
  const settings = readConfig(root);
  const profile = asObject(asObject(settings.profiles)[asString(settings.profile) ?? '']);
  return asString(profile.model_provider ?? settings.model_provider) ?? 'openai';
}

/** The header of an imported run, without its provider, instructions, tools and folders. `root` is the user's own. */
export function importedMeta(meta: JsonObject, root: string, cwd: string | null): JsonObject {
  return {
    ...onlyKeys(meta, ['session_id', 'originator', 'cli_version', 'history_mode']),
    source: 'cli',
    model_provider: usualProvider(root),
    cwd,
  };
}

/** The value with each path in `from` turned into the same in `to`. */
export function moved<Value extends Json>(value: Value, from: string, to: string): Value {
  const move = (each: Json): Json => {
    if (typeof each === 'string')
      return `${each}${sep}`.startsWith(from + sep) ? to + each.slice(from.length) : each;
    if (Array.isArray(each)) return each.map(move);
    return isJsonObject(each)
      ? Object.fromEntries(Object.entries(each).map(([key, inner]) => [key, move(inner)]))
      : each;
  };
  return move(value) as Value;
}

/** Makes `to` the folder to work in, and the one that the sandbox may write to. What was said stays as it was. */
export function moveSettings(records: KeptRecord[], lines: EditedLines, to: string): void {
  for (const record of records) {
    const line = lines.read(record);
    const payload = asObject(line.payload);
    const isSettings = line.type === 'session_meta' || line.type === 'turn_context';
    const from = asString(isSettings ? payload.cwd : asObject(payload.thread_settings).cwd);
    if (from) lines.change(record, (each) => (each.payload = moved(payload, from, to)));
  }
}
