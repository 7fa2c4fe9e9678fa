import { Search, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { formatCount } from '#shared/format.ts';
import { SESSION_STATUSES, type SessionFacets } from '#shared/model/session.ts';
import { useApi, useSourceLabel } from '../api/queries.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { baseName } from '../ui/paths.ts';
import { SESSION_LOOKS } from '../ui/Status.tsx';
import { setFilter, setFilters, useSessionList, type Filters } from './filters.ts';

interface Option {
  value: string;
  label: string;
}

function Filter({
  name,
  label,
  options,
}: {
  name: keyof Filters;
  label: string;
  options: Option[];
}): ReactNode {
  const value = useSessionList((list) => list.filters[name]);
  if (options.length === 0 && !value) return null;
  return (
    <select
      className={`input filter ${value ? 'set' : ''}`}
      aria-label={label}
      value={value ?? ''}
      onChange={(event) => setFilter(name, event.target.value)}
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
function facetOptions(facet: SessionFacets['source'] = [], shorten = (value: string) => value): Option[] {
  const byName = Map.groupBy(facet, ({ value }) => shorten(value));
  return facet.map(({ value, count }) => ({
    value,
    label: `${byName.get(shorten(value))?.length === 1 ? shorten(value) : value} (${formatCount(count)})`,
  }));
}

function enterTheTable({ key }: { key: string }): void {
  if (key === 'Enter' || key === 'ArrowDown') document.querySelector<HTMLElement>('[role=grid]')?.focus();
}

function TextFilter(): ReactNode {
  const text = useSessionList((list) => list.filters.text);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || document.activeElement?.closest('input, textarea, dialog')) return;
      event.preventDefault();
      input.current?.select();
    };
    window.addEventListener('keydown', focusOnSlash);
    return () => window.removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <div className="text-filter">
      <Search />
      <input
        ref={input}
        type="search"
        className="input"
        aria-label="Filter sessions"
        placeholder="Filter"
        maxLength={1000}
        value={text ?? ''}
        onChange={(event) => setFilter('text', event.target.value)}
        onKeyDown={enterTheTable}
      />
    </div>
  );
}

export function FilterBar(): ReactNode {
  const { filters, subagents } = useSessionList();
  const facets = useApi('sessions.facets', {}).data;
  const store = useApi('stores.list', {}).data?.find(({ id }) => id === filters.storeId);
  const sourceLabel = useSourceLabel();
  const statuses = SESSION_STATUSES.map((value) => ({ value, label: SESSION_LOOKS[value].label }));
  return (
    <search className="bar filter-bar">
      <TextFilter />
      <Filter name="source" label="Source" options={facetOptions(facets?.source, sourceLabel)} />
      <Filter name="status" label="Status" options={statuses} />
      <Filter name="project" label="Project" options={facetOptions(facets?.project, baseName)} />
      <Filter name="worktree" label="Worktree" options={facetOptions(facets?.worktree, baseName)} />
      <Filter name="branch" label="Branch" options={facetOptions(facets?.branch)} />
      {store && (
        <Button icon={X} title={`Only sessions in ${store.path}`} onClick={() => setFilter('storeId', '')}>
          One store
        </Button>
      )}
      {Object.values(filters).some(Boolean) && (
        <IconButton icon={X} label="Clear all filters" onClick={() => setFilters({})} />
      )}
      <label className="row subagent-switch">
        <input
          type="checkbox"
          checked={subagents}
          onChange={(event) => useSessionList.setState({ subagents: event.target.checked })}
        />
        Subagents
      </label>
    </search>
  );
}
