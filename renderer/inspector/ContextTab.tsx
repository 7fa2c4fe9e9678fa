import { ArrowDownToLine, MessagesSquare } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { plural } from '#shared/format.ts';
import { useVirtualPages } from '../api/virtual-pages.ts';
import { IconButton } from '../ui/Button.tsx';
import { Empty } from '../ui/States.tsx';
import { toEntries } from './entries.ts';
import { EntryView } from './EntryView.tsx';
import { MeasuredList } from './MeasuredList.tsx';

export function ContextTab({ checkpointId }: { checkpointId: string }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const pages = useVirtualPages(
    'checkpoints.context',
    { id: checkpointId },
    { scroller, rowHeight: 100, pageSize: 50 },
  );
  const { total = 0, virtualizer } = pages;
  const empty = (
    <Empty icon={MessagesSquare} title="No conversation">
      No message had been recorded by this step.
    </Empty>
  );
  return (
    <>
      {total > 0 && (
        <div className="tab-note row small muted">
          <span className="grow truncate">The conversation after this step: {plural(total, 'item')}</span>
          <IconButton
            icon={ArrowDownToLine}
            label="Go to the end"
            onClick={() => virtualizer.scrollToIndex(total - 1, { align: 'end' })}
          />
        </div>
      )}
      <MeasuredList scroller={scroller} pages={pages} empty={empty}>
        {(item) => toEntries([item], []).map((entry, index) => <EntryView key={index} entry={entry} />)}
      </MeasuredList>
    </>
  );
}
