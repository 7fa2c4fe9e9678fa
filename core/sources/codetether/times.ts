import type { History } from '#core/library/contract/history.ts';
import type { Item } from '#shared/model/item.ts';
import { copyTimes } from '../kit/kept-times.ts';
import { digestOf } from './digest.ts';
import { outcomeOf } from './items.ts';
import { exchangesOf, itemsOfStep, type MessageStep } from './steps.ts';
import type { LoggedCall, Thread } from './thread.ts';

export interface Timing {
  at?: number;
  durationMs?: number;
  /** Results that the thread log has and the session file does not, as after a failure. */
  unsaved: Item[];
}

/** Hands out logged things by key, each once and in order, since prompts and call ids can repeat. */
function queues<Value>(values: Value[], keyOf: (value: Value) => string): (key: string) => Value | undefined {
  const byKey = Map.groupBy(values, keyOf);
  return (key) => byKey.get(key)?.shift();
}

function unsavedResult({ id, name, result, endedAt, durationMs, exitCode }: LoggedCall): Item[] {
  if (!result) return [];
  const outcome = outcomeOf(result.success, result.output);
  const text = result.output.trim();
  return [{ kind: 'tool-result', callId: id, name, outcome, text, at: endedAt, durationMs, exitCode }];
}

/** Gives a function to call on each step in order. It also notes times and exit codes on the step's items. */
export function clockOf({ turns }: Thread): (step: MessageStep) => Timing {
  const takeTurn = queues(turns, ({ prompt }) => prompt);
  const takeText = queues(
    turns.flatMap(({ texts }) => texts),
    ({ digest }) => digest,
  );
  const takeCall = queues(
    turns.flatMap(({ calls }) => calls),
    ({ id }) => id,
  );
  let previousEnd: number | undefined;

  return (step) => {
    const said = itemsOfStep(step).filter((item) => item.kind === 'message');
    const text = said
      .map((item) => item.text)
      .join('\n')
      .trim();
    const isPrompt = said[0]?.role === 'user';
    const times = [isPrompt ? takeTurn(text)?.startedAt : takeText(digestOf(text))?.at];
    const unsaved: Item[] = [];
    for (const { call, result } of exchangesOf(step)) {
      const logged = takeCall(call.callId);
      if (!logged) continue;
      call.at = logged.startedAt;
      times.push(logged.startedAt, logged.endedAt);
      const { endedAt: at, durationMs, exitCode } = logged;
      if (result) Object.assign(result, { at, durationMs, exitCode });
      else unsaved.push(...unsavedResult(logged));
    }
    const known = times.filter((time) => time !== undefined);
    const [start, end] = [isPrompt ? undefined : previousEnd, known.at(-1)];
    previousEnd = end;
    const durationMs = start !== undefined && end !== undefined && end >= start ? end - start : undefined;
    return { at: known[0], durationMs, unsaved };
  };
}

/** Likewise for a session whose thread log has gone, from the steps as they were read while it was there. */
export function keptClockOf(history: History): (step: MessageStep) => Timing {
  const kept = new Map(history.checkpoints().map((checkpoint) => [checkpoint.nativeId, checkpoint]));
  return (step) => {
    const { at = null, durationMs = null } = kept.get(step.id) ?? {};
    if (at === null) return { unsaved: [] };
    const earlier = history.items(step.id);
    copyTimes(itemsOfStep(step), earlier);
    const open = exchangesOf(step).flatMap(({ call, result }) => (result ? [] : call.callId));
    const unsaved = earlier.filter((item) => item.kind === 'tool-result' && open.includes(item.callId));
    return { at, durationMs: durationMs ?? undefined, unsaved };
  };
}
