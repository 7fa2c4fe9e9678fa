import type { UsageSum, Terms } from '#core/library/read/usage-sums.ts';
import { CONTEXT_TIERS } from '#core/library/usage-constants.ts';
import type { Rates } from '#shared/model/usage.ts';
import type { Prices } from './price-file.ts';
import type { ListedModel } from './price-list.ts';

/** Millionths of a dollar for one of each. */
export interface Tariff extends Pick<Rates, 'input' | 'cacheRead' | 'cacheWrite' | 'output'> {
  reasoning: number;
  response: number;
  cacheWrite1h?: number;
  audioInput?: number;
  audioOutput?: number;
  webSearches?: number;
}

/** Why there is no price, as a sentence for the user. */
export type NoPrice = string;

const EXTRAS = [
  ['cacheWrite1h', 'one-hour cache writes'],
  ['audioInput', 'audio input'],
  ['audioOutput', 'audio output'],
  ['webSearches', 'web searches'],
] as const;

/** The words with which providers say that nothing special applies. */
const ORDINARY = new Set(['standard', 'default', 'auto', 'on_demand', 'global', 'not_available']);

const CONDITION_WORDS: Record<string, string> = {
  processing: 'service tier',
  service_tier: 'service tier',
  speed: 'speed',
  inference_geo: 'region',
  cache_ttl: 'cache lifetime',
};

/** In the price data's words. */
function conditionsOf({ serviceTier, speed, region, cacheLifetime }: Terms): Record<string, string> {
  const tierKey = serviceTier?.toLowerCase() === 'batch' ? 'processing' : 'service_tier';
  const named = Object.entries({
    [tierKey]: serviceTier,
    speed,
    inference_geo: region,
    cache_ttl: cacheLifetime,
  });
  return Object.fromEntries(
    named.flatMap(([key, value]) =>
      value === null || ORDINARY.has(value.toLowerCase()) ? [] : [[key, value.toLowerCase()]],
    ),
  );
}

/** Whether a rate changes at a size of context that falls among the responses of one sum. */
function changesWithin(prices: Prices, tier: number): boolean {
  const next = CONTEXT_TIERS.findLast((start) => start > tier) ?? Infinity;
  return Object.values(prices).some(
    (price) => typeof price === 'object' && price.tiers.some(({ start }) => start > tier && start < next),
  );
}

const perThousand = (dollars?: number): number | undefined => dollars && dollars * 1000;

/** For responses at this time, with more than `tier` tokens of context. */
export function listedTariff(model: ListedModel, at: number, tier: number, terms: Terms): Tariff | NoPrice {
  const conditions = conditionsOf(terms);
  const prices = model.pricesAt(at, conditions);
  if (!prices) {
    const named = Object.entries(conditions).map(([key, value]) => `${CONDITION_WORDS[key]} "${value}"`);
    return `The price data has no rate for ${named.join(' with ')} at that time.`;
  }
  if (changesWithin(prices, tier))
    return 'Its rate changes at a size of context that Stepback does not track.';
  const rate = (key: string): number | undefined => {
    const price = prices[key];
    if (typeof price !== 'object') return price;
    return price.tiers.findLast(({ start }) => start <= tier)?.price ?? price.base;
  };
  const [input, output] = [rate('input_mtok'), rate('output_mtok')];
  if (input === undefined || output === undefined) return 'The price data has no rates for its tokens.';
  return {
    input,
    cacheRead: rate('cache_read_mtok') ?? input,
    cacheWrite: rate('cache_write_mtok') ?? input,
    output,
    reasoning: rate('output_reasoning_mtok') ?? output,
    response: perThousand(rate('requests_kcount')) ?? 0,
    cacheWrite1h: rate('cache_write_1h_mtok'),
    audioInput: rate('input_audio_mtok'),
    audioOutput: rate('output_audio_mtok'),
    webSearches: perThousand(rate('web_searches_kcount')),
  };
}

/** The user's rates are for every token of their kind. */
export function ownTariff(rates: Rates): Tariff {
  return {
    ...rates,
    reasoning: rates.output,
    response: 0,
    cacheWrite1h: rates.cacheWrite1h ?? rates.cacheWrite,
    audioInput: rates.input,
    audioOutput: rates.output,
    webSearches: perThousand(rates.webSearches),
  };
}

/** In whole billionths of a dollar, so that sums are the same in any order. */
export function nanodollarsOf(sum: UsageSum, tariff: Tariff): number | NoPrice {
  const reasoning = Math.min(sum.reasoning, sum.output - sum.audioOutput);
  let microdollars =
    (sum.input - sum.audioInput) * tariff.input +
    sum.cacheRead * tariff.cacheRead +
    (sum.cacheWrite - sum.cacheWrite1h) * tariff.cacheWrite +
    (sum.output - sum.audioOutput - reasoning) * tariff.output +
    reasoning * tariff.reasoning +
    sum.responses * tariff.response;
  for (const [extra, words] of EXTRAS) {
    if (sum[extra] === 0) continue;
    const rate = tariff[extra];
    if (rate === undefined) return `Its price has no rate for ${words}.`;
    microdollars += sum[extra] * rate;
  }
  return Math.round(microdollars * 1000);
}
