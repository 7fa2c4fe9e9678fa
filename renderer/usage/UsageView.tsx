import { ChartColumn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatCount, NOT_RECORDED, plural } from '#shared/format.ts';
import { totalTokens, type UsageGrouping, type UsageReport } from '#shared/model/usage.ts';
import { useApi, useSourceLabel } from '../api/queries.ts';
import { USAGE_PARTS, UsageSplit } from '../content/UsageSplit.tsx';
import { Button } from '../ui/Button.tsx';
import { Section } from '../ui/Section.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import './usage.css';

const GROUPINGS: Record<UsageGrouping, string> = {
  day: 'Day',
  model: 'Model',
  source: 'Source',
  project: 'Project',
};
const ROWS_AT_A_TIME = 200;

function UsageTable({ rows, by }: { rows: UsageReport['rows']; by: UsageGrouping }): ReactNode {
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const sourceLabel = useSourceLabel();
  const largest = rows.reduce((most, row) => Math.max(most, totalTokens(row.usage)), 1);
  return (
    <div className="stack">
      <table className="usage-table" aria-label={`Tokens by ${by}`}>
        <thead>
          <tr>
            {[GROUPINGS[by], 'Share', 'Responses', ...USAGE_PARTS.map((part) => part.label)].map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map(({ key, usage, responses }) => (
            <tr key={JSON.stringify(key)}>
              <th scope="row" className={key === null ? 'muted' : undefined}>
                {key !== null && by === 'source'
                  ? sourceLabel(key)
                  : (key ?? `${GROUPINGS[by]} ${NOT_RECORDED}`)}
              </th>
              <td>
                <meter aria-label="Tokens, against the largest row" value={totalTokens(usage) / largest} />
              </td>
              <td>{formatCount(responses)}</td>
              {USAGE_PARTS.map(({ label, of }) => (
                <td key={label}>{formatCount(of(usage))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && <Button onClick={() => setLimit(limit + ROWS_AT_A_TIME)}>Show more</Button>}
    </div>
  );
}

export function UsageView(): ReactNode {
  const [by, setBy] = useState<UsageGrouping>('day');
  const report = useApi('usage.report', { by });
  return (
    <>
      <header className="bar">
        <h1 className="grow">Usage</h1>
        <Segmented label="Group by" options={GROUPINGS} value={by} onChange={setBy} />
      </header>
      <Loaded query={report}>
        {({ total, responses, rows }) =>
          responses === 0 ? (
            <Empty icon={ChartColumn} title="No usage recorded">
              Tokens appear here once a store holds a run whose agent records them.
            </Empty>
          ) : (
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
            <section className="scroll" tabIndex={0} aria-label="Usage report">
              <div className="page usage-page stack loose">
                <Section title={`Tokens in ${plural(responses, 'model response')}, each counted once`}>
                  <UsageSplit usage={total} />
                </Section>
                <UsageTable key={by} rows={rows} by={by} />
              </div>
            </section>
          )
        }
      </Loaded>
    </>
  );
}
