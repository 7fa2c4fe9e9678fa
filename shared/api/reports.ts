import { z } from 'zod';
import { MAX_PAGE_SIZE } from '../limits.ts';
import { TEXT_KINDS, type SearchPage } from '../model/search.ts';
import type { SessionSpending } from '../model/session.ts';
import { USAGE_GROUPINGS, type ModelPrice, type UsageReport } from '../model/usage.ts';
import { days, id, paging, returns, type Page } from './method.ts';

/** A null selects what was not recorded. Examples and demos are never added to real usage: it is one or the other. */
const usageFilters = {
  ...days,
  day: z.iso.date().nullish(),
  model: z.string().nullish(),
  source: z.string().optional(),
  project: z.string().nullish(),
  examples: z.boolean().default(false),
};
const rate = z.number().min(0).max(1_000_000);

export const REPORT_METHODS = {
  /** Steps that hold every word: newest first, to the hour, or in timeline order within a `sessionId`. */
  'search.query': returns<SearchPage>()({
    text: z.string().max(1000),
    sessionId: id.optional(),
    source: z.string().optional(),
    project: z.string().optional(),
    kinds: z.array(z.enum(TEXT_KINDS)).min(1).optional(),
    ...days,
    after: z.int().optional(),
    limit: z.int().min(1).max(MAX_PAGE_SIZE).default(30),
  }),
  /** Returns once every step can be found. An engine that watches gets there by itself. */
  'search.finishIndex': returns<null>()({}),

  'usage.report': returns<UsageReport>()({ by: z.enum(USAGE_GROUPINGS).default('day'), ...usageFilters }),
  /** The costliest first. */
  'usage.sessions': returns<Page<SessionSpending>>()({ ...paging, ...usageFilters }),
  'prices.list': returns<ModelPrice[]>()({}),
  /** Null goes back to the bundled price. */
  'prices.set': returns<null>()({
    model: z.string().min(1).max(1000),
    rates: z.strictObject({ input: rate, cacheRead: rate, cacheWrite: rate, output: rate }).nullable(),
  }),
};
