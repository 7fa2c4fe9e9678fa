import { asArray, asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import { withoutCachedInput, type Billing, type Usage, type UsageDoubt } from '#shared/model/usage.ts';

/** One account of a response's tokens. Its `input` holds both cache counts. */
export interface Counts
  extends Usage, Required<Pick<Billing, 'cacheWrite1h' | 'audioInput' | 'audioOutput'>> {
  total: number;
}

export function count(value: Json | undefined): number {
  return Math.max(0, Math.round(asNumber(value) ?? 0));
}

/** Python's OpenAI package puts the service tier before a detail's name, as in `flex_cache_read`. */
function detail(details: JsonObject, name: string): number {
  return count(details[name] ?? details[`priority_${name}`] ?? details[`flex_${name}`]);
}

/** Of LangChain's `usage_metadata`. */
export function standardCounts(usage: JsonObject): Counts {
  const [input, output] = [asObject(usage.input_token_details), asObject(usage.output_token_details)];
  const cacheWrite1h = count(input.ephemeral_1h_input_tokens);
  return {
    input: count(usage.input_tokens),
    cacheRead: detail(input, 'cache_read'),
    // Some releases give both the sum and its parts, and others make the sum 0.
    cacheWrite: Math.max(
      detail(input, 'cache_creation'),
      count(input.ephemeral_5m_input_tokens) + cacheWrite1h,
    ),
    cacheWrite1h,
    audioInput: count(input.audio),
    output: count(usage.output_tokens),
    reasoning: detail(output, 'reasoning'),
    audioOutput: count(output.audio),
    total: count(usage.total_tokens),
  };
}

/** Of the usage as a provider sent it: in OpenAI's two shapes, Anthropic's or Bedrock's. */
export function providerCounts(usage: JsonObject): Counts {
  const input = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const output = asObject(usage.completion_tokens_details ?? usage.output_tokens_details);
  // Anthropic and Bedrock count these beside the input.
  const read = count(usage.cache_read_input_tokens ?? usage.cacheReadInputTokens);
  const written = count(usage.cache_creation_input_tokens ?? usage.cacheWriteInputTokens);
  const hour = asArray(usage.cacheDetails).find((entry) => asString(asObject(entry).ttl) === '1h');
  return {
    input:
      count(usage.prompt_tokens ?? usage.promptTokens) ||
      count(usage.input_tokens ?? usage.inputTokens) + read + written,
    cacheRead: read || count(input.cached_tokens ?? usage.prompt_cache_hit_tokens),
    cacheWrite: written || count(input.cache_write_tokens),
    cacheWrite1h: count(
      asObject(usage.cache_creation).ephemeral_1h_input_tokens ?? asObject(hour).inputTokens,
    ),
    audioInput: count(input.audio_tokens),
    output: count(
      usage.completion_tokens ?? usage.completionTokens ?? usage.output_tokens ?? usage.outputTokens,
    ),
    reasoning: count(output.reasoning_tokens ?? output.thinking_tokens),
    audioOutput: count(output.audio_tokens),
    total: count(usage.total_tokens ?? usage.totalTokens),
  };
}

/**
 * The standard counts, with what only the provider's have. Joining a stream's chunks can add up the provider's
 * twice, so they are left out if they tell of more output.
 */
export function combined(standard: Counts, provider: Counts): Counts {
  if (standard.input + standard.output === 0) return provider;
  if (provider.output > standard.output) return standard;
  const names = Object.keys(standard) as (keyof Counts)[];
  const counts = { ...standard };
  for (const name of names) counts[name] = Math.max(standard[name], provider[name]);
  // The total of a release that left the cache out of the input lacks it too.
  return { ...counts, total: counts.total === standard.input + standard.output ? 0 : counts.total };
}

/** Places the tokens that only the total holds. `thinksApart`: the provider leaves thinking out of its output. */
export function reconciled(counts: Counts, thinksApart: boolean): { usage: Usage; doubt?: UsageDoubt } {
  const { cacheRead, cacheWrite, total } = counts;
  let { input, output, reasoning } = counts;
  let unplaced = total === 0 ? 0 : total - input - output;
  if (unplaced > 0 && unplaced === cacheRead + cacheWrite) {
    [input, unplaced] = [input + unplaced, 0];
  } else if (unplaced > 0 && (unplaced === reasoning || (thinksApart && reasoning === 0))) {
    [output, reasoning, unplaced] = [output + unplaced, unplaced, 0];
  }
  const usage = withoutCachedInput({
    input,
    cacheRead,
    cacheWrite,
    output,
    reasoning: Math.min(reasoning, output),
  });
  if (unplaced < 0 || cacheRead + cacheWrite > input || reasoning > output)
    return { usage, doubt: 'contradictory' };
  return unplaced > 0 ? { usage, doubt: 'lower-bound' } : { usage };
}
