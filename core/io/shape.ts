import { z } from 'zod';
import { asNumber, isJsonObject, type Json } from '#shared/json.ts';

/** A number of any size or spelling, as the nearest JavaScript number. */
export const anyNumber = z.preprocess((value) => asNumber(value) ?? value, z.number());

export const anyJson = z.custom<Json>((value) => value !== undefined, 'Invalid input: expected a value');

export type Fit<Value> =
  | { fits: true; value: Value }
  /** `closeness` is the share of the schema's required keys that are present. */
  | { fits: false; nearMiss: string; closeness: number };

/** Above this closeness, a value was surely meant to be of the format. */
export const NEAR = 0.5;

const requiredKeys = new WeakMap<z.ZodObject, string[]>();

function requiredKeysOf(schema: z.ZodObject): string[] {
  const keys =
    requiredKeys.get(schema) ??
    Object.keys(schema.shape).filter((key) => !z.safeParse(schema.shape[key], undefined).success);
  requiredKeys.set(schema, keys);
  return keys;
}

function faultsOf(schema: z.ZodObject, value: Json | undefined): string[] {
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues ?? [];
  return issues.slice(0, 3).map(({ path, input, message }) => {
    const field = path.length > 0 ? `"${z.core.toDotPath(path)}"` : 'the value';
    return input === undefined
      ? `${field} is missing`
      : `${field} is wrong (${message.replace(/^Invalid input: /, '')})`;
  });
}

/** Checks a value against a format's schema. `what` names the format, as in "an ares checkpoint". */
export function fitShape<Schema extends z.ZodObject>(
  schema: Schema,
  value: Json | undefined,
  what: string,
): Fit<z.output<Schema>> {
  const required = requiredKeysOf(schema);
  const present = isJsonObject(value) ? required.filter((key) => Object.hasOwn(value, key)) : [];
  const result = present.length === required.length ? schema.safeParse(value) : null;
  if (result?.success) return { fits: true, value: result.data };
  return {
    fits: false,
    closeness: present.length / Math.max(1, required.length),
    // A search offers each file to every format, and wording a fault takes far longer than finding one.
    get nearMiss(): string {
      return `This looks like ${what}, but ${faultsOf(schema, value).join(', and ')}.`;
    },
  };
}
