import type { EngineContext } from '#core/features/context.ts';
import { pageOf, readerOf } from '#core/features/reading.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { readCheckpointDetail } from '#core/library/read/checkpoint-detail.ts';
import { hasNodes } from '#core/library/read/graph-rows.ts';
import { MarkedSession } from '#core/library/read/item-marks.ts';
import { requireSession, requireStep } from '#core/library/read/lookup.ts';
import { readRawRecords } from '#core/library/read/raw-records.ts';
import { readSessionDetail } from '#core/library/read/session-detail.ts';
import { goneIds, listSessions, sessionFacets } from '#core/library/read/session-list.ts';
import { readStrip } from '#core/library/read/strip.ts';
import { listBookkeeping, listCheckpoints, readNodePath } from '#core/library/read/timeline.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { EngineMethod, Handlers } from '#shared/api.ts';
import type { SESSION_METHODS } from '#shared/api/sessions.ts';
import { combine } from '#shared/combine.ts';
import type { SessionDetail } from '#shared/model/session.ts';
import { labelHandlers } from './labels.ts';
import { obstaclesOf } from './obstacles.ts';
import { turnHandlers } from './turns.ts';

type BrowseMethod = Exclude<
  Extract<EngineMethod, `${'sessions' | 'checkpoints'}.${string}`>,
  'sessions.restore' | 'sessions.delete' | 'sessions.rename' | 'sessions.pin'
>;

function browseHandlers({ library, sources }: EngineContext): Handlers<BrowseMethod> {
  const obstacles = (session: SessionRow): SessionDetail['obstacles'] =>
    obstaclesOf(sourceNamed(sources, session.source), session);
  const reading = readerOf(library);

  return {
    // The prices are megabytes, which only these two load, and the first only to sort by them.
    'sessions.list': async (query) => {
      const pricing = query.sort === 'cost' ? await import('./costs.ts') : undefined;
      return library.read(() => listSessions(library, query, pricing?.costsByKey(library)));
    },
    'sessions.costs': async ({ ids }) => {
      const { spendingById } = await import('./costs.ts');
      return library.read(() => spendingById(library, ids));
    },
    'sessions.gone': reading(({ ids }) => goneIds(library, ids)),
    'sessions.facets': reading(() => sessionFacets(library)),
    'sessions.get': reading(({ id }) => {
      const session = requireSession(library, id);
      const hasGraph = sourceNamed(sources, session.source).runsGraphs === true && hasNodes(library, session);
      return { ...readSessionDetail(library, session), hasGraph, obstacles: obstacles(session) };
    }),
    'sessions.strip': reading(({ id, maxBars }) => readStrip(library, requireSession(library, id), maxBars)),
    'sessions.nodePath': reading((query) => readNodePath(library, requireSession(library, query.id), query)),

    'checkpoints.list': reading((query) => {
      const session = requireSession(library, query.sessionId);
      return listCheckpoints(library, session, query, obstacles(session).fork === null);
    }),
    'checkpoints.bookkeeping': reading(({ sessionId }) =>
      listBookkeeping(library, requireSession(library, sessionId)),
    ),
    'checkpoints.get': reading(({ id }) => {
      const step = requireStep(library, id);
      return readCheckpointDetail(library, step, obstacles(step.session).fork);
    }),
    'checkpoints.context': reading((query) => {
      const { session, checkpoint } = requireStep(library, query.id);
      const marked = new MarkedSession(library, session);
      const { total, rows } = pageOf(marked.marksAfter(checkpoint), query);
      return { total, rows: rows.map((mark) => marked.itemOf(mark)) };
    }),
    'checkpoints.raw': reading((query) => {
      const { session, checkpoint } = requireStep(library, query.id);
      return readRawRecords(library, sourceNamed(sources, session.source), checkpoint, query);
    }),
  };
}

export function sessionHandlers(context: EngineContext): Handlers<keyof typeof SESSION_METHODS> {
  return combine(browseHandlers(context), labelHandlers(context), turnHandlers(context));
}
