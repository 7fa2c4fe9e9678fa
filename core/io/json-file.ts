import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '#shared/errors.ts';
import { parseForeignJson, type Json } from '#shared/json.ts';
import { checkDocumentSize, LimitError } from '#shared/limits.ts';
import { decodeText } from './text.ts';

export function parseJsonBytes(bytes: Uint8Array): Json {
  checkDocumentSize(bytes.length);
  const text = decodeText(bytes);
  if (text.trim() === '') throw new Error('It is empty, or still being written.');
  try {
    return parseForeignJson(text);
  } catch (error) {
    if (error instanceof LimitError) throw error;
    throw new Error(`Not valid JSON, or still being written: ${messageOf(error)}`, { cause: error });
  }
}

export function readWholeFile(path: string): Buffer {
  checkDocumentSize(statSync(path).size);
  return readFileSync(path);
}

/** Pass what it throws to `causeOf`. */
export function readJsonFile(path: string): { bytes: Buffer; value: Json } {
  const bytes = readWholeFile(path);
  return { bytes, value: parseJsonBytes(bytes) };
}
