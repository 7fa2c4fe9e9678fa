import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { causeOf } from '#core/file-errors.ts';
import type { Json } from '#shared/json.ts';
import type { StampedFile } from '../file-stamp.ts';
import { parseJsonBytes } from '../json-file.ts';
import { FILE_START, readJsonLines, type LinePosition } from '../json-lines.ts';

export interface FoundDocument {
  /** Such as "Line 3". Null for the whole file. */
  place: string | null;
  bytes: Uint8Array;
  value: Json;
}

/** How a file that was read to its end turned out. */
export interface Ending {
  faults: string[];
  /** Why its last part cannot be read yet. */
  unfinished: string | null;
  /** Where JSON Lines continue. */
  position: LinePosition | null;
}

const [QUOTE, BACKSLASH, COMMA] = Buffer.from('"\\,');
const OPENING = new Set(Buffer.from('[{'));
const CLOSING = new Set(Buffer.from(']}'));
const BLANK = new Set(Buffer.from(' \t\r\n'));

/** The exact bytes of each element of a valid JSON array. */
function elementsOf(array: Buffer): Buffer[] {
  const elements: Buffer[] = [];
  let [depth, start, end, inString] = [0, -1, 0, false];
  for (let index = array.indexOf('[') + 1; index < array.length; index += 1) {
    const byte = array[index] ?? 0;
    if (inString) {
      if (byte === BACKSLASH) index += 1;
      inString = byte !== QUOTE;
    } else if (BLANK.has(byte)) {
      continue;
    } else if (depth === 0 && (byte === COMMA || CLOSING.has(byte))) {
      if (start !== -1) elements.push(array.subarray(start, end));
      start = -1;
      continue;
    } else {
      if (start === -1) start = index;
      inString = byte === QUOTE;
      depth += Number(OPENING.has(byte)) - Number(CLOSING.has(byte));
    }
    end = index + 1;
  }
  return elements;
}

export function isJsonLinesName(name: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(name);
}

export async function readLines(
  file: StampedFile,
  from: LinePosition,
  take: (document: FoundDocument) => void,
): Promise<Ending> {
  const faults: string[] = [];
  let position = from;
  for await (const run of readJsonLines(file.path, from)) {
    for (const { number, bytes, value } of run.lines) take({ place: `Line ${number}`, bytes, value });
    faults.push(...run.faults);
    position = run.next;
  }
  const rest =
    position.offset < file.size ? await text(createReadStream(file.path, { start: position.offset })) : '';
  const unfinished = `Line ${position.newlines + 1} is not valid JSON, or is still being written.`;
  return { faults, position, unfinished: rest.trim() === '' ? null : unfinished };
}

function startsWithWholeObject(bytes: Buffer): boolean {
  const start = bytes.indexOf('{');
  try {
    parseJsonBytes(bytes.subarray(0, bytes.indexOf('\n', start) + 1));
    return start !== -1;
  } catch {
    return false;
  }
}

/** Hands over a file's one value or, with `collections`, each of its elements or lines. */
export async function readValues(
  file: StampedFile,
  bytes: Buffer,
  collections: boolean,
  take: (document: FoundDocument) => void,
): Promise<Ending> {
  let value: Json;
  try {
    value = parseJsonBytes(bytes);
  } catch (error) {
    if (collections && startsWithWholeObject(bytes)) return readLines(file, FILE_START, take);
    return { faults: [], unfinished: causeOf(error), position: null };
  }
  if (collections && Array.isArray(value)) {
    for (const [index, element] of elementsOf(bytes).entries()) {
      take({ place: `Element ${index + 1}`, bytes: element, value: value[index] ?? null });
    }
  } else {
    take({ place: null, bytes, value });
  }
  return { faults: [], unfinished: null, position: null };
}
