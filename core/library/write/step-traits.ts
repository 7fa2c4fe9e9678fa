import { createHash, hash } from 'node:crypto';
import { contentOf, estimateTokens } from '#shared/item-text.ts';
import { isJsonObject, type Json } from '#shared/json.ts';
import type { ContextItem } from '#shared/model/context.ts';
import type { Item, ToolCallItem, ToolResultItem } from '#shared/model/item.ts';
import { summarizeEdits, type EditSummary } from './step-edits.ts';
import { isPollingCall } from './polling.ts';

/** A step that adds fewer tokens is no jump in the context. */
export const JUMP_TOKENS = 8000;
/** Hashing copies its text, which may be tens of megabytes. */
const HASHED_AT_ONCE = 2 ** 16;
const RESULT_START = 2048;

/** What trouble marks need to know of a step's items. It is kept with the row, so that they read no content. */
export interface StepTraits {
  /** Each call's id, and a digest that is equal for calls that do the same. Calls that only wait are left out. */
  calls?: [callId: string, digest: string][];
  /** The same for what each result says. */
  results?: [callId: string, digest: string][];
  /** A person said something. */
  prompted?: true;
  /** What its edits do to files, if they go through. */
  files?: EditSummary[];
  /** The request to the model was sent again. */
  retried?: true;
  /** An estimate of the tokens that it added, if that is a jump. */
  size?: number;
}

function digestOf(text: string): string {
  return hash('sha1', text, 'base64url').slice(0, 12);
}

/** As UTF-16 and one at a time, because joining and encoding long texts takes longer than hashing them. */
function digestOfAll(texts: string[]): string {
  const digest = createHash('sha1').update(texts.map(({ length }) => length).join());
  for (const text of texts) {
    for (let at = 0; at < text.length; at += HASHED_AT_ONCE)
      digest.update(text.slice(at, at + HASHED_AT_ONCE), 'utf16le');
  }
  return digest.digest('base64url').slice(0, 12);
}

/** Like JSON, but with keys in order, and with a string's length in place of its escapes. */
function canonicalText(value: Json | undefined): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (Array.isArray(value)) return `[${value.map(canonicalText).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys
    .sort()
    .map((key) => `${canonicalText(key)}:${canonicalText(value[key])}`)
    .join()}}`;
}

/** Equal for equal values, whatever the order of their keys. */
export function valueDigest(value: Json): string {
  return digestOf(canonicalText(value));
}

/** Equal for items that say the same. Ids and times are left out, since they differ in every run. */
function textsSaid(item: ContextItem): string[] {
  if (item.kind === 'tool-call') return [canonicalText([item.name, item.arguments])];
  const label = item.kind === 'message' ? item.role : item.kind === 'tool-result' ? item.outcome : item.kind;
  const attached = item.kind === 'reasoning' ? [] : (item.attachments ?? []);
  const files = attached.map((file) => file.base64 ?? file.location ?? '');
  return [`${label} ${files.length}`, contentOf(item), ...files];
}

export function itemDigest(item: ContextItem): string {
  return digestOfAll(textsSaid(item));
}

/** A shell call's other arguments, such as its description, change nothing of what it does. */
function callDigest({ name, action, arguments: input }: ToolCallItem): string {
  return valueDigest(action?.type === 'shell' ? [name, action.command, action.cwd ?? null] : [name, input]);
}

/** A result's length and its start tell two apart well enough, and spare hashing a long one again. */
function resultDigest({ text, attachments = [] }: ToolResultItem): string {
  const texts = [text, ...attachments.map(({ base64 = '' }) => base64)];
  return digestOf(texts.map((each) => each.length + each.slice(0, RESULT_START)).join()).slice(0, 6);
}

function digestsOf<Each extends { callId: string }>(
  items: Each[],
  digest: (item: Each) => string,
): [string, string][] | undefined {
  return items.length > 0 ? [...new Map(items.map((item) => [item.callId, digest(item)]))] : undefined;
}

/** Estimating reads every character, so it is left out where the bytes, which are quick to count, rule out a jump. */
function jumpSize(items: ContextItem[]): number | undefined {
  const texts = items.map((item) => contentOf(item));
  const most = texts.reduce((sum, text) => sum + Buffer.byteLength(text) - text.length * 0.75 + 1, 0);
  const size = most < JUMP_TOKENS ? 0 : items.reduce((sum, item) => sum + estimateTokens(item), 0);
  return size < JUMP_TOKENS ? undefined : size;
}

export function traitColumns(items: Item[]): { digest: string; traits: string } {
  const added = items.filter((item) => !item.carried);
  const said = added.filter((item) => item.kind !== 'event');
  const calls = said.filter((item) => item.kind === 'tool-call').filter((call) => !isPollingCall(call));
  const results = said.filter((item) => item.kind === 'tool-result');
  const traits: StepTraits = {
    calls: digestsOf(calls, callDigest),
    results: digestsOf(results, resultDigest),
    prompted:
      said.some((item) => item.kind === 'message' && item.role === 'user' && !item.injected) || undefined,
    files: summarizeEdits(said),
    retried: added.some((item) => item.kind === 'event' && item.retry) || undefined,
    size: jumpSize(said),
  };
  return { digest: digestOfAll(said.flatMap(textsSaid)), traits: JSON.stringify(traits) };
}
