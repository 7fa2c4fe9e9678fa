import { asNumber, asObject, asString, isJsonObject, type Json } from '#shared/json.ts';
import { withoutCachedInput, type Usage } from '#shared/model/usage.ts';
import type { Message } from './messages.ts';

function count(value: Json | undefined): number {
  return Math.max(0, Math.round(asNumber(value) ?? 0));
}

/** LangChain's `input_tokens` includes both cache counts, whatever the provider's own does. */
export function usageOf({ role, fields }: Message): Usage | null {
  const usage = fields.usage_metadata;
  if (role !== 'assistant' || !isJsonObject(usage)) return null;
  const input = asObject(usage.input_token_details);
  return withoutCachedInput({
    input: count(usage.input_tokens),
    cacheRead: count(input.cache_read),
    cacheWrite: count(input.cache_creation),
    output: count(usage.output_tokens),
    reasoning: count(asObject(usage.output_token_details).reasoning),
  });
}

export function modelOf({ fields }: Message): string | null {
  const metadata = asObject(fields.response_metadata);
  return asString(metadata.model_name ?? metadata.model ?? metadata.model_id) ?? null;
}
