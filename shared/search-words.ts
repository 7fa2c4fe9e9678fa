// What counts as a word, for the index, for checking a hit and for marking it on screen. They must agree.

/** Scripts that put no space between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
// These two describe folded text, in which all that is left beyond ASCII belongs to a word.
const LETTER = String.raw`[^\0-\/:-\x60\{-\x7f${UNSPACED}]`;
const PUNCTUATION = String.raw`[!-\/:-\x60\{-~]+`;

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu');
const PIECE = new RegExp(`(?<unspaced>[${UNSPACED}]+)|${LETTER}+`, 'gu');
/** Much quicker to look for than the scripts themselves, of which Thai comes first. */
const MAY_BE_UNSPACED = /[\u0e00-\u1fff\u2e80-\uffff]/;
const BEYOND_ASCII = /[\u0080-\uffff]+/g;
const PART_OF_A_WORD = /^(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{N}\p{M}]+$/u;
const ACCENT = /[\u0300-\u036f]/g;

/** A shorter start would match most of the index. */
const MIN_PREFIX_LENGTH = 3;

const foldedCharacters = new Map<string, string>();

function foldCharacter(character: string): string {
  if (!PART_OF_A_WORD.test(character)) return (/\s/.test(character) ? ' ' : '.').repeat(character.length);
  const plain = character.normalize('NFKD').replace(ACCENT, '').toUpperCase().toLowerCase();
  return plain.length === character.length && PART_OF_A_WORD.test(plain) ? plain : character;
}

function foldRun(run: string): string {
  let folded = '';
  for (const character of run) {
    const known = foldedCharacters.get(character) ?? foldCharacter(character);
    foldedCharacters.set(character, known);
    folded += known;
  }
  return folded;
}

/** Lower case, without accents, and with ASCII in place of other punctuation. Every offset stays the same. */
function fold(text: string): string {
  return text.replace(BEYOND_ASCII, foldRun).toLowerCase();
}

/** Each character with the next. The last stands alone, so that every character starts a term. */
function pairsOf(run: string): string[] {
  return [...run].map((character, index, all) => character + (all[index + 1] ?? ''));
}

/** Text whose terms are separated by ASCII spaces and punctuation. */
export function indexableText(text: string): string {
  const folded = fold(text);
  if (!MAY_BE_UNSPACED.test(folded)) return folded;
  return folded.replace(UNSPACED_RUN, (run) => ` ${pairsOf(run).join(' ')} `);
}

export interface Term {
  text: string;
  prefix: boolean;
}

/** What was typed between two spaces. */
export interface SearchWord {
  /** A text that holds the word has all of these, but so may one that does not. */
  terms: Term[];
  pattern: RegExp;
}

function toSearchWord(word: string): SearchWord | null {
  const pieces = [...word.matchAll(PIECE)];
  const terms: Term[] = [];
  let [pattern, end] = ['', 0];
  for (const { 0: text, index, groups } of pieces) {
    if (pattern && index > end) pattern += PUNCTUATION;
    end = index + text.length;
    if (groups?.unspaced) {
      const pairs = pairsOf(text);
      const prefix = pairs.length === 1;
      terms.push(...(prefix ? pairs : pairs.slice(0, -1)).map((pair) => ({ text: pair, prefix })));
      pattern += text;
    } else {
      const prefix = end === word.length && text.length >= MIN_PREFIX_LENGTH;
      terms.push({ text, prefix });
      pattern += pattern ? text : `${text}(?<!${LETTER}${text})`;
      if (!prefix && index === pieces.at(-1)?.index) pattern += `(?!${LETTER})`;
    }
  }
  return pattern ? { terms, pattern: new RegExp(pattern, 'gu') } : null;
}

/** Nothing in a query is syntax. A word without a letter or digit is left out. */
export function searchWords(query: string): SearchWord[] {
  return [...new Set(fold(query.normalize()).split(/\s+/))].flatMap((word) => toSearchWord(word) ?? []);
}

export type TextRange = [start: number, end: number];

/** For each word, its first `limit` places in the text. */
export function findWords(text: string, words: SearchWord[], limit = Infinity): TextRange[][] {
  const folded = fold(text);
  return words.map(({ pattern }) =>
    folded
      .matchAll(pattern)
      .take(limit)
      .map((match): TextRange => [match.index, match.index + match[0].length])
      .toArray(),
  );
}
