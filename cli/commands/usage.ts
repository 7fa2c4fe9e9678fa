import type { Engine } from '#core/engine.ts';
import { formatCount, NOT_RECORDED } from '#shared/format.ts';
import type { Usage, UsageGrouping, UsageReport } from '#shared/model/usage.ts';
import type { Report } from '../run.ts';
import { table, type Column } from '../text/layout.ts';
import { tokensText } from '../text/values.ts';

type Row = UsageReport['rows'][number];

function count(heading: string, key: keyof Usage): Column<Row> {
  return { heading, cell: (row) => formatCount(row.usage[key]), right: true };
}

function usageTable({ rows, total, responses }: UsageReport, by: UsageGrouping): string {
  return table<Row>(
    [...rows, { key: 'Total', usage: total, responses }],
    [
      { heading: by.toUpperCase(), cell: (row) => row.key ?? NOT_RECORDED },
      { heading: 'RESPONSES', cell: (row) => formatCount(row.responses), right: true },
      count('INPUT', 'input'),
      count('CACHE READ', 'cacheRead'),
      count('CACHE WRITE', 'cacheWrite'),
      count('OUTPUT', 'output'),
      count('OF IT REASONING', 'reasoning'),
      { heading: 'TOTAL', cell: (row) => tokensText(row.usage), right: true },
    ],
  );
}

export async function usage(engine: Engine, { by }: { by: UsageGrouping }): Promise<Report> {
  const report = await engine.call('usage.report', { by });
  return {
    json: report,
    text: () => (report.responses > 0 ? usageTable(report, by) : `Usage: ${NOT_RECORDED}.`),
  };
}
