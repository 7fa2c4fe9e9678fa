// oxlint-disable jsx-a11y/no-noninteractive-tabindex, jsx-a11y/no-noninteractive-element-interactions -- What scrolls must take the keyboard.
import { SearchX } from 'lucide-react';
import {
  memo,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { junctionsOf, stretchesOf } from '#shared/conversation/branches.ts';
import { rowsOf, type Row } from '#shared/conversation/rows.ts';
import type { ConversationFilter, Line } from '#shared/model/conversation.ts';
import { useApi } from '../api/queries.ts';
import { StepFiles } from '../files/StepFiles.tsx';
import { FindsHere, useFinding } from '../navigation/finding.ts';
import { revealFirstMatch } from '../search/highlight.ts';
import type { Selection } from '../timeline/use-selection.ts';
import { Button } from '../ui/Button.tsx';
import { Failure } from '../ui/Callout.tsx';
import { isInView } from '../ui/in-view.ts';
import { takeFocus } from '../ui/lists.ts';
import { Empty, ErrorState, Loading } from '../ui/States.tsx';
import { Aside, BranchSwitch, offspringOf } from './Aside.tsx';
import { Elsewhere } from './Elsewhere.tsx';
import { useReading } from './reading.ts';
import { waitingCards } from './request-cards.ts';
import { positionOf, rowsIn, selectedRows } from './row-elements.ts';
import { classOf, RowView } from './RowView.tsx';
import { usePlacedApprovals } from './use-placed-approvals.ts';
import { useWindow, type Goal } from './use-window.ts';

const NOTHING: Record<ConversationFilter, string> = {
  all: 'No messages on this branch',
  talk: 'Nothing was said on this branch',
  prompts: 'No prompts on this branch',
  errors: 'No errors on this branch',
};

interface PlacedRowProps {
  row: Row;
  selected: boolean;
  /** What the step's snapshots show goes with this row. */
  withFiles: boolean;
  children?: ReactNode;
}

const PlacedRow = memo(
  function PlacedRow({ row, selected, withFiles, children }: PlacedRowProps): ReactNode {
    const last = row.kind === 'reads' ? row.rows.at(-1) : row;
    const files = withFiles && (
      <div className="talk-row">
        <div className="talk-body">
          <StepFiles sessionId={row.step.sessionId} checkpointId={row.step.id} />
        </div>
      </div>
    );
    // What a person changed came before their prompt.
    const isPrompt = row.step.kind === 'prompt';
    return (
      <>
        {isPrompt && files}
        <div
          className={classOf(row)}
          data-step={row.step.id}
          data-position={row.step.position}
          data-last={last?.step.position}
          aria-current={selected ? 'step' : undefined}
        >
          <FindsHere value={selected && row.kind !== 'aside'}>
            <RowView row={row}>{children}</RowView>
          </FindsHere>
        </div>
        {!isPrompt && files}
      </>
    );
  },
  // Rows are laid out anew with each page that comes, and nearly all come out the same.
  (before, after) =>
    before.row.step === after.row.step &&
    before.row.stepIds.length === 1 &&
    after.row.stepIds.length === 1 &&
    before.selected === after.selected &&
    before.withFiles === after.withFiles &&
    (before.row.kind === 'message' && before.row.continues) ===
      (after.row.kind === 'message' && after.row.continues) &&
    before.children === after.children,
);

interface PageProps {
  line: Line;
  filter: ConversationFilter;
  destination: { key: string; goal: Goal };
  selection: Selection;
  /** The position that is being read: the selected step's if that is in view, else the topmost. */
  onRead: (position: number) => void;
  onShowAll: () => void;
}

export function Page({ line, filter, destination, selection, onRead, onShowAll }: PageProps): ReactNode {
  const { session } = useReading();
  const scroller = useRef<HTMLElement>(null);
  const words = useFinding((finding) => finding.words);
  const [requestsInView, setRequestsInView] = useState(Infinity);
  /** How many steps there were when the view left the end. Null while it is there. */
  const [leftAt, setLeftAt] = useState<number | null>(null);

  const showMatch = (): void => {
    if (scroller.current && words.length > 0) revealFirstMatch(selectedRows(scroller.current), words);
  };
  const { loaded, error, gaps, go, letGo } = useWindow(scroller, {
    line,
    last: session.branches[line.branch]?.last ?? 0,
    filter,
    destination,
    onArrive: showMatch,
    onLook(atEnd) {
      const view = scroller.current;
      if (!view) return;
      const inView = (element: Element): boolean => isInView(element);
      const row = selectedRows(view).find(inView) ?? rowsIn(view).find(inView);
      if (row) onRead(positionOf(row));
      setRequestsInView(waitingCards(view).filter(inView).length);
      setLeftAt(atEnd ? null : (leftAt ?? session.checkpointCount));
      selection.setAway(!atEnd);
    },
  });
  const followTyping = useEffectEvent(showMatch);
  useEffect(() => followTyping(), [words]);
  // After a click on the outline the keys go on to scroll the page. The tabs and the details keep theirs.
  useEffect(() => {
    if (!document.activeElement?.matches('[role=tab]:focus-visible, .inspector *'))
      takeFocus(scroller.current);
  }, [selection.scrollRequests]);

  const shown = loaded?.request;
  const approvals = usePlacedApprovals(session);
  const offspring = useMemo(() => offspringOf(session), [session]);
  const junctions = useMemo(
    () => junctionsOf(session.branches, stretchesOf(session.branches, shown?.line.branch ?? 0)),
    [session.branches, shown?.line.branch],
  );
  const askedAt = [...approvals.byStep.keys()].join();
  const rows = useMemo(() => {
    const steps = loaded?.pages.flatMap((page) => page.steps) ?? [];
    return rowsOf(
      steps,
      loaded?.request.filter,
      ({ id, position }) => askedAt.includes(id) || offspring.has(id) || junctions.has(position),
    );
  }, [loaded, askedAt, offspring, junctions]);
  const hasSnapshots = useApi('files.snapshots', { sessionId: session.id }).data?.taken ?? false;
  const withFiles = (row: Row, index: number): boolean => {
    const neighbour = rows[index + (row.step.kind === 'prompt' ? -1 : 1)];
    const isOutermost = neighbour?.step !== row.step || neighbour.kind === 'aside';
    return hasSnapshots && shown?.filter === 'all' && row.kind !== 'aside' && isOutermost;
  };
  const beginnings = gaps.above === 0 && shown?.filter === 'all' && junctions.get(-1);

  const select = (row: HTMLElement | undefined): void => {
    if (row?.dataset.step) selection.selectInPlace({ id: row.dataset.step, position: positionOf(row) });
  };
  const onClick = ({ target, currentTarget }: MouseEvent): void => {
    if (!(target instanceof Element) || target.closest('.is-aside')) return;
    if (target.closest('[aria-expanded]')) letGo();
    select(rowsIn(currentTarget).find((row) => row.contains(target)));
  };
  const move = (view: Element, by: 1 | -1): void => {
    const all = by === 1 ? rowsIn(view) : rowsIn(view).reverse();
    const here = all.findLastIndex((row) => row.ariaCurrent && isInView(row));
    const row = here < 0 ? all.find((each) => isInView(each)) : all[here + 1];
    select(row);
    row?.scrollIntoView({ block: 'nearest' });
  };
  const showRequest = (): void => {
    const cards = waitingCards(scroller.current);
    const drawn = cards.map((card) => card.closest<HTMLElement>('[data-step]')?.dataset.step);
    const id = approvals.waitingAt.find((step) => !drawn.includes(step));
    const card = cards.find((each) => !isInView(each));
    letGo();
    if (card) return card.scrollIntoView();
    onShowAll();
    if (id) selection.select({ id, position: null });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, currentTarget: view } = event;
    const isTyping = target instanceof Element && target.closest('form, input, textarea, select');
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === 'j' || key === 'k') move(view, key === 'j' ? 1 : -1);
    else if (key === 'Home' || key === 'End') go(key === 'Home' ? 0 : 'end');
    else if (key === 'Enter' && target === view)
      for (const row of selectedRows(view))
        row.querySelector<HTMLElement>(':scope > .talk-body > .fold-toggle')?.click();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <section
        ref={scroller}
        className="scroll conversation"
        aria-label="Conversation"
        aria-busy={!loaded}
        data-moves
        tabIndex={0}
        onClickCapture={onClick}
        onKeyDown={onKeyDown}
      >
        <div className="talk-gap" style={{ height: gaps.above }} />
        <div className="talk">
          {beginnings && <BranchSwitch junction={beginnings} after={-1} onChoose={selection.select} />}
          {rows.map((row, index) => (
            <PlacedRow
              key={row.key}
              row={row}
              withFiles={withFiles(row, index)}
              selected={row.stepIds.includes(selection.id ?? '')}
            >
              {row.kind === 'aside' ? (
                <Aside
                  step={row.step}
                  approvals={approvals.byStep.get(row.step.id)}
                  offspring={offspring.get(row.step.id)}
                  junction={junctions.get(row.step.position)}
                  onChoose={selection.select}
                />
              ) : undefined}
            </PlacedRow>
          ))}
          <Failure error={approvals.error} />
        </div>
        <div className="talk-gap" style={{ height: gaps.below }} />
        {error ? <ErrorState error={error} /> : !loaded && <Loading />}
        {shown && rows.length === 0 && gaps.above + gaps.below === 0 && (
          <Empty
            icon={SearchX}
            title={NOTHING[shown.filter]}
            actions={shown.filter !== 'all' && <Button onClick={onShowAll}>Show everything</Button>}
          />
        )}
      </section>
      <Elsewhere
        requests={approvals.waitingAt.length - requestsInView}
        newSteps={leftAt === null ? 0 : session.checkpointCount - leftAt}
        onShowRequest={showRequest}
        onFollow={selection.follow}
      />
    </>
  );
}
