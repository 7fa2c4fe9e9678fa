import { ChevronDown, ChevronUp, PanelLeft, PanelRight } from 'lucide-react';
import { useCallback, useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import {
  CONVERSATION_FILTERS,
  type ConversationFilter,
  type ConversationStep,
} from '#shared/model/conversation.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { TROUBLE_KINDS } from '#shared/model/trouble.ts';
import { call } from '../api/client.ts';
import { useApi } from '../api/queries.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { useCommands } from '../commands/registry.ts';
import { Inspector } from '../inspector/Inspector.tsx';
import { useEditedArguments } from '../inspector/use-session-approvals.ts';
import { useFinding } from '../navigation/finding.ts';
import { ReplyBox } from '../resume/ReplyBox.tsx';
import type { Selection } from '../timeline/use-selection.ts';
import { useTroubleKeys } from '../timeline/use-trouble-keys.ts';
import { Button } from '../ui/Button.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { Loading } from '../ui/States.tsx';
import { showError } from '../ui/toasts.ts';
import { useNarrow } from '../ui/use-narrow.ts';
import { Outline } from './Outline.tsx';
import { Page } from './Page.tsx';
import { ReadingContext, type Reading } from './reading.ts';
import { useBranch } from './use-branch.ts';
import type { Goal } from './use-window.ts';
import './conversation.css';

const FILTERS: Record<ConversationFilter, string> = {
  all: 'Everything',
  talk: 'Hide tools',
  prompts: 'Prompts only',
  errors: 'Errors only',
};

interface ConversationProps {
  session: SessionDetail;
  selection: Selection;
  /** What stands above the outline. */
  strip: ReactNode;
}

function OpenConversation({
  session,
  selection,
  strip,
  branch,
}: ConversationProps & { branch: number }): ReactNode {
  const line = useMemo(() => ({ sessionId: session.id, branch }), [session.id, branch]);
  const [position, setPosition] = useState(selection.position);
  const [withDetails, setWithDetails] = useState(false);
  // On a narrow screen the outline or the details cover the page.
  const narrow = useNarrow();
  const [withOutline, setWithOutline] = useState(false);
  if (withOutline && (withDetails || !narrow)) setWithOutline(false);
  const [filter, setFilter] = useState<ConversationFilter>('all');
  // A match must not lie in what is hidden.
  const isFinding = useFinding(({ words }) => words.length > 0);
  if (isFinding && filter !== 'all') setFilter('all');

  // A step that is asked for is gone to once its place is known. A change of filter keeps the place being read.
  const isWaitedAt = session.pendingCount > 0 && selection.position !== session.branches[branch]?.last;
  const selected: Goal | null = selection.following && !isWaitedAt ? 'end' : selection.position;
  const visit = `${selection.scrollRequests} ${branch}`;
  const [destination, setDestination] = useState({
    visit,
    filter,
    selected: selection.id,
    goal: selected ?? 'end',
  });
  const isPlaced = session.branches.length === 1 || selection.detail.data?.id === selection.id;
  if (destination.visit !== visit && selected !== null && isPlaced)
    setDestination({ visit, filter, selected: selection.id, goal: selected });
  else if (destination.filter !== filter) {
    // A few rows may show all at once, and then say nothing of where the user was.
    const wasSparse = destination.filter === 'prompts' || destination.filter === 'errors';
    const goal = selection.following ? 'end' : (position ?? 'end');
    const isUnmoved = wasSparse && destination.selected === selection.id;
    setDestination({
      ...destination,
      filter,
      selected: selection.id,
      goal: isUnmoved ? destination.goal : goal,
    });
  }

  const place = useApi('conversation.place', position === null ? null : { ...line, position }, {
    keepPrevious: true,
  });
  // Keys may come faster than the page moves, so each goes on from where the last one is heading.
  const heading = useRef<Promise<number> | null>(null);
  useEffect(() => void (heading.current = null), [position]);
  const goToPrompt = async (which: 'previous' | 'next'): Promise<void> => {
    const move = Promise.resolve(heading.current ?? position ?? 0).then(
      async (from) => (await call('conversation.place', { ...line, position: from }))[which] ?? from,
    );
    heading.current = move;
    const found = await move;
    if ((heading.current ?? move) === move && found !== position) selection.selectPosition(found);
  };
  useTroubleKeys(session.id, [...TROUBLE_KINDS], selection);
  useCommands({
    'next-prompt': () => void goToPrompt('next').catch(showError),
    'previous-prompt': () => void goToPrompt('previous').catch(showError),
    'next-filter': () => setFilter(CONVERSATION_FILTERS[CONVERSATION_FILTERS.indexOf(filter) + 1] ?? 'all'),
    details: () => setWithDetails(!withDetails),
  });

  // Every row reads this, so it must not change with the selection.
  const latest = useRef(selection);
  useEffect(() => void (latest.current = selection));
  const showDetails = useCallback((step: ConversationStep) => {
    latest.current.selectInPlace(step);
    setWithDetails(true);
  }, []);
  const edits = useEditedArguments(session.id);
  const [folds] = useState(() => new Map<string, boolean>());
  const reading = useMemo(
    (): Reading => ({ session, edits, folds, showDetails }),
    [session, edits, folds, showDetails],
  );

  const outline = (
    <>
      {strip}
      <Outline
        line={line}
        current={place.data?.index}
        position={position}
        onChoose={({ checkpointId: id, position: at }) => {
          selection.select({ id, position: at });
          setWithOutline(false);
        }}
      />
    </>
  );
  const details = withDetails && <Inspector session={session} selection={selection} withApprovals={false} />;
  const cover = narrow && (withOutline ? outline : details);
  const panelIds = narrow ? ['talk'] : ['outline', 'talk', ...(withDetails ? ['details'] : [])];
  const layout = useDefaultLayout({ id: 'conversation', panelIds, storage: localStorage });
  return (
    <Group className="scroll" defaultLayout={layout.defaultLayout} onLayoutChanged={layout.onLayoutChanged}>
      {!narrow && (
        <>
          <Panel id="outline" defaultSize={withDetails ? '18%' : '24%'} minSize={150} maxSize={420}>
            <div className="pane">{outline}</div>
          </Panel>
          <Separator className="splitter" aria-label="Resize the outline" />
        </>
      )}
      <Panel id="talk" minSize={320}>
        <div className="pane">
          <div className="talk-bar row">
            {narrow && (
              <Button
                variant="quiet"
                icon={PanelLeft}
                aria-pressed={withOutline}
                onClick={() => {
                  setWithDetails(false);
                  setWithOutline(!withOutline);
                }}
              >
                Outline
              </Button>
            )}
            <Segmented label="What to show" options={FILTERS} value={filter} onChange={setFilter} />
            <span className="grow" />
            <CommandButton id="previous-prompt" icon={ChevronUp} disabled={place.data?.previous === null} />
            <CommandButton id="next-prompt" icon={ChevronDown} disabled={place.data?.next === null} />
            <Button
              variant="quiet"
              icon={PanelRight}
              aria-pressed={withDetails}
              onClick={() => setWithDetails(!withDetails)}
            >
              Details
            </Button>
          </div>
          {cover && <div className="pane talk-cover">{cover}</div>}
          <ReadingContext value={reading}>
            <Page
              line={line}
              filter={destination.filter}
              destination={{ key: `${destination.visit} ${destination.filter}`, goal: destination.goal }}
              selection={selection}
              onRead={setPosition}
              onShowAll={() => setFilter('all')}
            />
          </ReadingContext>
          <ReplyBox session={session} />
        </div>
      </Panel>
      {details && !narrow && (
        <>
          <Separator className="splitter" aria-label="Resize the details" />
          <Panel id="details" defaultSize="38%" minSize={380}>
            {details}
          </Panel>
        </>
      )}
    </Group>
  );
}

export function ConversationView(props: ConversationProps): ReactNode {
  const branch = useBranch(props.session, props.selection);
  const [isReady, setReady] = useState(false);
  const { following, position, detail } = props.selection;
  if (!isReady && branch !== null && (following || position !== null || detail.isError)) setReady(true);
  return isReady ? <OpenConversation {...props} branch={branch ?? 0} /> : <Loading />;
}
