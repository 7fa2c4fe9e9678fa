import { readPricer } from '#core/features/usage/prices.ts';
import { sessionSpending } from '#core/features/usage/report.ts';
import type { Library } from '#core/library/library.ts';
import { findSession } from '#core/library/read/lookup.ts';
import { readSums } from '#core/library/read/usage-sums.ts';
import type { Spending } from '#shared/model/usage.ts';

export function spendingById(library: Library, ids: string[]): Record<string, Spending> {
  const sessions = ids.flatMap((id) => findSession(library, id) ?? []).filter(({ input }) => input !== null);
  return Object.fromEntries(sessions.map((session) => [session.id, sessionSpending(library, session)]));
}

/** Of every session that has a priced response, in billionths of a dollar. */
export function costsByKey(library: Library): Map<number, number> {
  const priceOf = readPricer(library);
  const costs = new Map<number, number>();
  for (const sum of readSums(library, {})) {
    const cost = priceOf(sum);
    if (typeof cost === 'number') costs.set(sum.session, (costs.get(sum.session) ?? 0) + cost);
  }
  return costs;
}
