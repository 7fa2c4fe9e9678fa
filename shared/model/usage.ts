/** Token counts. The first four never overlap; `reasoning` is a part of `output`. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  reasoning: number;
}

export const NO_TOKENS: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, reasoning: 0 };

export const USAGE_GROUPINGS = ['day', 'model', 'source', 'project'] as const;
export type UsageGrouping = (typeof USAGE_GROUPINGS)[number];

export interface UsageReport {
  total: Usage;
  /** Model responses counted. With none, usage is "not recorded". */
  responses: number;
  /** `key` is null where the source did not record the day, model or project. */
  rows: { key: string | null; usage: Usage; responses: number }[];
}

export function totalTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite + usage.output;
}

export function addUsage(left: Usage, right: Usage): Usage {
  return {
    input: left.input + right.input,
    cacheRead: left.cacheRead + right.cacheRead,
    cacheWrite: left.cacheWrite + right.cacheWrite,
    output: left.output + right.output,
    reasoning: left.reasoning + right.reasoning,
  };
}

/** For providers whose `input` already includes both cache counts. */
export function withoutCachedInput(usage: Usage): Usage {
  return { ...usage, input: Math.max(0, usage.input - usage.cacheRead - usage.cacheWrite) };
}
