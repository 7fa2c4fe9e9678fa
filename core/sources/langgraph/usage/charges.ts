// Each provider's package fills `usage_metadata` in its own way, or not at all, and keeps more beside it.
import type { UsageUpdate } from '#core/library/contract/updates.ts';
import { asArray, asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { totalTokens, type Billing, type Usage } from '#shared/model/usage.ts';
import { cacheLifetimeIn } from '../../kit/responses-usage.ts';
import type { Message } from '../decode/messages.ts';
import { remembered } from '../decode/remembered.ts';
import { combined, count, providerCounts, reconciled, standardCounts, type Counts } from './token-counts.ts';

/** One model's share of a response. */
export type Charge = Pick<UsageUpdate, 'model' | 'billing' | 'doubt' | 'aside'> & { usage: Usage };

/** These name a client that can reach any provider. */
const CLIENTS = ['openai', 'litellm'];
/** Anthropic leaves these iterations out of a response's own counts. */
const BILLED_APART = ['advisor_message', 'compaction'];

/** Joining a stream's chunks repeats a name that came in several. */
function nameIn(value: Json | undefined): string | undefined {
  const name = asString(value);
  return name && name.length < 500 ? name.replace(/^(.{3,}?)\1+$/, '$1') : undefined;
}

/** JS keeps a streamed Bedrock response's under `metadata`. */
function responseMetadataOf({ fields }: Message): JsonObject {
  const metadata = asObject(fields.response_metadata);
  return { ...asObject(metadata.metadata), ...metadata };
}

export function modelOf(message: Message): string | null {
  const { model_name, model, model_id, modelVersion } = responseMetadataOf(message);
  const named = [model_name, model, model_id, modelVersion, asObject(message.fields.additional_kwargs).model];
  return named.map(nameIn).find(Boolean) ?? null;
}

function providerOf(metadata: JsonObject, sent: JsonObject): string | undefined {
  if ('prompt_filter_results' in metadata || 'content_filter_results' in metadata) return 'azure';
  if ('is_byok' in sent) return 'openrouter';
  const named = nameIn(metadata.model_provider);
  return named && !CLIENTS.includes(named) ? named : undefined;
}

function blocksOf({ fields }: Message): JsonObject[] {
  return [...asArray(fields.content), ...asArray(asObject(fields.additional_kwargs).tool_outputs)].map(
    asObject,
  );
}

/** A failed search is free, and so is opening a page. */
function isSearch({ type, content, action }: JsonObject): boolean {
  if (type === 'web_search_tool_result') return Array.isArray(content);
  return type === 'web_search_call' && (asObject(action).type ?? 'search') === 'search';
}

/** With the user's own key, OpenRouter's `cost` is only its fee. */
function recordedCost({ cost, response_cost, cost_details, is_byok }: JsonObject): number | undefined {
  const paid = asNumber(cost ?? response_cost);
  if (paid === undefined || paid < 0) return undefined;
  const upstream = asNumber(asObject(cost_details).upstream_inference_cost) ?? 0;
  return (is_byok ?? upstream > paid) ? paid + upstream : paid;
}

function charge(counts: Counts, model: string | null, terms: Billing, thinksApart = false): Charge {
  const { usage, doubt } = reconciled(counts, thinksApart);
  const billing: Billing = {
    ...terms,
    cacheWrite1h: Math.min(counts.cacheWrite1h, usage.cacheWrite) || undefined,
    audioInput: Math.min(counts.audioInput, usage.input) || undefined,
    audioOutput: Math.min(counts.audioOutput, usage.output) || undefined,
  };
  return { usage, model, billing, doubt };
}

/** What a message was billed for, its own model first. Empty unless it is a response that records its tokens. */
export const chargesOf = remembered((message: Message): readonly Charge[] => {
  if (message.role !== 'assistant') return [];
  const metadata = responseMetadataOf(message);
  const sent = asObject(
    asObject(metadata.x_groq).usage ?? metadata.token_usage ?? metadata.usage ?? metadata.tokenUsage,
  );
  const standard = asObject(message.fields.usage_metadata);
  const asSent = providerCounts(sent);
  const counts = combined(standardCounts(standard), asSent);
  const model = modelOf(message);
  const provider = providerOf(metadata, sent);
  const blocks = blocksOf(message);
  const tierInCounts = ['priority', 'flex'].find((tier) => tier in asObject(standard.input_token_details));
  const terms: Billing = {
    provider,
    serviceTier:
      nameIn(sent.service_tier ?? metadata.service_tier ?? asObject(metadata.serviceTier).type) ??
      tierInCounts,
    region: nameIn(sent.inference_geo),
    cacheLifetime: cacheLifetimeIn(sent.prompt_tokens_details ?? sent.input_tokens_details),
  };
  const cost = recordedCost({ ...metadata, ...sent });
  const timesAdded =
    counts.input > 0 && asSent.input % counts.input === 0 ? asSent.input / counts.input || 1 : 1;
  const own = charge(
    counts,
    model,
    {
      ...terms,
      speed: nameIn(sent.speed ?? asObject(metadata.performanceConfig).latency),
      webSearches:
        count(asObject(sent.server_tool_use).web_search_requests) ||
        blocks.filter(isSearch).length ||
        undefined,
      recordedCost: cost && cost / timesAdded,
    },
    // Only Google's reasons are in capitals, and JS may name neither it nor its model.
    /google|gemini/.test(`${provider} ${model}`) || /^[A-Z_]+$/.test(asString(metadata.finishReason) ?? ''),
  );
  if (totalTokens(own.usage) === 0) return [];

  const others = asArray(sent.iterations)
    .map(asObject)
    .filter(({ type }) => BILLED_APART.includes(asString(type) ?? ''))
    .map((iteration) => charge(providerCounts(iteration), nameIn(iteration.model) ?? model, terms));
  const ranOthers = blocks.some(({ type }) => type === 'advisor_tool_result' || type === 'compaction');
  if (ranOthers && others.length === 0) own.doubt ??= 'lower-bound';
  return [own, ...others.map((other) => ({ ...other, aside: true }))];
});
