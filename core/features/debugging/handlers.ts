import type { EngineContext } from '#core/features/context.ts';
import { noteSnapshots } from '#core/features/files/noting.ts';
import { pageOf, readerOf } from '#core/features/reading.ts';
import { obstaclesOf } from '#core/features/sessions/obstacles.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { readFamily } from '#core/library/read/family.ts';
import { MarkedSession } from '#core/library/read/item-marks.ts';
import {
  findHead,
  findParent,
  requireSession,
  requireSessionOrStep,
  type SessionStep,
} from '#core/library/read/lookup.ts';
import { countTrouble, listTrouble, placeInTrouble } from '#core/library/read/trouble.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Handlers } from '#shared/api.ts';
import type { DEBUGGING_METHODS } from '#shared/api/debugging.ts';
import { StepbackError } from '#shared/errors.ts';
import { readChanges } from './changes.ts';
import { alignRuns, describeRows, summarizeAlignment } from './compare.ts';
import { readContext } from './context.ts';

/** Keeps the last answer until the library changes, so that each page of it is not worked out anew. */
function remembering<Args extends unknown[], Value>(
  library: Library,
  work: (...args: Args) => Value,
): (...args: Args) => Value {
  let last: { key: string; value: Value } | undefined;
  return (...args) => {
    const key = JSON.stringify([library.historyStamp, args]);
    if (last?.key !== key) last = { key, value: work(...args) };
    return last.value;
  };
}

export function debuggingHandlers(context: EngineContext): Handlers<keyof typeof DEBUGGING_METHODS> {
  const { library, sources } = context;
  const reading = readerOf(library);
  const forks = (session: SessionRow): boolean =>
    obstaclesOf(sourceNamed(sources, session.source), session).fork === null;
  /** A session stands for its head. */
  const stepNamed = (id: string): SessionStep => {
    const { session, checkpoint = findHead(library, session) } = requireSessionOrStep(library, id);
    if (!checkpoint) throw new StepbackError('not-found', `The session "${id}" has no checkpoint.`);
    return { session, checkpoint };
  };
  const parentOf = (step: SessionStep | null): SessionStep | null => {
    const checkpoint = step && findParent(library, step);
    return checkpoint ? { session: step.session, checkpoint } : null;
  };

  const markedSession = remembering(
    library,
    (id: string) => new MarkedSession(library, requireSession(library, id)),
  );
  const contextOf = remembering(library, (id: string) => {
    const step = stepNamed(id);
    return readContext(library, step, markedSession(step.session.id));
  });
  const alignmentOf = remembering(library, (left: string, right: string) => alignRuns(library, left, right));
  const changesOf = remembering(
    library,
    (
      fromId: string | null | undefined,
      toId: string | null,
      scope: 'conversation' | 'step',
      fromParent: boolean,
    ) => {
      const to = toId ? stepNamed(toId) : null;
      const from = fromId ? stepNamed(fromId) : null;
      const start = fromParent ? parentOf(to) : from;
      const [before = null, after = null] = [start, to].map(
        (step) => step && { ...step, marked: markedSession(step.session.id) },
      );
      return readChanges(library, before, after, scope);
    },
  );

  return {
    'context.summary': reading(({ id }) => contextOf(id).summary),
    'context.items': reading((query) => {
      const { marks, entryOf } = contextOf(query.id).parts[query.part];
      const wanted = marks.filter(
        ({ kind, injectedKind }) =>
          kind === (query.kind ?? kind) && injectedKind === (query.injectedKind ?? injectedKind),
      );
      if (query.order === 'largest')
        wanted.sort((left, right) => right.estimatedTokens - left.estimatedTokens);
      const { total, rows } = pageOf(wanted, query);
      return { total, rows: rows.map(entryOf) };
    }),

    'changes.get': reading((query) => {
      const changes = changesOf(query.from, query.to, query.scope, query.from === undefined);
      return { ...changes, ...pageOf(changes.rows, query), state: query.offset === 0 ? changes.state : [] };
    }),

    'compare.summary': reading(({ left, right }) =>
      summarizeAlignment(library, alignmentOf(left, right), forks),
    ),
    'compare.steps': reading((query) => {
      const alignment = alignmentOf(query.left, query.right);
      const { total, rows } = pageOf(query.onlyDifferences ? alignment.differences : alignment.rows, query);
      return { total, rows: describeRows(library, rows, forks) };
    }),
    'compare.nextDifference': reading(({ left, right, index, backwards }) => {
      const { differences } = alignmentOf(left, right);
      const next = backwards
        ? (differences.findLast((row) => row.index < index) ?? differences.at(-1))
        : (differences.find((row) => row.index > index) ?? differences[0]);
      return next?.index ?? null;
    }),
    'compare.family': reading((query) =>
      pageOf(readFamily(library, requireSession(library, query.id)), query),
    ),

    'trouble.counts': reading(({ sessionId }) => countTrouble(library, requireSession(library, sessionId))),
    async 'trouble.list'(query) {
      await noteSnapshots(context, [requireSession(library, query.sessionId).id]);
      return library.read(() => {
        const session = requireSession(library, query.sessionId);
        return listTrouble(library, session, query, forks(session));
      });
    },
    'trouble.place': reading(({ sessionId, kinds, position }) =>
      placeInTrouble(library, requireSession(library, sessionId), kinds, position),
    ),
  };
}
