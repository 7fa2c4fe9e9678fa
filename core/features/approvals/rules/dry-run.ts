import { setImmediate } from 'node:timers/promises';
import type { EngineContext } from '#core/features/context.ts';
import { approvalsOfSession, sessionsThatAsked } from '#core/library/approvals/queries.ts';
import { requestOf } from '#core/library/approvals/records.ts';
import { callsByStep, sessionsLatestFirst, type PastSession } from '#core/library/read/past-calls.ts';
import type { CheckedInput } from '#shared/api.ts';
import { StepbackError } from '#shared/errors.ts';
import type { DryRun, RuleDraft } from '#shared/model/rule.ts';
import type { Call } from './match.ts';
import { placeOf, type Place } from './place.ts';
import { matchScope, rulesInForce } from './scope.ts';
import { matchWithOtherRules } from './verdict.ts';
import { fitsWildcard } from './wildcard.ts';
import { withholdsAllows } from './withheld.ts';

interface PastCall {
  at: number;
  recorded: Call;
  /** A hook may name a call otherwise than the transcript does. */
  asked: Call;
  place: Place;
  storeId: string | null;
}

type Context = Pick<EngineContext, 'library' | 'sources' | 'closing'>;

/** A decision waits no longer than this for the engine's thread. */
const TURN_MS = 10;

/** A session's calls of the rule's tool, each once: those that asked, and then those that only its steps hold. */
function* callsOf(
  { library, sources }: Context,
  { tool }: RuleDraft,
  sessionId: string,
  session: PastSession | undefined,
  isInScope: (place: Place) => boolean,
): Generator<PastCall> {
  const seen = new Set<string>();
  const textOf = (call: Call): string => JSON.stringify([call.name, call.arguments]);
  for (const row of approvalsOfSession(library, sessionId).reverse()) {
    const place = placeOf(library, row);
    for (const call of requestOf(row).calls) {
      const callId = call.callId ?? row.callId;
      seen.add(callId ?? textOf(call));
      if (fitsWildcard(tool, call.name) && isInScope(place))
        yield { at: row.requestedAt, recorded: call, asked: call, place, storeId: row.storeId };
    }
  }
  if (!session || !isInScope(session)) return;

  const askedAs =
    sources.find(({ name }) => name === session.source)?.hook?.askedAs ?? ((call: Call) => call);
  const isWanted = (name: string): boolean =>
    fitsWildcard(tool, name) || fitsWildcard(tool, askedAs({ name, arguments: null }).name);
  for (const { at, calls } of callsByStep(library, session, isWanted)) {
    for (const recorded of calls.filter(({ name }) => isWanted(name))) {
      const asked = askedAs(recorded);
      if (seen.delete(recorded.callId) || seen.delete(textOf(asked))) continue;
      yield {
        at: at ?? 0,
        recorded,
        asked: fitsWildcard(tool, asked.name) ? asked : recorded,
        place: session,
        storeId: session.store,
      };
    }
  }
}

/** Remembers its answer for each folder, which takes a look at the disk. */
function byPlace<Value>(find: (place: Place) => Value): (place: Place) => Value {
  const found = new Map<string, Value>();
  return (place) => {
    const key = JSON.stringify([place.cwd, place.project]);
    const value = found.get(key) ?? find(place);
    found.set(key, value);
    return value;
  };
}

/** The calls in the library that a rule would have matched, whether or not their agent asked. */
export async function dryRun(
  context: Context,
  { id, rule, limit, maxCalls = Infinity }: CheckedInput<'rules.dryRun'>,
): Promise<DryRun> {
  const { library, closing } = context;
  const sessions = new Map(sessionsLatestFirst(library).map((session) => [session.id, session]));
  const unstored = sessionsThatAsked(library).filter((sessionId) => !sessions.has(sessionId));
  const ids = rule.scope.type === 'session' ? [rule.scope.sessionId] : [...unstored, ...sessions.keys()];
  let latest: (DryRun['matches'][number] & { at: number })[] = [];
  let [total, withheld, looked, turnEnd] = [0, 0, 0, performance.now() + TURN_MS];
  const keepLatest = (): typeof latest => (latest = latest.sort((a, b) => b.at - a.at).slice(0, limit));
  const result = (complete: boolean): DryRun => ({
    matches: keepLatest().map(({ at: _at, ...match }) => match),
    total,
    withheld,
    complete,
  });
  const giveWay = async (): Promise<void> => {
    if (performance.now() < turnEnd) return;
    await setImmediate();
    if (closing.aborted) throw new StepbackError('failed', 'Stepback is closing.');
    turnEnd = performance.now() + TURN_MS;
  };

  for (const sessionId of ids) {
    const isInScope = byPlace((place) => matchScope(library, rule, sessionId, place) === 'yes');
    const othersAt = byPlace((place) =>
      rule.inChains ? rulesInForce(library, sessionId, place).deciding.filter((each) => each.id !== id) : [],
    );
    for (const { at, recorded, asked, place, storeId } of callsOf(
      context,
      rule,
      sessionId,
      sessions.get(sessionId),
      isInScope,
    )) {
      if (looked++ >= maxCalls) return result(false);
      if (matchWithOtherRules(othersAt(place), rule, asked, place) === 'yes') {
        total++;
        if (rule.effect === 'allow' && withholdsAllows(library, storeId)) withheld++;
        if (latest.push({ at, sessionId, name: recorded.name, arguments: recorded.arguments }) > 2 * limit)
          keepLatest();
      }
      await giveWay();
    }
    await giveWay();
  }
  return result(true);
}
