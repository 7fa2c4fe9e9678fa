// What the Messages API says that a response used: https://platform.claude.com/docs/en/api/messages.
import type { UsageUpdate } from '#core/library/contract/updates.ts';
import { asArray, asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { totalTokens, type Billing, type Usage } from '#shared/model/usage.ts';
import type { TranscriptEntry } from './entry.ts';

const COUNTS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'];
/** Iterations that the response's own counts leave out. */
const BILLED_APART = new Set(['advisor_message', 'compaction']);
const CLOUDS: [idPrefix: string, provider: string][] = [
  ['msg_bdrk_', 'bedrock'],
  ['msg_vrtx_', 'vertex'],
];
/** Prose and code have three or four characters to a token. A finished response gets far more benefit of the doubt. */
const MOST_CHARACTERS_PER_TOKEN = { unfinished: 6, finished: 100 };

export type Charge = Pick<UsageUpdate, 'key' | 'model' | 'billing' | 'doubt' | 'aside'> & { usage: Usage };

function count(value: Json | undefined): number {
  const number = asNumber(value) ?? 0;
  return Number.isSafeInteger(number) && number > 0 ? number : 0;
}

/** The name of a token count that is there but unusable. The API may give null for the cache's. */
export function badCountIn({ message }: TranscriptEntry): string | undefined {
  const counts = asObject(message.usage);
  return COUNTS.find((name) => {
    const value = name.startsWith('cache') ? (counts[name] ?? 0) : counts[name];
    return value !== undefined && count(value) !== asNumber(value);
  });
}

export function usageOf(value: Json | undefined): Usage {
  const counts = asObject(value);
  const output = count(counts.output_tokens);
  return {
    input: count(counts.input_tokens),
    cacheRead: count(counts.cache_read_input_tokens),
    cacheWrite: count(counts.cache_creation_input_tokens),
    output,
    reasoning: Math.min(output, count(asObject(counts.output_tokens_details).thinking_tokens)),
  };
}

function keptForAnHour({ cache_creation }: JsonObject): number {
  return count(asObject(cache_creation).ephemeral_1h_input_tokens);
}

function chargeOf(key: string, model: string | null, counts: JsonObject, billing: Billing): Charge {
  const usage = usageOf(counts);
  const forAnHour = billing.cacheWrite1h ?? keptForAnHour(counts);
  const forMinutes = count(asObject(counts.cache_creation).ephemeral_5m_input_tokens);
  return {
    key,
    model,
    usage,
    billing: { ...billing, cacheWrite1h: Math.min(forAnHour, usage.cacheWrite) || undefined },
    doubt: keptForAnHour(counts) + forMinutes > usage.cacheWrite ? 'contradictory' : undefined,
  };
}

/**
 * One charge for the response, and one for each part of it that is billed apart. Claude Code zeroes the counts of
 * a response that it copies past a compaction, and then there is none.
 */
export function chargesOf(key: string, message: JsonObject, recordedCost?: number): Charge[] {
  const counts = asObject(message.usage);
  if (totalTokens(usageOf(counts)) === 0) return [];
  const iterations = asArray(counts.iterations).map(asObject);
  const fallback = asString(iterations.find(({ type }) => type === 'fallback_message')?.model);
  const model = fallback ?? asString(message.model) ?? null;
  const isDeclined = (part: JsonObject): boolean => fallback !== undefined && (part.model ?? model) !== model;
  const isAside = (part: JsonObject): boolean => BILLED_APART.has(asString(part.type) ?? '');
  // An attempt that declined before any output is billed only for some reasons, which its counts do not give.
  const isUnsure = (part: JsonObject): boolean =>
    !isAside(part) && isDeclined(part) && !count(part.output_tokens);
  const isApart = (part: JsonObject): boolean => isAside(part) || isDeclined(part);

  const rates = {
    provider: CLOUDS.find(([prefix]) => asString(message.id)?.startsWith(prefix))?.[1],
    serviceTier: asString(counts.service_tier) || undefined,
    region: (counts.inference_geo !== 'not_available' && asString(counts.inference_geo)) || undefined,
  };
  const speed = asString(counts.speed) || undefined;
  const forAnHour = iterations.reduce((sum, part) => sum + (isApart(part) ? 0 : keptForAnHour(part)), 0);
  const own = chargeOf(key, model, counts, {
    ...rates,
    speed,
    cacheWrite1h: Math.max(keptForAnHour(counts), forAnHour),
    webSearches: count(asObject(counts.server_tool_use).web_search_requests) || undefined,
    recordedCost: recordedCost ?? asNumber(counts.cost),
  });
  if (iterations.some(isUnsure)) own.doubt ??= 'lower-bound';
  const others = iterations.flatMap((part, index) => {
    if (!isApart(part) || isUnsure(part)) return [];
    const by = asString(part.model) ?? model;
    const terms = { ...rates, speed: by === model ? speed : undefined };
    return { ...chargeOf(`${key}:${index}`, by, part, terms), aside: true };
  });
  return [own, ...others];
}

/** The characters that the model wrote in these blocks. */
export function writtenIn(blocks: JsonObject[]): number {
  return blocks.reduce((sum, { text, thinking, input }) => {
    return sum + (asString(text ?? thinking) ?? JSON.stringify(input) ?? '').length;
  }, 0);
}

/** A stream opens with an output count of a token or a few, and some releases write no later one. */
export function isOpeningCount(output: number, written: number, hasStopped: boolean): boolean {
  if (!hasStopped && output <= 1) return true;
  return written > Math.max(1, output) * MOST_CHARACTERS_PER_TOKEN[hasStopped ? 'finished' : 'unfinished'];
}
