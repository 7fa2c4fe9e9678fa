import { ArrowDown, ArrowUpRight, Inbox } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Approval } from '#shared/model/approval.ts';
import { useSourceLabel } from '../api/queries.ts';
import { showSession } from '../app/navigation.ts';
import { ApprovalCard } from '../approvals/ApprovalCard.tsx';
import { Button } from '../ui/Button.tsx';
import { Split } from '../ui/Split.tsx';
import { Empty, ErrorState, Loading } from '../ui/States.tsx';
import { InboxList } from './InboxList.tsx';
import { useInbox } from './use-inbox.ts';
import './inbox.css';

function NothingWaiting(): ReactNode {
  return (
    <Empty icon={Inbox} title="Nothing is waiting">
      When an agent pauses on a tool call or a question, it appears here at once.
    </Empty>
  );
}

function Detail({ approval }: { approval: Approval }): ReactNode {
  const sourceLabel = useSourceLabel();
  return (
    <div className="scroll">
      <div className="inbox-detail padded stack">
        <div className="row">
          <div className="grow">
            <h2 className="truncate">{approval.sessionTitle}</h2>
            <p className="muted small truncate">
              {[sourceLabel(approval.source), approval.project].filter(Boolean).join(' · ')}
            </p>
          </div>
          <Button icon={ArrowUpRight} onClick={() => showSession(approval.sessionId, approval.checkpointId)}>
            Open step
          </Button>
        </div>
        <ApprovalCard approval={approval} />
      </div>
    </div>
  );
}

export function InboxView(): ReactNode {
  const { listing, error, loadMore } = useInbox();
  const [selectedId, select] = useState<string | null>(null);
  const { open = [], finished = [], hasMore = false } = listing ?? {};
  const selected = [...open, ...finished].find((approval) => approval.id === selectedId);
  const waiting = open.filter(({ state }) => state === 'pending' || state === 'failed');
  const first = waiting[0] ?? open[0];
  if (selectedId === null && first) select(first.id);
  const next =
    waiting.find((approval) => selected && open.indexOf(approval) > open.indexOf(selected)) ??
    waiting.find((approval) => approval !== selected);

  const list = (
    <>
      {open.length > 0 ? (
        <InboxList
          label="Open approvals"
          approvals={open}
          selectedId={selectedId}
          onSelect={select}
          takesFocus
        />
      ) : (
        <p className="grow padded muted">No open approvals.</p>
      )}
      {hasMore && (
        <Button variant="quiet" onClick={loadMore}>
          Show newer ones
        </Button>
      )}
      {finished.length > 0 && (
        <div className="inbox-finished pane">
          <h2 className="heading">Recently finished</h2>
          <InboxList
            label="Recently finished"
            approvals={finished}
            selectedId={selectedId}
            onSelect={select}
          />
        </div>
      )}
    </>
  );
  const placeholder = first ? <Empty icon={Inbox} title="Choose an item" /> : <NothingWaiting />;

  function body(): ReactNode {
    if (error) return <ErrorState error={error} />;
    if (!listing) return <Loading />;
    if (open.length + finished.length === 0) return <NothingWaiting />;
    return (
      <Split
        name="inbox"
        list={list}
        detail={selected ? <Detail key={selected.id} approval={selected} /> : placeholder}
      />
    );
  }

  return (
    <>
      <header className="bar">
        <h1>Inbox</h1>
        <span className="muted grow">{open.length > 0 && 'Oldest first'}</span>
        {next && (
          <Button icon={ArrowDown} onClick={() => select(next.id)}>
            Next waiting
          </Button>
        )}
      </header>
      {body()}
    </>
  );
}
