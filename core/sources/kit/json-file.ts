import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '#shared/errors.ts';
import { parseJson, type Json } from '#shared/json.ts';

/** Below the longest string that V8 can hold. */
export const MAX_JSON_FILE_BYTES = 500 * 2 ** 20;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Drops a byte-order mark, and throws on bytes that are not UTF-8. */
export function decodeText(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

export function parseJsonBytes(bytes: Uint8Array): Json {
  const text = decodeText(bytes);
  if (text.trim() === '') throw new Error('It is empty, or still being written.');
  try {
    return parseJson(text);
  } catch (error) {
    throw new Error(`Not valid JSON, or still being written: ${messageOf(error)}`, { cause: error });
  }
}

export function readWholeFile(path: string): Buffer {
  if (statSync(path).size > MAX_JSON_FILE_BYTES) {
    throw new Error(`It is larger than the limit of ${MAX_JSON_FILE_BYTES / 2 ** 20} MiB.`);
  }
  return readFileSync(path);
}

/** Pass what it throws to `causeOf`. */
export function readJsonFile(path: string): { bytes: Buffer; value: Json } {
  const bytes = readWholeFile(path);
  return { bytes, value: parseJsonBytes(bytes) };
}
