// A record as the plain texts in it. Secrets are looked for in these, so a mask never touches the JSON or
// MessagePack around a string, whatever characters the secret has.
import { COLOUR_OR_CURSOR_CODE, withoutTerminalCodes } from '#shared/terminal-text.ts';
import type { Span } from './finding.ts';
import { jsonStrings } from './json-strings.ts';
import type { Place, PlacedString } from './outline.ts';
import { countBelow, offsetsIn, quotedSpans, unescaped } from './quotes.ts';

export interface Piece {
  text: string;
  place: Place | null;
  /** From an offset in `text` to one in the record. */
  locate(offset: number, side: keyof Span): number;
}

/** Each level doubles the backslashes, so no real text comes near this. */
const MAX_DEPTH = 24;

function inner(outer: Piece, { start, end }: Span, text: string, place: Place | null): Piece {
  let offsets = text.length === end - start ? (offset: number): number => offset : undefined;
  return {
    text,
    place,
    locate: (offset, side) =>
      outer.locate(start + (offsets ??= offsetsIn(outer.text.slice(start, end)))(offset), side),
  };
}

/** A span leaves out the colours at its ends. */
function colourless(outer: Piece): Piece {
  let offsets: ((offset: number) => number) | undefined;
  return {
    text: withoutTerminalCodes(outer.text),
    place: outer.place,
    locate(offset, side) {
      offsets ??= offsetsIn(outer.text, COLOUR_OR_CURSOR_CODE, 0);
      return outer.locate(side === 'start' ? offsets(offset + 1) - 1 : offsets(offset), side);
    },
  };
}

/**
 * The pieces as one text, so that a secret can be told by what came in the string before. A vertical tab parts
 * the items of a list, which may be lines or a command's arguments, and a form feed parts all others.
 */
export class Unfolded {
  readonly text: string;
  readonly pieces: Piece[] = [];
  /** Of each piece in `text`. */
  readonly starts: number[] = [];
  /** Quoted strings are read again without their escapes, and a terminal's text without its colours, after all else. */
  readonly #readAgain: [Piece, depth: number][] = [];

  constructor(record: string, strings: PlacedString[] | null) {
    this.#add({ text: record, place: null, locate: (offset) => offset }, 0, strings ?? jsonStrings(record));
    for (const [piece, depth] of this.#readAgain) this.#add(piece, depth);
    let whole = '';
    let previous: Place | null = null;
    for (const { text, place } of this.pieces) {
      this.starts.push(whole.length + 1);
      whole += (place?.role === 'item' && place.container === previous?.container ? '\v' : '\f') + text;
      previous = place;
    }
    this.text = whole;
  }

  #add(piece: Piece, depth: number, strings = depth < MAX_DEPTH ? jsonStrings(piece.text) : null): void {
    if (strings && (strings.length > 0 || depth === 0)) {
      for (const string of strings) {
        // A value with quotes of its own keeps its name.
        const place = string.end - string.start === piece.text.length - 2 ? piece.place : string.place;
        this.#add(inner(piece, string, string.text, place), depth + 1);
      }
      return;
    }
    this.pieces.push(piece);
    if (depth >= MAX_DEPTH) return;
    if (piece.text.search(COLOUR_OR_CURSOR_CODE) >= 0)
      return void this.#readAgain.push([colourless(piece), depth + 1]);
    if (!piece.text.includes('\\')) return;
    for (const span of quotedSpans(piece.text)) {
      const text = unescaped(piece.text.slice(span.start, span.end));
      if (text.length < span.end - span.start)
        this.#readAgain.push([inner(piece, span, text, null), depth + 1]);
    }
  }

  #indexAt(offset: number): number {
    return countBelow(this.starts, offset + 1) - 1;
  }

  placeAt(offset: number): Place | null {
    return this.pieces[this.#indexAt(offset)]?.place ?? null;
  }

  /** Where a span of `text` lies in the record. It ends with the piece in which it starts. */
  locate({ start, end }: Span): Span {
    const index = this.#indexAt(start);
    const [piece, from = 0] = [this.pieces[index], this.starts[index]];
    if (!piece) return { start: 0, end: 0 };
    return {
      start: piece.locate(start - from, 'start'),
      end: piece.locate(Math.min(end - from, piece.text.length), 'end'),
    };
  }
}
