import { readSync } from 'node:fs';
import { causeOf } from '#core/io/file-errors.ts';
import { decodeText } from '#core/io/text.ts';
import { parseJson, type Json } from '#shared/json.ts';
import { LIMITS } from '#shared/limits.ts';

const WINDOW_BYTES = 2 ** 20;
const END = -1;
const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const LAST_ASCII = 0x7f;

const isSpace = (byte: number): boolean => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
const opens = (byte: number): boolean => byte === 0x7b || byte === 0x5b;
const closes = (byte: number): boolean => byte === 0x7d || byte === 0x5d;

/**
 * Walks a JSON file of any size, however it is laid out. It only finds where values begin and end, and leaves
 * each to `parseJson`, which keeps every digit and character. stream-json takes several times as long, and gives
 * no byte offsets to come back to.
 */
export class JsonCursor {
  readonly #file: number;
  readonly #buffer = Buffer.allocUnsafe(WINDOW_BYTES);
  #window = this.#buffer.subarray(0, 0);
  #windowStart = 0;
  offset = 0;

  constructor(file: number) {
    this.#file = file;
    // JSON begins in ASCII. Of what comes first, the decoder drops a byte-order mark and refuses another encoding.
    while (this.#byte() > LAST_ASCII) this.offset++;
    if (decodeText(this.#window.subarray(0, this.offset)) !== '') this.offset = 0;
  }

  #byte(): number {
    if (this.offset < this.#windowStart || this.offset >= this.#windowStart + this.#window.length) {
      this.#windowStart = this.offset;
      this.#window = this.#buffer.subarray(
        0,
        readSync(this.#file, this.#buffer, 0, WINDOW_BYTES, this.offset),
      );
    }
    return this.#window[this.offset - this.#windowStart] ?? END;
  }

  /** The next character that is not space, or nothing at the end of the file. */
  peek(): string {
    while (isSpace(this.#byte())) this.offset++;
    return this.#byte() === END ? '' : String.fromCharCode(this.#byte());
  }

  #unexpected(wanted: string): Error {
    if (this.peek() === '')
      return new Error('It ends too soon. It may have been cut short, or still be arriving.');
    return new Error(`Not valid JSON: expected ${wanted} at byte ${this.offset}.`);
  }

  #take(...marks: string[]): string {
    const mark = this.peek();
    if (!marks.includes(mark)) throw this.#unexpected(marks.map((each) => `"${each}"`).join(' or '));
    this.offset++;
    return mark;
  }

  /** Moves past one value without keeping any of it. */
  skip(): void {
    if (['', ',', ']', '}'].includes(this.peek())) throw this.#unexpected('a value');
    const start = this.offset;
    let [depth, inString] = [0, false];
    while (this.#byte() !== END) {
      const window = this.#window;
      let at = this.offset - this.#windowStart;
      let ended = false;
      for (; at < window.length && !ended; at++) {
        const byte = window[at] ?? END;
        if (inString) {
          if (byte === BACKSLASH) at++;
          else if (byte === QUOTE) [inString, ended] = [false, depth === 0];
        } else if (byte === QUOTE) inString = true;
        else if (opens(byte)) {
          if (++depth > LIMITS.bundleDepth)
            throw new Error(`It is nested deeper than the limit of ${LIMITS.bundleDepth} levels.`);
        } else if (depth > 0) ended = closes(byte) && --depth === 0;
        else if (byte === COMMA || closes(byte) || isSpace(byte)) [at, ended] = [at - 1, true];
      }
      this.offset = this.#windowStart + at;
      if (this.offset - start > LIMITS.bundleValueBytes)
        throw new Error(`It is larger than the limit of ${LIMITS.bundleValueBytes / 2 ** 20} MiB.`);
      if (ended) return;
    }
    throw this.#unexpected('more');
  }

  value(): Json {
    this.peek();
    const start = this.offset;
    this.skip();
    let bytes = this.#window.subarray(start - this.#windowStart, this.offset - this.#windowStart);
    if (start < this.#windowStart) {
      bytes = Buffer.alloc(this.offset - start);
      readSync(this.#file, bytes, 0, bytes.length, start);
    }
    try {
      return parseJson(decodeText(bytes));
    } catch (error) {
      const what = error instanceof SyntaxError ? `Not valid JSON in the value at byte ${start}: ` : '';
      throw new Error(what + causeOf(error), { cause: error });
    }
  }

  /** Stops before each element of a list, which the caller must read or skip. */
  *elements(opening = '[', closing = ']'): Generator<number> {
    this.#take(opening);
    if (this.peek() === closing) return void this.offset++;
    let index = 0;
    do yield index++;
    while (this.#take(',', closing) === ',');
  }

  /** Likewise before the value of each key of an object. */
  *keys(): Generator<string> {
    for (const _ of this.elements('{', '}')) {
      if (this.peek() !== '"') throw this.#unexpected('a key');
      const key = String(this.value());
      this.#take(':');
      yield key;
    }
  }
}
