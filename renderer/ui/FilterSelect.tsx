import type { ReactNode } from 'react';
import { formatCount } from '#shared/format.ts';
import type { SessionFacets } from '#shared/model/session.ts';

export interface Option {
  value: string;
  label: string;
}

interface FilterSelectProps {
  label: string;
  options: Option[];
  value: string | undefined;
  /** Gets the empty string for "any". */
  onChange: (value: string) => void;
}

export function FilterSelect({ label, options, value, onChange }: FilterSelectProps): ReactNode {
  if (options.length === 0 && !value) return null;
  return (
    <select
      className={`input filter ${value ? 'set' : ''}`}
      aria-label={label}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value)}
    >
      <option value="">{value ? `Any ${label.toLowerCase()}` : label}</option>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

/** Short names, except where two would read the same. */
export function facetOptions(
  facet: SessionFacets['source'] = [],
  shorten = (value: string) => value,
  counted = true,
): Option[] {
  const byName = Map.groupBy(facet, ({ value }) => shorten(value));
  return facet.map(({ value, count }) => ({
    value,
    label: `${byName.get(shorten(value))?.length === 1 ? shorten(value) : value}${counted ? ` (${formatCount(count)})` : ''}`,
  }));
}
