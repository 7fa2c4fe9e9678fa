import { hash } from 'node:crypto';
import { asArray, asNumber, asObject, type Json, type JsonObject } from '#shared/json.ts';
import { withoutCachedInput, type Usage } from '#shared/model/usage.ts';
import { callIdOf, type ModelResponse, type RunState } from './state.ts';

/** What the SDK's adapters put where a provider gives no id. */
const NO_ID = 'FAKE_ID';

function keyOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 20);
}

/** A response has its details as a list, and an entry of the run's list as one object. */
function detail(details: Json | undefined, name: string): number {
  return [details ?? []].flat().reduce<number>((sum, each) => sum + (asNumber(asObject(each)[name]) ?? 0), 0);
}

export function usageOf(counts: JsonObject): Usage {
  return withoutCachedInput({
    input: asNumber(counts.inputTokens) ?? 0,
    cacheRead: detail(counts.inputTokensDetails, 'cached_tokens'),
    cacheWrite: detail(counts.inputTokensDetails, 'cache_write_tokens'),
    output: asNumber(counts.outputTokens) ?? 0,
    reasoning: detail(counts.outputTokensDetails, 'reasoning_tokens'),
  });
}

/** One key per response, the same in every copy of the run. Arguments are left out, since they can be edited. */
export function responseKeys({ modelResponses, originalInput }: RunState): string[] {
  let key = '';
  return modelResponses.map(({ responseId, output, usage }, index) => {
    const said = output.map((item) => [
      callIdOf(item),
      asArray(item.content).map((part) => asObject(part).text),
    ]);
    const isAnonymous = index === 0 && (responseId ?? NO_ID) === NO_ID;
    key = keyOf(key, responseId, said, usageOf(usage), isAnonymous && originalInput);
    return key;
  });
}

function requestsOf({ usage }: ModelResponse): JsonObject[] {
  const retried = asArray(usage.requestUsageEntries).map(asObject);
  return retried.length > 0 ? retried : [usage];
}

export function sameCounts(left: Usage, right: Usage): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

/**
 * The requests that the run paid for and that are not among its responses: those of agents used as tools,
 * and compactions. A nested run vanishes from the file when it ends, and this list is all that stays of it.
 */
export function innerRequests(state: RunState, keys: string[]): { key: string; usage: Usage }[] {
  const entries = asArray(asObject(state.context.usage).requestUsageEntries).map(asObject).map(usageOf);
  const owners = new Map<number, number>();
  let next = 0;
  for (const [index, response] of state.modelResponses.entries()) {
    for (const usage of requestsOf(response).map(usageOf)) {
      const found = entries.findIndex((entry, position) => position >= next && sameCounts(entry, usage));
      if (found === -1) continue;
      owners.set(found, index);
      next = found + 1;
    }
  }

  // What comes before the first response belongs to an earlier run that shared the context.
  const start = [...owners].find(([, owner]) => owner === 0)?.[0] ?? 0;
  let key = keys[0];
  return entries.flatMap((usage, position) => {
    const owner = owners.get(position);
    if (owner !== undefined) key = keys[owner];
    if (owner !== undefined || position < start || key === undefined) return [];
    key = keyOf(key, usage);
    return { key, usage };
  });
}
