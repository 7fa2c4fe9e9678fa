import { lazy, Suspense, useState, type ReactNode } from 'react';
import { graphCaveats, ORIGIN_TEXTS } from '#shared/graph-text.ts';
import type { Graph } from '#shared/model/graph.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { useApi } from '../api/queries.ts';
import { Inspector } from '../inspector/Inspector.tsx';
import type { Selection } from '../timeline/use-selection.ts';
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx';
import { Split } from '../ui/Split.tsx';
import { Loaded, Loading } from '../ui/States.tsx';
import { idsOutwards, labelOf } from './looks.ts';
import { NodeSteps } from './NodeSteps.tsx';
import './graph.css';

/** It brings the layout library with it. */
const Drawing = lazy(() => import('./Drawing.tsx'));

const MAX_NODES = 600;

function Legend({ graph }: { graph: Graph }): ReactNode {
  return (
    <div className="graph-legend small muted" aria-hidden>
      <span data-use="on-path">Path to this step</span>
      <span data-use="taken">Later, or on another branch</span>
      {graph.origin === 'store' && <span data-use="unused">Not taken</span>}
      {graph.edges.some(({ conditional }) => conditional) && (
        <span data-use="taken" data-conditional>
          Conditional
        </span>
      )}
    </div>
  );
}

export function GraphView({
  session,
  selection,
}: {
  session: SessionDetail;
  selection: Selection;
}): ReactNode {
  const query = useApi(
    'graph.get',
    { id: selection.id ?? session.id, maxNodes: MAX_NODES },
    { keepPrevious: true },
  );
  const nodes = new Map(query.data?.nodes.map((node) => [node.id, node]));

  // A chosen node stays the current one until a step is asked for from somewhere else.
  const [chosen, setChosen] = useState<{ id: string; asked: number } | null>(null);
  const isChosen = chosen !== null && chosen.asked >= selection.scrollRequests && nodes.has(chosen.id);
  const [ofStep = null] = [...(query.data?.selected ?? []), ...(query.data?.next ?? [])];
  const current = isChosen ? chosen.id : ofStep;
  const choose = (id: string): void => {
    const position = nodes.get(id)?.position ?? null;
    setChosen({ id, asked: selection.scrollRequests + Number(position !== null) });
    if (position !== null) selection.selectPosition(position);
  };

  // The step's node is known only once its graph has been read.
  const [asked, setAsked] = useState(selection.scrollRequests);
  if (asked !== selection.scrollRequests && !query.isPlaceholderData) setAsked(selection.scrollRequests);

  const drawing = (
    <Loaded query={query}>
      {(graph) => (
        <>
          <p className="graph-bar small muted">
            {[ORIGIN_TEXTS[graph.origin], ...graphCaveats(graph)].join(' ')}
          </p>
          <ErrorBoundary>
            <Suspense fallback={<Loading />}>
              <Drawing graph={graph} current={current} asked={asked} onChoose={choose} />
            </Suspense>
          </ErrorBoundary>
          <Legend graph={graph} />
        </>
      )}
    </Loaded>
  );
  const path = idsOutwards(nodes, current).map((id) => labelOf(nodes.get(id)?.name ?? id));
  const detail = (
    <>
      <div className="graph-steps">
        {current !== null && (
          <NodeSteps
            key={current}
            session={session}
            selection={selection}
            node={current}
            label={path.reverse().join(' › ')}
            onSelect={(step) => {
              setChosen({ id: current, asked: selection.scrollRequests + 1 });
              selection.select(step);
            }}
          />
        )}
      </div>
      <Inspector session={session} selection={selection} />
    </>
  );
  return <Split name="graph" listSize="52%" list={drawing} detail={detail} />;
}
