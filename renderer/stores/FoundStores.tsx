import type { ReactNode } from 'react';
import type { FoundStore } from '#shared/model/store.ts';
import { useSourceLabel } from '../api/queries.ts';
import { Section } from '../ui/Section.tsx';
import { addStores } from './adding.ts';
import { ActionButton } from './StoreButtons.tsx';

export const SECRETS_NOTE =
  'Adding a store copies its runs into your library on this machine, with whatever secrets they hold.';

export function FoundStores({ found }: { found: FoundStore[] }): ReactNode {
  const sourceLabel = useSourceLabel();
  if (found.length === 0) return null;
  return (
    <Section title="Found on this machine">
      <ul className="card divided plain-list" aria-label="Found stores">
        {found.map(({ source, path }) => (
          <li key={`${source} ${path}`} className="store row">
            <div className="grow">
              <strong>{sourceLabel(source)}</strong>
              <div className="mono muted prose">{path}</div>
            </div>
            <ActionButton aria-label={`Add ${path}`} action={() => addStores([path])}>
              Add
            </ActionButton>
          </li>
        ))}
      </ul>
      <div className="row">
        <p className="grow muted small">Nothing is read until you add it. {SECRETS_NOTE}</p>
        {found.length > 1 && (
          <ActionButton variant="primary" action={() => addStores(found.map(({ path }) => path))}>
            Add all
          </ActionButton>
        )}
      </div>
    </Section>
  );
}
