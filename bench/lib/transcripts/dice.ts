const VOCABULARY = 60_000;
const CORPUS_CHARACTERS = 24e6;
const SYLLABLES = [...'bcdfghklmnprstvw'].flatMap((first) => [...'aeiou'].map((vowel) => first + vowel));
const CODE_LINES = [
  '  const _ = _._(_, #);',
  '  if (_._ === _) return _;',
  'export function _(_: _): _ {',
  '    _: "_ _",',
  '}',
  '  // _ _ _ _ _ _',
  'src/_/_.ts:#: _ _ _',
  '  ✓ _ _ _ (# ms)',
];

/** Seeded numbers, ids and text. */
export class Dice {
  #state: number;
  readonly #words: string[];
  readonly #prose: string;
  readonly #code: string;

  constructor(seed: number) {
    this.#state = seed;
    this.#words = Array.from({ length: VOCABULARY }, (_, rank) =>
      Array.from({ length: rank < 50 ? 1 : this.between(2, 5) }, () => this.pick(SYLLABLES)).join(''),
    );
    this.#prose = this.#corpus(() => `${Array.from({ length: 12 }, () => this.word()).join(' ')}. `);
    const fill = (mark: string): string => (mark === '_' ? this.word() : String(this.skewed(1, 5000)));
    this.#code = this.#corpus(() => `${this.pick(CODE_LINES).replace(/[_#]/g, fill)}\n`);
  }

  /** From 0, and below 1. */
  fraction(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  between(least: number, below: number): number {
    return least + Math.floor(this.fraction() * (below - least));
  }

  /** Each order of magnitude is as likely as the next, as with sizes of files and ranks of words. */
  skewed(least: number, below: number): number {
    return Math.floor(least * (below / least) ** this.fraction());
  }

  pick(choices: string[]): string {
    return choices[this.between(0, choices.length)] ?? '';
  }

  word(): string {
    return this.#words[this.skewed(1, VOCABULARY) - 1] ?? '';
  }

  noise(length: number, encoding: 'hex' | 'base64' = 'hex'): string {
    const numbers = new Uint32Array(Math.ceil(length / 5)).map(() => this.fraction() * 2 ** 32);
    return Buffer.from(numbers.buffer).toString(encoding).slice(0, length);
  }

  uuid(): string {
    return this.noise(30).replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-');
  }

  prose(least: number, below: number): string {
    return this.#passage(this.#prose, this.skewed(least, below));
  }

  /** It ends in a word of its own, so that the number of distinct words grows with the data. */
  code(least: number, below: number): string {
    return `${this.#passage(this.#code, this.skewed(least, below))}\ncommit ${this.noise(10)}`;
  }

  #passage(corpus: string, length: number): string {
    const start = this.between(0, corpus.length - length);
    return corpus.slice(start, start + length);
  }

  #corpus(line: () => string): string {
    const lines: string[] = [];
    for (let length = 0; length < CORPUS_CHARACTERS / 2; length += lines.at(-1)?.length ?? 0)
      lines.push(line());
    return lines.join('');
  }
}
