import { ArrowDown } from 'lucide-react';
import { useCallback, useMemo, useRef, useState, type ReactNode, type UIEvent } from 'react';
import { plural } from '#shared/format.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import type { TroubleKind } from '#shared/model/trouble.ts';
import { call } from '../api/client.ts';
import type { LeftOut } from '../api/left-out.ts';
import { useVirtualPages } from '../api/virtual-pages.ts';
import { Button } from '../ui/Button.tsx';
import { Listbox, type OptionLook } from '../ui/Listbox.tsx';
import { ErrorState } from '../ui/States.tsx';
import { showError } from '../ui/toasts.ts';
import { useKeepInView } from '../ui/use-keep-in-view.ts';
import { LaneGraph, ROW_HEIGHT } from './LaneGraph.tsx';
import { inRows, layOutTracks, segmentsAt } from './lanes.ts';
import { StepSummary } from './StepSummary.tsx';
import type { Selection } from './use-selection.ts';
import './timeline.css';

interface TimelineProps {
  session: SessionDetail;
  selection: Selection;
  /** Lists only the steps with these marks. `selected` is the selection's place among them. */
  only: { kinds: TroubleKind[]; selected: number | null } | null;
  /** The steps that are folded away. */
  hidden: LeftOut;
}

export function Timeline({ session, selection, only, hidden }: TimelineProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const {
    total = 0,
    error,
    virtualizer,
    slots,
    rowAt,
  } = useVirtualPages(
    only ? 'trouble.list' : 'checkpoints.list',
    { sessionId: session.id, ...(only && { kinds: only.kinds }) },
    { scroller, rowHeight: ROW_HEIGHT, pageSize: 100, hidden },
  );
  const tracks = useMemo(
    () => layOutTracks(session.branches, session.head),
    [session.branches, session.head],
  );
  const laneCount = useMemo(
    () => tracks.values().reduce((most, { lane }) => Math.max(most, lane + 1), 1),
    [tracks],
  );
  const [top, bottom] = [slots[0]?.index ?? 0, slots.at(-1)?.index ?? 0];
  const tracksInView = tracks
    .values()
    .map((track) => inRows(track, hidden))
    .filter(({ start, last }) => start <= bottom && last >= top)
    .toArray();

  const [origins, setOrigins] = useState<ReadonlySet<string>>(new Set());
  const unseenOrigin = slots
    .map(({ index }) => rowAt(index)?.origin)
    .find((origin) => origin && !origins.has(origin));
  if (unseenOrigin) setOrigins(new Set([...origins, unseenOrigin]));

  const position = only
    ? only.selected
    : selection.position === null
      ? null
      : hidden.indexOf(selection.position);
  const reachable = position !== null && position < total;
  // A selection that was scrolled away from stays out of view until it is asked for again.
  const left = useRef<number | null>(null);
  const { scrollRequests } = selection;
  const reveal = useCallback(() => {
    if (reachable && left.current !== scrollRequests) virtualizer.scrollToIndex(position);
  }, [virtualizer, position, reachable, scrollRequests]);
  useKeepInView(scroller, reveal);
  const onScroll = ({ currentTarget: { scrollTop, clientHeight } }: UIEvent): void => {
    const rowTop = (position ?? 0) * ROW_HEIGHT;
    const away =
      reachable && (rowTop + ROW_HEIGHT < scrollTop || rowTop > scrollTop + clientHeight + ROW_HEIGHT);
    left.current = away ? scrollRequests : null;
    selection.setAway(away);
  };

  const select = (index: number): void => {
    const step = rowAt(index);
    if (step) selection.select(step);
    else if (!only) selection.selectPosition(hidden.positionOf(index));
    else {
      call('trouble.list', { sessionId: session.id, kinds: only.kinds, offset: index, limit: 1 }).then(
        ({ rows: [marked] }) => marked && selection.select(marked),
        showError,
      );
    }
  };

  const highest = Math.max(10, session.checkpointCount, ...slots.map(({ index }) => rowAt(index)?.step ?? 0));
  // A tabular digit is a little wider than `ch`.
  const numberWidth = `calc(${String(highest).length} * (1ch + 1px))`;

  const optionAt = (index: number): OptionLook | null => {
    const step = rowAt(index);
    if (!step) return null;
    const track = tracks.get(step.branch);
    const offPath = track !== undefined && step.position > track.onPathUntil;
    const content = (
      <>
        <span className="step-number small muted figure" style={{ minWidth: numberWidth }}>
          {step.step}
        </span>
        <LaneGraph
          step={step}
          lane={track?.lane ?? 0}
          laneCount={laneCount}
          segments={only ? [] : segmentsAt(index, tracksInView)}
        />
        <StepSummary step={step} session={session} mixedOrigins={origins.size > 1} />
        {offPath && <span className="visually-hidden">On another branch</span>}
      </>
    );
    return { key: step.id, className: offPath ? 'step-row off-path' : 'step-row', content };
  };

  return (
    <>
      <div ref={scroller} className="scroll" onScroll={onScroll}>
        {error && <ErrorState error={error} />}
        <Listbox
          label="Timeline"
          count={total}
          height={virtualizer.getTotalSize()}
          slots={slots}
          selected={position ?? -1}
          onSelect={select}
          optionAt={optionAt}
          takesFocus
        />
      </div>
      {selection.newSteps > 0 && (
        <div className="new-steps">
          <Button variant="primary" icon={ArrowDown} onClick={selection.follow}>
            {plural(selection.newSteps, 'new step')}
          </Button>
        </div>
      )}
    </>
  );
}
