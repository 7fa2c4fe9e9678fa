// The data file of github.com/pydantic/genai-prices, as far as Stepback uses it.
import type { MatchLogic } from '@pydantic/genai-prices';
import { z } from 'zod';
import { QUARTER_MS } from '#core/library/usage-constants.ts';
import { StepbackError } from '#shared/errors.ts';
import { oneLine } from '#shared/visible-text.ts';

const text = z.string();
const pattern = text.refine((source) => {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}, 'Expected a regular expression');

const match: z.ZodType<MatchLogic> = z.union(
  [
    z.strictObject({ equals: text }),
    z.strictObject({ starts_with: text }),
    z.strictObject({ ends_with: text }),
    z.strictObject({ contains: text }),
    z.strictObject({ regex: pattern }),
    z.strictObject({ or: z.array(z.lazy(() => match)) }),
    z.strictObject({ and: z.array(z.lazy(() => match)) }),
  ],
  'Expected a rule such as {"equals": "name"}',
);

const dollars = z.number().min(0).max(1_000_000);
const tiers = z
  .array(z.object({ start: z.int().min(0), price: dollars }))
  .overwrite((list) => list.toSorted((left, right) => left.start - right.start));
const prices = z.record(text, z.union([dollars, z.object({ base: dollars, tiers })], 'Expected a price'));

const timeOfDay = text
  .regex(/(Z|[+-]\d\d:\d\d)$/, 'Expected a time with its zone')
  .refine(
    (time) => Date.parse(`1970-01-02T${time}`) % QUARTER_MS === 0,
    'Expected a whole quarter of an hour',
  );
const type = text.optional();
// Strict, because a condition that is passed over would give a wrong price.
const constraint = z.union(
  [
    z.strictObject({ type, start_date: z.iso.date() }),
    z.strictObject({ type, start_time: timeOfDay, end_time: timeOfDay }),
  ],
  'Expected a start date, or a start time and an end time',
);
const period = z.object({ constraint: constraint.nullish(), prices });

const model = z.object({
  id: text,
  match,
  prices: z.union([z.array(period), prices]),
  price_variants: z.array(period.extend({ when: z.record(text, text) })).nullish(),
});

const provider = z.object({
  id: text,
  model_match: match.nullish(),
  provider_match: match.nullish(),
  fallback_model_providers: z.array(text).nullish(),
  models: z.array(model),
});

export type Prices = z.infer<typeof prices>;
export type Period = z.infer<typeof period>;
export type ModelEntry = z.infer<typeof model>;
export type ProviderEntry = z.infer<typeof provider>;

/** Of a union's readings, the one that got furthest says best what is wrong. */
function innermost(issue: z.core.$ZodIssue): Pick<z.core.$ZodIssue, 'path' | 'message'> {
  const inner = issue.code === 'invalid_union' ? issue.errors.flat().map(innermost) : [];
  const [deepest] = inner.toSorted((left, right) => right.path.length - left.path.length);
  return deepest?.path.length ? { ...deepest, path: [...issue.path, ...deepest.path] } : issue;
}

/** Names a provider or model by its id, where it has one. */
function placeOf(data: unknown, path: PropertyKey[]): string {
  let value = data;
  const names = path.map((key) => {
    value = Object(value)[key];
    const { id } = Object(value) as { id?: unknown };
    return typeof id === 'string' ? id : String(key);
  });
  return oneLine(names.join(' > '), 200);
}

/** It takes both published forms: a list of providers, and an object that has one. */
export function parsePriceFile(name: string, json: string): ProviderEntry[] {
  const refusal = (fault: string): StepbackError =>
    new StepbackError('invalid', `${name} is not a genai-prices data file. ${fault} No price was changed.`);
  let file: unknown;
  try {
    file = JSON.parse(json);
  } catch {
    throw refusal('It is not JSON, or it is cut short.');
  }
  const list: unknown = Array.isArray(file) ? file : Object(file).providers;
  if (!Array.isArray(list)) throw refusal('It has no list of providers.');
  const checked = z.array(provider).safeParse(list);
  const [issue] = checked.error?.issues.map(innermost) ?? [];
  if (issue) throw refusal(`At ${placeOf(list, issue.path)}: ${issue.message}.`);
  if (!checked.data?.some(({ models }) => models.length > 0)) throw refusal('It lists no model.');
  return checked.data;
}
