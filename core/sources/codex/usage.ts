import type { UsageUpdate } from '#core/library/contract/updates.ts';
import { asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { totalTokens, type Usage } from '#shared/model/usage.ts';
import { responseUsage } from '../kit/responses-usage.ts';
import type { OpenStep } from './state.ts';
import type { Steps } from './steps.ts';

type Charge = Pick<UsageUpdate, 'key' | 'doubt' | 'inherited'> & { usage: Usage; model?: string };

function charge(steps: Steps, step: OpenStep, response: Charge): void {
  const { settings, header, model, inherited } = steps.state;
  const billing = {
    provider: asString(settings.model_provider ?? header?.details.model_provider),
    serviceTier: asString(settings.service_tier),
    webSearches: step.webSearches || undefined,
  };
  steps.count({
    inherited: steps.replaying || inherited,
    ...response,
    model: response.model ?? model,
    checkpoint: step.id,
    at: steps.at,
    billing,
  });
}

function figuresOf({ input, cacheRead, cacheWrite, output }: Usage): string {
  return `${input + cacheWrite}/${cacheRead}/${output}`;
}

/** A response can leave nothing but its usage, as a legacy compaction does. */
function stepToCharge(steps: Steps): OpenStep {
  const { step } = steps.state;
  const charged = step?.phase === 'response' && !step.hasUsage ? step : steps.begin('response');
  charged.hasUsage = true;
  // A count ahead of its items is the mark of the releases that wrote them all at the end.
  charged.batched = steps.state.turn === null && charged.output === null;
  return charged;
}

export function readUsageRecord(steps: Steps, record: JsonObject): void {
  const { state, at } = steps;
  if (steps.inParentHistory || asNumber(asObject(record.usage).input_tokens) === undefined) return;
  const { usage, doubt } = responseUsage(record.usage);
  const { counted, step: last } = state;
  const alreadyCounted = last?.hasUsage && counted && figuresOf(counted.usage) === figuresOf(usage);
  if (alreadyCounted) steps.count({ key: counted.key, usage: null, checkpoint: null, at, model: null });
  [state.counted, state.hasUsageRecords] = [null, true];

  const id = asString(record.response_id);
  const repeated = id && id === state.lastResponse;
  const step = last && (alreadyCounted || repeated) ? last : stepToCharge(steps);
  state.lastResponse = id ?? null;
  const thread = asString(record.thread_id) ?? state.name?.thread;
  const inherited = steps.replaying || thread !== state.name?.thread;
  // Some local servers number their responses from one, so the turn keeps them apart.
  const key = `${asString(record.turn_id) ?? state.turn}/${id || step.id}`;
  charge(steps, step, { key, usage, doubt, model: asString(record.model), inherited });
}

/** Rows repeat, yet two responses can have equal counts, so only a new running total marks a new response. */
export function readTokenCount(steps: Steps, { info }: JsonObject): void {
  const { state } = steps;
  const { total_token_usage, last_token_usage } = asObject(info);
  if (!total_token_usage) return;
  const previous = state.total;
  state.total = figuresOf(responseUsage(total_token_usage).usage);
  const last = responseUsage(last_token_usage);
  if (state.total === previous || totalTokens(last.usage) === 0 || steps.inParentHistory) return;

  // Where a record or another file may have reported it, it counts only for a response that lacks usage.
  const mayBeKnown = state.hasUsageRecords || (previous === null && state.header?.base);
  if (mayBeKnown && !(state.step?.output && !state.step.hasUsage)) return;
  state.counted = {
    key: `${state.turn ?? state.lastHeader}/${state.total}/${figuresOf(last.usage)}`,
    ...last,
  };
  charge(steps, stepToCharge(steps), state.counted);
}

/** The provider bills each search, but not the pages that the model then opens. */
export function countSearch(steps: Steps, step: OpenStep, action: Json): void {
  if ((asObject(action).type ?? 'search') !== 'search') return;
  step.webSearches += 1;
  const { counted } = steps.state;
  if (step.hasUsage && counted) charge(steps, step, counted);
}

/** The name of a count in this line that is not a number. */
export function badCountIn(line: Json): string | undefined {
  const { usage, info } = asObject(asObject(line).payload);
  const counts = Object.entries(asObject(usage ?? asObject(info).last_token_usage));
  return counts.find(
    ([name, count]) => name.endsWith('_tokens') && count !== null && asNumber(count) === undefined,
  )?.[0];
}
