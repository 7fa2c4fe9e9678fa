import { hash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { parseForeignJson, type Json } from '#shared/json.ts';
import { LimitError, LIMITS, tooLarge } from '#shared/limits.ts';
import { collectGarbage } from './collect-garbage.ts';
import { causeOf } from './file-errors.ts';
import { readJsonFile } from './json-file.ts';
import { decodeText } from './text.ts';
import { decompressFile } from './zstd-file.ts';

/** In one run. More would only fill memory, since a file's list of problems is cut short. */
const MAX_FAULTS = 200;
const CHUNK_BYTES = 2 ** 20;
const HUGE_LINE_BYTES = 8 * 2 ** 20;
const MARK_BYTES = 256;
const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;

const SPREAD_OUT =
  'A record is spread over several lines, as by a formatter. JSON Lines needs each on one line, as `jq -c` writes them.';
export const AN_ARRAY =
  "This is a JSON array, not JSON Lines. If it holds a transcript, `jq -c '.[]'` puts each record on a line.";
const ONLY_CARRIAGE_RETURNS = 'Its lines end in CR alone. Save it with LF or CRLF line endings.';

/** A place between lines, to keep in a cursor. Offsets count bytes after decompression. */
export const linePosition = z.object({
  offset: z.number(),
  newlines: z.number(),
  /** Hashes the `markLength` bytes before `offset`, to notice at little cost a file that was rewritten. */
  mark: z.string(),
  markLength: z.number(),
  /** Of all the bytes before `offset`. */
  checksum: z.number(),
});

export type LinePosition = z.output<typeof linePosition>;

export const FILE_START: LinePosition = { offset: 0, newlines: 0, mark: '', markLength: 0, checksum: 0 };

export interface JsonLine {
  /** From 1. */
  number: number;
  offset: number;
  /** Without its line ending or a byte-order mark. */
  bytes: Buffer;
  value: Json;
}

export interface LineRun {
  lines: JsonLine[];
  /** One sentence for each line that was skipped, with its number. */
  faults: string[];
  /** Where to continue once these lines are kept. */
  next: LinePosition;
}

/** A read stream would wait behind compression on the thread pool, and take a whole chunk for every short read. */
function* plainChunks(path: string, from: number, chunkBytes: number): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (let offset = from, length = -1; length !== 0; offset += length) {
      const chunk = Buffer.allocUnsafe(Math.min(chunkBytes, Math.max(1, fstatSync(file).size - offset)));
      length = readSync(file, chunk, { position: offset });
      if (length > 0) yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

async function* chunksFrom(path: string, offset: number, chunkBytes: number): AsyncGenerator<Buffer> {
  if (!path.endsWith('.zst')) return yield* plainChunks(path, offset, chunkBytes);
  let toSkip = offset;
  for await (const chunk of decompressFile(path, CHUNK_BYTES)) {
    if (chunk.length > toSkip) yield chunk.subarray(toSkip);
    toSkip = Math.max(0, toSkip - chunk.length);
  }
}

function markOf(bytes: Buffer): Pick<LinePosition, 'mark' | 'markLength'> {
  const tail = bytes.subarray(-MARK_BYTES);
  return { mark: hash('sha256', tail, 'base64url').slice(0, 12), markLength: tail.length };
}

/** False when the file was truncated or replaced since `position`, and must be read from `FILE_START`. */
export async function continuesAt(path: string, position: LinePosition): Promise<boolean> {
  if (position.offset === 0) return true;
  let before = Buffer.alloc(0);
  for await (const chunk of chunksFrom(path, position.offset - position.markLength, MARK_BYTES)) {
    before = Buffer.concat([before, chunk.subarray(0, position.markLength - before.length)]);
    if (before.length === position.markLength) break;
  }
  return markOf(before).mark === position.mark;
}

/** Like `continuesAt`, but it reads all that comes before, and so notices any change. */
export async function isUnchangedUpTo(path: string, position: LinePosition): Promise<boolean> {
  let [left, checksum] = [position.offset, 0];
  for await (const chunk of chunksFrom(path, 0, CHUNK_BYTES)) {
    if (left <= 0) break;
    checksum = crc32(chunk.subarray(0, left), checksum);
    left -= chunk.length;
  }
  return left <= 0 && checksum === position.checksum;
}

/** Null for a blank line. Throws for one that is not JSON. */
function parseLine(
  raw: Buffer,
  { offset, newlines }: Pick<LinePosition, 'offset' | 'newlines'>,
): JsonLine | null {
  let end = raw.at(-1) === NEWLINE ? raw.length - 1 : raw.length;
  if (raw[end - 1] === CARRIAGE_RETURN) end -= 1;
  const text = decodeText(raw.subarray(0, end));
  // Counted from the end, which leaves out a byte-order mark as the text does.
  const bytes = raw.subarray(end - Buffer.byteLength(text), end);
  const content = text.trim();
  if (content === '') return null;
  if (/^\[\s*(\{|$)/.test(text)) throw new Error(AN_ARRAY);
  if (content === '{' || content === '[') throw new Error(SPREAD_OUT);
  return { number: newlines + 1, offset, bytes, value: parseForeignJson(text) };
}

function faultOf(newlines: number, error: unknown): string {
  return `Line ${newlines + 1} was skipped: ${causeOf(error)}`;
}

/**
 * Streams a JSON Lines file, plain or `.zst`, in runs of about a megabyte. Only byte 0x0A ends a line.
 * A last line without one is taken if it is a whole object, and otherwise left for the next read.
 */
export async function* readJsonLines(path: string, from: LinePosition): AsyncGenerator<LineRun> {
  let { offset, newlines, checksum } = from;
  /** With what has come of the next line. */
  let runningChecksum = checksum;
  let reached = from;
  let pieces: Buffer[] = [];
  let length = 0;
  let [lines, faults]: [JsonLine[], string[]] = [[], []];
  let lastLine: Buffer | null = null;

  function* endRun(): Generator<LineRun> {
    if (!lastLine) return;
    const run = { lines, faults, next: (reached = { offset, newlines, checksum, ...markOf(lastLine) }) };
    [lines, faults, lastLine] = [[], [], null];
    yield run;
  }

  try {
    for await (const chunk of chunksFrom(path, offset, CHUNK_BYTES)) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        const piece = chunk.subarray(start, end + 1);
        length += piece.length;
        checksum = runningChecksum = crc32(piece, runningChecksum);
        lastLine =
          pieces.length > 0 && length <= LIMITS.lineBytes ? Buffer.concat([...pieces, piece]) : piece;
        pieces = [];
        try {
          if (length > LIMITS.lineBytes) throw tooLarge(LIMITS.lineBytes);
          const line = length > 1 && parseLine(lastLine, { offset, newlines });
          if (line) lines.push(line);
          if (length > HUGE_LINE_BYTES) collectGarbage();
        } catch (error) {
          if (faults.length < MAX_FAULTS && !faults[0]?.endsWith(AN_ARRAY))
            faults.push(faultOf(newlines, error));
        }
        [offset, newlines, start, length] = [offset + length, newlines + 1, end + 1, 0];
        // After a huge line and not before it, so that a result comes with its call and its step is written once.
        if (offset - reached.offset >= CHUNK_BYTES) yield* endRun();
      }
      length += chunk.length - start;
      if (start < chunk.length) runningChecksum = crc32(chunk.subarray(start), runningChecksum);
      if (length > LIMITS.lineBytes) pieces = [];
      else if (start < chunk.length) pieces.push(chunk.subarray(start));
    }
  } catch (error) {
    yield* endRun();
    throw error;
  }
  yield* endRun();

  const last = Buffer.concat(pieces);
  let line: JsonLine | null = null;
  try {
    if (length > LIMITS.lineBytes) throw tooLarge(LIMITS.lineBytes);
    line = parseLine(last, reached);
  } catch (error) {
    const lasting = lastingFault(last, error);
    if (lasting) yield { lines: [], faults: [faultOf(newlines, lasting)], next: reached };
  }
  const next = { offset: offset + length, newlines, checksum: runningChecksum, ...markOf(last) };
  if (line?.bytes.includes('}')) yield { lines: [line], faults: [], next };
}

/** What is wrong with a last line that no further writing can mend, if anything. */
function lastingFault(line: Buffer, error: unknown): unknown {
  if (error instanceof LimitError || causeOf(error) === AN_ARRAY) return error;
  return line.includes('}\r{') ? new Error(ONLY_CARRIAGE_RETURNS) : null;
}

/** A JSON file among JSON Lines files, as one line, however it is laid out. */
export function* readAsOneLine(path: string): Generator<LineRun> {
  const { bytes, value } = readJsonFile(path);
  const line = { number: 1, offset: 0, bytes: Buffer.from(decodeText(bytes).trim()), value };
  yield { lines: [line], faults: [], next: { ...FILE_START, offset: bytes.length } };
}

/** Lines that are already at hand, as if they were read from a file. */
export function* asRuns(records: Iterable<{ bytes: Uint8Array }>): Generator<LineRun> {
  let run: LineRun = { lines: [], faults: [], next: FILE_START };
  let start = 0;
  for (const record of records) {
    const bytes = Buffer.from(record.bytes);
    const { offset, newlines } = run.next;
    run.lines.push({ number: newlines + 1, offset, bytes, value: parseForeignJson(decodeText(bytes)) });
    run.next = { ...FILE_START, offset: offset + bytes.length + 1, newlines: newlines + 1 };
    if (run.next.offset - start < CHUNK_BYTES) continue;
    yield run;
    [run, start] = [{ lines: [], faults: [], next: run.next }, run.next.offset];
  }
  if (run.lines.length > 0) yield run;
}
