import type { Library } from '#core/library/library.ts';
import { ownPrices, pricedOrUsedModels } from '#core/library/prices.ts';
import { ORDINARY_TERMS, type UsageSum } from '#core/library/read/usage-sums.ts';
import { NO_QUARTER, QUARTER_MS } from '#core/library/usage-constants.ts';
import type { ModelPrice } from '#shared/model/usage.ts';
import { readListedModels } from './price-data.ts';
import { listedTariff, nanodollarsOf, ownTariff, type NoPrice, type Tariff } from './tariff.ts';

/** Gives each sum's cost in billionths of a dollar. */
export function readPricer(library: Library): (sum: UsageSum) => number | NoPrice {
  const own = ownPrices(library);
  const find = readListedModels(library);
  const now = Date.now();

  function tariffOf({ model, quarter, tier, terms }: UsageSum): Tariff | NoPrice {
    if (!model) return 'The record names no model.';
    const rates = own.get(model);
    if (rates) return ownTariff(rates);
    const found = find(model, terms.provider);
    if (found)
      return listedTariff(found.listed, quarter === NO_QUARTER ? now : quarter * QUARTER_MS, tier, terms);
    return `The price data does not have this model${terms.provider ? ` from "${terms.provider}"` : ''}.`;
  }

  return (sum) => {
    const tariff = tariffOf(sum);
    return typeof tariff === 'string' ? tariff : nanodollarsOf(sum, tariff);
  };
}

/** Every model that has been used or given a price, with today's ordinary rates for a small context. */
export function listPrices(library: Library): ModelPrice[] {
  const own = ownPrices(library);
  const find = readListedModels(library);
  return pricedOrUsedModels(library).map(({ model, providers }) => {
    const found = providers.flatMap((provider) => find(model, provider) ?? []);
    const [bundled = null] = found.flatMap(({ listed, isLoaded }) => {
      const tariff = listedTariff(listed, Date.now(), 0, ORDINARY_TERMS);
      if (typeof tariff === 'string') return [];
      const { input, cacheRead, cacheWrite, output, cacheWrite1h } = tariff;
      const webSearches = tariff.webSearches && tariff.webSearches / 1000;
      const rates = { input, cacheRead, cacheWrite, output, cacheWrite1h, webSearches };
      return { name: listed.name, rates, ...(isLoaded && { loaded: true as const }) };
    });
    return { model, own: own.get(model) ?? null, bundled };
  });
}
