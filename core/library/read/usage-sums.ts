import { spanOfDays } from '#shared/days.ts';
import type { Usage, UsageDoubt } from '#shared/model/usage.ts';
import type { BillingColumns, SessionRow } from '../history-schema.ts';
import type { SqlValue } from '../database.ts';
import { Library } from '../library.ts';
import { CONTEXT_TIERS, NO_QUARTER, QUARTER_MS } from '../usage-constants.ts';
import { IS_EXAMPLE } from './examples.ts';
import { stretchesBetween, type OpenLine } from './line.ts';
import { WITH_RESPONSES } from './usage.ts';

/** What, beside the model, chooses the rates. */
export type Terms = Pick<BillingColumns, 'provider' | 'serviceTier' | 'speed' | 'region' | 'cacheLifetime'>;

export const ORDINARY_TERMS: Terms = {
  provider: null,
  serviceTier: null,
  speed: null,
  region: null,
  cacheLifetime: null,
};

/** What one session spent in one quarter of an hour, on responses that are priced alike. */
export interface UsageSum extends Usage {
  quarter: number;
  session: number;
  /** Empty when it was not recorded. */
  model: string;
  tier: number;
  doubt: UsageDoubt | '';
  terms: Terms;
  responses: number;
  cacheWrite1h: number;
  audioInput: number;
  audioOutput: number;
  webSearches: number;
  /** Null when the responses recorded no cost. */
  recordedNanodollars: number | null;
}

type Name = string | null;
type SumRow = [
  place: [
    quarter: number,
    session: number,
    model: string,
    tier: number,
    doubt: UsageDoubt | '',
    responses: number,
  ],
  terms: [provider: Name, serviceTier: Name, speed: Name, region: Name, cacheLifetime: Name, used: number],
  counts: [input: number, cacheRead: number, cacheWrite: number, output: number, reasoning: number],
  extras: [
    cacheWrite1h: number,
    audioInput: number,
    audioOutput: number,
    webSearches: number,
    recorded: number,
  ],
];

/** The bit of `used` for a recorded cost, which may be 0. */
const RECORDED = 16;

function toSum([place, terms, counts, extras]: SumRow): UsageSum {
  const [quarter, session, model, tier, doubt, responses] = place;
  const [provider, serviceTier, speed, region, cacheLifetime, used] = terms;
  const [input, cacheRead, cacheWrite, output, reasoning] = counts;
  const [cacheWrite1h, audioInput, audioOutput, webSearches, recorded] = extras;
  return {
    quarter,
    session,
    model,
    tier,
    doubt,
    responses,
    terms: { provider, serviceTier, speed, region, cacheLifetime },
    input,
    cacheRead,
    cacheWrite,
    output,
    reasoning,
    cacheWrite1h,
    audioInput,
    audioOutput,
    webSearches,
    recordedNanodollars: used & RECORDED ? recorded : null,
  };
}

/** They cross from SQLite as one JSON text, which is several times faster than as many rows. */
function selectSums({ history }: Library, from: string, parameters: Record<string, SqlValue>): UsageSum[] {
  const [rows = '[]'] = history.column<string>(
    `SELECT json_group_array(json_array(
       json_array(slot, session, model, tier, doubt, responses), json(terms),
       json_array(input, cacheRead, cacheWrite, output, reasoning),
       json_array(cacheWrite1h, audioInput, audioOutput, webSearches, recordedNanodollars)))
     FROM ${from}`,
    parameters,
  );
  return (JSON.parse(rows) as SumRow[]).map(toSum);
}

/** In order of time. */
export function readSums(library: Library, filters: { from?: string; to?: string }): UsageSum[] {
  const { start, end } = spanOfDays(filters);
  const first = filters.from || filters.to ? Math.max(0, start / QUARTER_MS) : NO_QUARTER;
  return selectSums(library, 'usage_slots WHERE slot >= :first AND slot < :end', {
    first,
    end: end / QUARTER_MS,
  });
}

export function readSessionSums(library: Library, session: SessionRow): UsageSum[] {
  return selectSums(library, 'usage_slots WHERE session = :session', { session: session.key });
}

/** A stretch's owned responses, each as the sum that the library's triggers would make of it alone. */
const RESPONSES_AS_SUMS = `(SELECT
    iif(responses.at BETWEEN 0 AND 253402000000000, CAST(responses.at / ${QUARTER_MS} AS INTEGER), ${NO_QUARTER}) AS slot,
    responses.session, coalesce(model, '') AS model, coalesce(doubt, '') AS doubt, 1 AS responses,
    CASE ${CONTEXT_TIERS.map((tier) => `WHEN input + cacheRead + cacheWrite > ${tier} THEN ${tier}`).join(
      ' ',
    )} ELSE 0 END AS tier,
    json_array(provider, serviceTier, speed, region, cacheLifetime, iif(recordedCost NOT NULL, ${RECORDED}, 0)) AS terms,
    input, cacheRead, cacheWrite, output, reasoning,
    ${['cacheWrite1h', 'audioInput', 'audioOutput', 'webSearches'].map((extra) => `coalesce(${extra}, 0) AS ${extra}`).join()},
    round(recordedCost * 1e9) AS recordedNanodollars
  FROM ${WITH_RESPONSES}
  WHERE checkpoints.session = :session AND branch = :branch AND position BETWEEN :first AND :last AND owned)`;

export function readLineSums(library: Library, line: OpenLine, first: number, last: number): UsageSum[] {
  return stretchesBetween(line, first, last).flatMap((stretch) =>
    selectSums(library, RESPONSES_AS_SUMS, stretch),
  );
}

/** The sessions that own any response: either the examples and demos, or the user's own. */
export function spendingSessionRows(
  { history }: Library,
  examples: boolean,
): Pick<SessionRow, 'key' | 'id' | 'source' | 'project'>[] {
  return history.all(
    `SELECT key, sessions.id, sessions.source, project FROM sessions LEFT JOIN stores ON stores.id = store
     WHERE input IS NOT NULL AND ${IS_EXAMPLE} = ?`,
    Number(examples),
  );
}
