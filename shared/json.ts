import { scanJson } from './json-scan.ts';
import { LIMITS } from './limits.ts';

/** A number that JavaScript would round or respell, such as 2^64 or `1.0`. It stringifies as written. */
export type ExactNumber = RawJSON;

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

function parse(text: string, maxDepth: number): unknown {
  // A reviver slows parsing several times, so it runs only where a number needs it.
  if (!scanJson(text, maxDepth)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, { source }) =>
    typeof value === 'number' && source !== undefined && source !== String(value)
      ? JSON.rawJSON(source)
      : value,
  );
}

/**
 * Parses our own JSON without losing a digit. `JSON.stringify` is its inverse. It has no limit on depth,
 * since what we keep wraps records that may be just within theirs.
 */
export function parseJson<Value = Json>(text: string): NoInfer<Value> {
  return parse(text, Infinity) as Value;
}

/** Likewise for JSON from outside. Throws a `LimitError`, before it builds anything, if that is too deep. */
export function parseForeignJson(text: string): Json {
  return parse(text, LIMITS.depth) as Json;
}

/** For text that is usually JSON but need not be, such as a model's tool arguments. Too deep, it stays text. */
export function parseJsonOrText(text: string): Json {
  try {
    return parseForeignJson(text);
  } catch {
    return text;
  }
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return JSON.isRawJSON(value);
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

export function asObject(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function asArray(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The nearest JavaScript number. For counting and timing only: never write it back to a store. */
export function asNumber(value: unknown): number | undefined {
  if (isExactNumber(value)) return Number(value.rawJSON);
  return typeof value === 'number' ? value : undefined;
}

export function sameJson(left: Json | undefined, right: Json | undefined): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}
