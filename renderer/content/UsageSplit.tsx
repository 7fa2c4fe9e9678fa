import type { ReactNode } from 'react';
import { formatCount } from '#shared/format.ts';
import { totalTokens, type Usage } from '#shared/model/usage.ts';

export const USAGE_PARTS: { label: string; of: (usage: Usage) => number }[] = [
  { label: 'Input', of: (usage) => usage.input },
  { label: 'Cache read', of: (usage) => usage.cacheRead },
  { label: 'Cache write', of: (usage) => usage.cacheWrite },
  { label: 'Output', of: (usage) => usage.output },
  { label: 'Total', of: totalTokens },
];

export function UsageSplit({ usage }: { usage: Usage }): ReactNode {
  return (
    <dl className="usage-split card">
      {USAGE_PARTS.map(({ label, of }) => (
        <div key={label}>
          <dt className="muted small">{label}</dt>
          <dd className="figure">{formatCount(of(usage))}</dd>
          {label === 'Output' && usage.reasoning > 0 && (
            <dd className="muted small">{formatCount(usage.reasoning)} reasoning</dd>
          )}
        </div>
      ))}
    </dl>
  );
}
