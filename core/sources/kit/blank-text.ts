import { isJsonObject, type Json } from '#shared/json.ts';

/** A value of the same shape, with every string at or below these keys emptied. */
export function blankText(value: Json, keys: readonly string[], isText = false): Json {
  if (typeof value === 'string') return isText ? '' : value;
  if (Array.isArray(value)) return value.map((each) => blankText(each, keys, isText));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, blankText(each, keys, isText || keys.includes(key))]),
  );
}
