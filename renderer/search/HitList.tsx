// oxlint-disable jsx-a11y/prefer-tag-over-role -- A native select cannot be laid out.
// oxlint-disable jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- The search box holds focus for the options.
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import type { SearchHit } from '#shared/model/search.ts';
import { useSourceLabel } from '../api/queries.ts';
import { baseName } from '../ui/paths.ts';
import { Tag } from '../ui/Status.tsx';
import { Ago } from '../ui/Time.tsx';
import { HitText } from './HitText.tsx';
import { openHit, useSearch } from './search-state.ts';

const ROW_HEIGHT = 54;
export const HIT_LIST_ID = 'search-hits';

function HitRow({ hit }: { hit: SearchHit }): ReactNode {
  const { title, source, project, example } = hit.session;
  const sourceLabel = useSourceLabel();
  return (
    <>
      <div className="row">
        <strong className="truncate" title={title}>
          {title}
        </strong>
        {example && <Tag>example</Tag>}
        <span className="grow hit-place muted small figure">Step {hit.step}</span>
        <span className="hit-origin muted small truncate">
          {[project && baseName(project), sourceLabel(source)].filter(Boolean).join(' · ')}
        </span>
        <span className="hit-time muted small">{hit.at !== null && <Ago at={hit.at} />}</span>
      </div>
      <HitText hit={hit} />
    </>
  );
}

interface HitListProps {
  hits: SearchHit[];
  selected: number;
  /** Gets the index of the last row in view. */
  onReach: (index: number) => void;
}

export function HitList({ hits, selected, onReach }: HitListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- That matters only to React Compiler, which is not used.
  const virtualizer = useVirtualizer({
    count: hits.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const slots = virtualizer.getVirtualItems();
  const last = slots.at(-1)?.index ?? 0;
  const query = useSearch((search) => search.query);
  useEffect(() => onReach(last), [last, onReach]);
  useEffect(() => virtualizer.scrollToIndex(selected), [virtualizer, selected, query]);

  return (
    <div ref={scroller} id={HIT_LIST_ID} role="listbox" aria-label="Matching steps" className="scroll">
      <div className="virtual" style={{ height: virtualizer.getTotalSize() }}>
        {slots.map(({ index, start, size }) => {
          const hit = hits[index] as SearchHit;
          return (
            <div
              key={index}
              id={`${HIT_LIST_ID}-${index}`}
              role="option"
              className="list-row hit selectable"
              style={{ top: start, height: size }}
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={hits.length}
              onClick={() => {
                useSearch.setState({ selected: index });
                openHit(hit);
              }}
            >
              <HitRow hit={hit} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
