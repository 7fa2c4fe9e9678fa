import type { ReactNode } from 'react';
import { useSources } from '../api/queries.ts';
import { Fact, Section } from '../ui/Section.tsx';

export function SourceList(): ReactNode {
  return (
    <Section title="What Stepback reads">
      <dl className="facts source-list small">
        {useSources().map(({ name, label, reads, limits }) => (
          <Fact key={name} label={label}>
            {reads}
            {limits && <div className="muted">{limits}</div>}
          </Fact>
        ))}
      </dl>
    </Section>
  );
}
