import {
  addUsage,
  NO_TOKENS,
  type Usage,
  type UsageGrouping,
  type UsageReport,
} from '#shared/model/usage.ts';
import type { SessionRow, UsageColumns } from '../history-schema.ts';
import type { Library } from '../library.ts';

/** Selects the `UsageColumns` of a group of `responses`. They are null if the session owns none of them. */
export const OWNED_USAGE = Object.keys(NO_TOKENS)
  .map((count) => `sum(responses.${count}) FILTER (WHERE owned) AS ${count}`)
  .join();

export const CONTEXT_TOKENS =
  'max(responses.input + responses.cacheRead + responses.cacheWrite) AS contextTokens';

export function usageOf({ input, cacheRead, cacheWrite, output, reasoning }: UsageColumns): Usage | null {
  if (input === null) return null;
  return {
    input,
    cacheRead: cacheRead ?? 0,
    cacheWrite: cacheWrite ?? 0,
    output: output ?? 0,
    reasoning: reasoning ?? 0,
  };
}

export function usageOutsideSteps({ history }: Library, session: SessionRow): Usage | null {
  const row = history.get<UsageColumns>(
    `SELECT ${OWNED_USAGE} FROM responses WHERE session = ? AND checkpoint IS NULL`,
    session.key,
  );
  return row ? usageOf(row) : null;
}

const GROUP_KEYS: Record<UsageGrouping, string> = {
  day: `date(responses.at / 1000, 'unixepoch', 'localtime')`,
  model: 'responses.model',
  source: 'source',
  project: 'project',
};

export function usageReport({ history }: Library, by: UsageGrouping): UsageReport {
  const order =
    by === 'day'
      ? '1'
      : 'sum(responses.input + responses.cacheRead + responses.cacheWrite + responses.output) DESC, 1';
  const rows = history
    .all<UsageColumns & { label: string | null; responses: number }>(
      `SELECT ${GROUP_KEYS[by]} AS label, count(*) AS responses, ${OWNED_USAGE}
       FROM responses JOIN sessions ON key = session WHERE owned GROUP BY 1 ORDER BY ${order}`,
    )
    .map((row) => ({ key: row.label, usage: usageOf(row) ?? NO_TOKENS, responses: row.responses }));
  return {
    total: rows.reduce((total, row) => addUsage(total, row.usage), NO_TOKENS),
    responses: rows.reduce((total, row) => total + row.responses, 0),
    rows,
  };
}
