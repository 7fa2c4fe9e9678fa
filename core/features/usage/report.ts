import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findListed, toSession } from '#core/library/read/session-list.ts';
import {
  readSessionSums,
  readSums,
  spendingSessionRows,
  type UsageSum,
} from '#core/library/read/usage-sums.ts';
import { QUARTER_MS } from '#core/library/usage-constants.ts';
import type { CheckedInput, Page } from '#shared/api.ts';
import { dayOf, spanOfDays } from '#shared/days.ts';
import type { SessionSpending } from '#shared/model/session.ts';
import {
  doubtsIn,
  NO_TOKENS,
  totalTokens,
  USAGE_GROUPINGS,
  type Spending,
  type UnpricedGroup,
  type UsageGrouping,
  type UsageReport,
} from '#shared/model/usage.ts';
import { readPricer } from './prices.ts';
import type { NoPrice } from './tariff.ts';

type Filters = Omit<CheckedInput<'usage.report'>, 'by'>;

interface PricedSum extends Record<UsageGrouping, string | null> {
  sessionId: string;
  sum: UsageSum;
  nanodollars: number | NoPrice;
}

function* readPricedSums(library: Library, filters: Filters): Generator<PricedSum> {
  const sessions = new Map(spendingSessionRows(library, filters.examples).map((row) => [row.key, row]));
  const priceOf = readPricer(library);
  const narrowed = USAGE_GROUPINGS.filter((grouping) => filters[grouping] !== undefined);
  let [day, dayEnd]: [string | null, number] = [null, 0];

  for (const sum of readSums(library, filters)) {
    const session = sessions.get(sum.session);
    if (!session) continue;
    // Sums come in order, those without a time first.
    if (sum.quarter * QUARTER_MS >= dayEnd) {
      day = dayOf(sum.quarter * QUARTER_MS);
      dayEnd = spanOfDays({ to: day }).end;
    }
    const priced: PricedSum = {
      day,
      model: sum.model || null,
      source: session.source,
      project: session.project,
      sessionId: session.id,
      sum,
      nanodollars: priceOf(sum),
    };
    if (narrowed.every((grouping) => priced[grouping] === filters[grouping])) yield priced;
  }
}

class Tally {
  readonly sessions = new Set<string>();
  readonly #usage = { ...NO_TOKENS };
  readonly #doubts = new Set<string>();
  readonly #unpriced = new Map<string, UnpricedGroup>();
  readonly #recorded = { nanodollars: 0, responses: 0 };
  #responses = 0;
  #nanodollars = 0;

  add({ sessionId, sum, nanodollars }: Omit<PricedSum, UsageGrouping>): void {
    this.sessions.add(sessionId);
    this.#responses += sum.responses;
    if (typeof nanodollars === 'number') this.#nanodollars += nanodollars;
    else this.#addUnpriced({ model: sum.model || null, reason: nanodollars, responses: sum.responses });
    if (sum.recordedNanodollars !== null) {
      this.#recorded.nanodollars += sum.recordedNanodollars;
      this.#recorded.responses += sum.responses;
    }
    this.#doubts.add(sum.doubt);
    this.#usage.input += sum.input;
    this.#usage.cacheRead += sum.cacheRead;
    this.#usage.cacheWrite += sum.cacheWrite;
    this.#usage.output += sum.output;
    this.#usage.reasoning += sum.reasoning;
  }

  #addUnpriced(group: UnpricedGroup): void {
    const key = `${group.model}\n${group.reason}`;
    this.#unpriced.set(key, {
      ...group,
      responses: group.responses + (this.#unpriced.get(key)?.responses ?? 0),
    });
  }

  get spending(): Spending {
    const whyUnpriced = [...this.#unpriced.values()].sort((left, right) => right.responses - left.responses);
    const unpriced = whyUnpriced.reduce((sum, group) => sum + group.responses, 0);
    const { nanodollars, responses } = this.#recorded;
    return {
      usage: { ...this.#usage, ...doubtsIn([...this.#doubts]) },
      responses: this.#responses,
      cost: unpriced === this.#responses ? null : this.#nanodollars / 1e9,
      unpriced,
      ...(unpriced > 0 && { whyUnpriced }),
      ...(responses > 0 && { recorded: { cost: nanodollars / 1e9, responses } }),
    };
  }
}

function tallyBy(
  library: Library,
  filters: Filters,
  by: UsageGrouping | 'sessionId',
): { total: Tally; rows: UsageReport['rows'] } {
  const total = new Tally();
  const groups = new Map<string | null, Tally>();
  for (const priced of readPricedSums(library, filters)) {
    const group = groups.get(priced[by]) ?? new Tally();
    groups.set(priced[by], group);
    group.add(priced);
    total.add(priced);
  }
  const rows = [...groups].map(([key, group]) => ({ key, ...group.spending, sessions: group.sessions.size }));
  // Days are in order already.
  if (by !== 'day') {
    rows.sort(
      (left, right) =>
        (right.cost ?? -1) - (left.cost ?? -1) ||
        totalTokens(right.usage) - totalTokens(left.usage) ||
        ((left.key ?? '') < (right.key ?? '') ? -1 : 1),
    );
  }
  return { total, rows };
}

export function usageReport(library: Library, query: CheckedInput<'usage.report'>): UsageReport {
  const { total, rows } = tallyBy(library, query, query.by);
  const { usage, ...spending } = total.spending;
  return { total: usage, ...spending, sessions: total.sessions.size, rows };
}

/** Adds up sums of one session. */
export function readSpender(library: Library): (sums: UsageSum[]) => Spending {
  const priceOf = readPricer(library);
  return (sums) => {
    const tally = new Tally();
    for (const sum of sums) tally.add({ sessionId: '', sum, nanodollars: priceOf(sum) });
    return tally.spending;
  };
}

export function sessionSpending(library: Library, session: SessionRow): Spending {
  return readSpender(library)(readSessionSums(library, session));
}

/** The costliest first, each with only what it spent within the filters. */
export function spendingSessions(
  library: Library,
  query: CheckedInput<'usage.sessions'>,
): Page<SessionSpending> {
  const { rows } = tallyBy(library, query, 'sessionId');
  return {
    total: rows.length,
    rows: rows
      .slice(query.offset, query.offset + query.limit)
      .flatMap(({ key, sessions: _sessions, ...spending }) => {
        const row = findListed(library, key);
        return row ? [{ session: toSession(row), ...spending }] : [];
      }),
  };
}
