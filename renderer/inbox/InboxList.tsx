import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { Listbox, type OptionLook } from '../ui/Listbox.tsx';
import { ROW_HEIGHT } from './rows.tsx';

interface InboxListProps {
  label: string;
  rows: OptionLook[];
  selectedId: string | null;
  onSelect: (id: string) => void;
  takesFocus?: boolean;
}

export function InboxList({ label, rows, selectedId, onSelect, takesFocus }: InboxListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- That matters only to React Compiler, which is not used.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const selected = rows.findIndex((row) => row.key === selectedId);
  // The keys move the selection from one list into the next.
  const reveal = useEffectEvent(() => {
    if (selected === -1) return;
    virtualizer.scrollToIndex(selected);
    if (document.activeElement?.matches('body, [role=listbox]'))
      scroller.current?.querySelector<HTMLElement>('[role=listbox]')?.focus({ preventScroll: true });
  });
  useEffect(() => reveal(), [selectedId]);
  return (
    <div ref={scroller} className="scroll">
      <Listbox
        label={label}
        count={rows.length}
        height={virtualizer.getTotalSize()}
        slots={virtualizer.getVirtualItems()}
        selected={selected}
        onSelect={(index) => rows[index] && onSelect(rows[index].key)}
        optionAt={(index) => rows[index] ?? null}
        takesFocus={takesFocus}
      />
    </div>
  );
}
