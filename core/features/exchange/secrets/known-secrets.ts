import { ELLIPSIS, endOf, type Span } from './finding.ts';

const [SHORTEST, HEAD] = [6, 32];
const BUCKETS = 2 ** 20;
const CUT_SHORT = new RegExp(String.raw`[^\0- ]{${SHORTEST},${HEAD}}?(?=${ELLIPSIS})`, 'y');
const REST_OF_WORD = /[\w+/-]*/y;

/** `postgres` may be a password, but to mask it everywhere would ruin an export and tell what it was. */
function isDistinctive(secret: string): boolean {
  if (secret.length < SHORTEST) return false;
  if (/^\d+$/.test(secret)) return secret.length >= 8;
  if (/^[A-Za-z]+$/.test(secret)) return secret.length >= 12;
  return /[^A-Za-z _./-]/.test(secret) || secret.length >= 20;
}

/** Depends on the last `SHORTEST` characters only, since the earlier ones have been shifted out. */
function roll(hash: number, code: number): number {
  return ((hash << 4) ^ code) & 0xffffff;
}

const isAlphanumeric = (character = ''): boolean => /[A-Za-z\d]/.test(character);

/** The secrets found so far, to find them again where nothing tells of them. Their number does not slow a search. */
export class KnownSecrets {
  readonly #byHead = new Map<string, string>();
  /** The lengths of the heads that begin with each `SHORTEST` characters, longest first. */
  readonly #lengths = new Map<string, number[]>();
  #mayBegin: Uint8Array | null = null;

  get isEmpty(): boolean {
    return this.#mayBegin === null;
  }

  add(secret: string): void {
    if (!isDistinctive(secret)) return;
    // MessagePack is searched a byte to a character, which the second spelling matches.
    for (const spelling of [secret, Buffer.from(secret).toString('latin1')]) {
      const [head, first] = [spelling.slice(0, HEAD), spelling.slice(0, SHORTEST)];
      this.#byHead.set(head, spelling);
      const lengths = new Set(this.#lengths.get(first)).add(head.length);
      this.#lengths.set(
        first,
        [...lengths].toSorted((left, right) => right - left),
      );
      const hash = first.split('').reduce((sum, character) => roll(sum, character.charCodeAt(0)), 0);
      (this.#mayBegin ??= new Uint8Array(BUCKETS))[hash % BUCKETS] = 1;
    }
  }

  /** Of the secret that begins at `start`, or `start` if none does. */
  #endAt(text: string, start: number): number {
    const lengths = this.#lengths.get(text.slice(start, start + SHORTEST));
    if (!lengths) return start;
    for (const length of lengths) {
      const secret = this.#byHead.get(text.slice(start, start + length));
      if (!secret) continue;
      let end = start + length;
      // A short one may be a part of any word.
      if (length < 10 && (isAlphanumeric(text[start - 1]) || isAlphanumeric(text[end]))) continue;
      while (end - start < secret.length && text[end] === secret[end - start]) end++;
      // Secrets that begin alike have one entry.
      return length === HEAD ? endOf(REST_OF_WORD, text, end) : end;
    }
    return endOf(CUT_SHORT, text, start);
  }

  spansIn(text: string): Span[] {
    const [spans, mayBegin]: [Span[], Uint8Array | null] = [[], this.#mayBegin];
    if (!mayBegin) return spans;
    let [hash, from] = [0, 0];
    for (let at = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const start = at + 1 - SHORTEST;
      if (start < from || !mayBegin[hash % BUCKETS]) continue;
      from = this.#endAt(text, start);
      if (from > start) spans.push({ start, end: from });
    }
    return spans;
  }
}
