import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, type ReactNode } from 'react';
import type { Approval } from '#shared/model/approval.ts';
import { visibleText } from '#shared/visible-text.ts';
import { approvalTitle, STATE_LOOKS } from '../approvals/looks.ts';
import { summarizeCall, summarizeValue } from '../content/summary.ts';
import { Listbox, type OptionLook } from '../ui/Listbox.tsx';
import { baseName } from '../ui/paths.ts';
import { Status } from '../ui/Status.tsx';
import { Ago, Elapsed } from '../ui/Time.tsx';

const ROW_HEIGHT = 74;

function RowContent({ approval }: { approval: Approval }): ReactNode {
  const [first] = approval.calls;
  return (
    <>
      <div className="row">
        <strong className="grow truncate">{visibleText(approvalTitle(approval))}</strong>
        <span className="row small">
          <Status {...STATE_LOOKS[approval.state]} />
        </span>
      </div>
      <div className={`truncate ${first ? 'mono' : 'small'}`}>
        {first ? summarizeCall(first) : summarizeValue(approval.question)}
      </div>
      <div className="row muted small">
        <span className="grow truncate">
          {approval.project && `${baseName(approval.project)} · `}
          {approval.sessionTitle}
        </span>
        {approval.state === 'pending' ? (
          <Elapsed since={approval.requestedAt} />
        ) : (
          <Ago at={approval.updatedAt} />
        )}
      </div>
    </>
  );
}

interface InboxListProps {
  label: string;
  approvals: Approval[];
  selectedId: string | null;
  onSelect: (id: string) => void;
  takesFocus?: boolean;
}

export function InboxList({ label, approvals, selectedId, onSelect, takesFocus }: InboxListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- That matters only to React Compiler, which is not used.
  const virtualizer = useVirtualizer({
    count: approvals.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const slots = virtualizer.getVirtualItems();
  const selected = approvals.findIndex((approval) => approval.id === selectedId);
  const select = (index: number): void => {
    const approval = approvals[index];
    if (approval) onSelect(approval.id);
    virtualizer.scrollToIndex(index);
  };
  const optionAt = (index: number): OptionLook | null => {
    const approval = approvals[index];
    if (!approval) return null;
    return {
      key: approval.id,
      className: 'inbox-row',
      state: approval.state,
      content: <RowContent approval={approval} />,
    };
  };
  return (
    <div ref={scroller} className="scroll">
      <Listbox
        label={label}
        count={approvals.length}
        height={virtualizer.getTotalSize()}
        slots={slots}
        selected={selected}
        onSelect={select}
        optionAt={optionAt}
        takesFocus={takesFocus}
      />
    </div>
  );
}
