import { asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { totalTokens, withoutCachedInput, type Usage } from '#shared/model/usage.ts';
import type { Step } from './state.ts';
import type { Steps } from './steps.ts';

function usageOf(value: Json | undefined): Usage {
  const counts = asObject(value);
  const count = (name: string): number => Math.max(0, asNumber(counts[name]) ?? 0);
  return withoutCachedInput({
    input: count('input_tokens'),
    cacheRead: count('cached_input_tokens'),
    cacheWrite: count('cache_write_input_tokens'),
    output: count('output_tokens'),
    reasoning: count('reasoning_output_tokens'),
  });
}

function figuresOf({ input, cacheRead, cacheWrite, output }: Usage): string {
  return `${input + cacheWrite}/${cacheRead}/${output}`;
}

/** A response can leave nothing but its usage, as a legacy compaction does. */
function stepToCharge(steps: Steps): Step {
  const { step } = steps.state;
  const charged = step?.phase === 'response' && !step.hasUsage ? step : steps.begin('response');
  charged.hasUsage = true;
  return charged;
}

export function readUsageRecord(steps: Steps, record: JsonObject): void {
  const { state, at } = steps;
  if (steps.carrying || asNumber(asObject(record.usage).input_tokens) === undefined) return;
  const usage = usageOf(record.usage);
  const model = asString(record.model) ?? state.model;
  const { counted, step: last } = state;
  const alreadyCounted = last?.hasUsage && counted?.figures === figuresOf(usage);
  if (alreadyCounted) steps.count({ key: counted.key, usage: null, checkpoint: null, at, model });
  [state.counted, state.hasUsageRecords] = [null, true];

  const id = asString(record.response_id);
  const repeated = id && id === state.lastResponse;
  const step = last && (alreadyCounted || repeated) ? last : stepToCharge(steps);
  state.lastResponse = id ?? null;
  const thread = asString(record.thread_id) ?? state.name?.thread;
  const inherited = steps.replaying || thread !== state.name?.thread;
  // Some local servers number their responses from one, so the turn keeps them apart.
  const key = `${asString(record.turn_id) ?? state.turn}/${id || step.id}`;
  steps.count({ key, usage, checkpoint: step.id, at, model, inherited });
}

/** Rows repeat, yet two responses can have equal counts, so only a new running total marks a new response. */
export function readTokenCount(steps: Steps, { info }: JsonObject): void {
  const { state, at } = steps;
  const { total_token_usage, last_token_usage } = asObject(info);
  if (!total_token_usage) return;
  const previous = state.total;
  state.total = figuresOf(usageOf(total_token_usage));
  const usage = usageOf(last_token_usage);
  if (state.total === previous || totalTokens(usage) === 0 || steps.carrying) return;

  // Where a record or another file may have reported it, it counts only for a response that lacks usage.
  const mayBeKnown = state.hasUsageRecords || (previous === null && state.header?.base);
  if (mayBeKnown && !(state.step?.output && !state.step.hasUsage)) return;

  const key = `${state.turn ?? state.lastHeader}/${state.total}/${figuresOf(usage)}`;
  state.counted = { key, figures: figuresOf(usage) };
  const inherited = steps.replaying || state.inherited;
  steps.count({ key, usage, checkpoint: stepToCharge(steps).id, at, model: state.model, inherited });
}

/** The name of a count in this line that is not a number. */
export function badCountIn(line: Json): string | undefined {
  const { usage, info } = asObject(asObject(line).payload);
  const counts = Object.entries(asObject(usage ?? asObject(info).last_token_usage));
  return counts.find(
    ([name, count]) => name.endsWith('_tokens') && count !== null && asNumber(count) === undefined,
  )?.[0];
}
