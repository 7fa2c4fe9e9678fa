import type { SearchHit } from '#shared/model/search.ts';
import { findWords, type SearchWord, type TextRange } from '#shared/search-words.ts';
import type { StepText } from './step-texts.ts';

const LEAD = 40;
const LENGTH = 220;
/** Places of each word to weigh when choosing what to show. */
const PLACES = 20;

export type Snippet = Pick<SearchHit, 'snippet' | 'marks' | 'kind' | 'name'>;

/** The place that has the most different words close behind it. */
function bestPlace(places: TextRange[][]): TextRange {
  const wordsAfter = ([from]: TextRange): number =>
    places.filter((word) => word.some(([start, end]) => start >= from && end <= from + LENGTH - LEAD)).length;
  return places
    .flat()
    .sort(([left], [right]) => left - right)
    .reduce((best, place) => (wordsAfter(place) > wordsAfter(best) ? place : best));
}

function excerpt(text: string, [from, to]: TextRange): string {
  const [start, end] = [Math.max(0, from - LEAD), Math.max(to, from + LENGTH - LEAD)];
  const lead = start > 0 ? `…${text.slice(start, from).replace(/^\S*\s+/, '')}` : text.slice(0, from);
  const whole = `${lead}${text.slice(from, end)}${end < text.length ? '…' : ''}`;
  return whole
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function marksIn(snippet: string, words: SearchWord[]): TextRange[] {
  const marks: TextRange[] = [];
  const places = findWords(snippet, words).flat();
  for (const [start, end] of places.sort(([left], [right]) => left - right)) {
    const last = marks.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  }
  return marks;
}

/** From the text that holds the most words. Null unless the texts hold every word between them. */
export function snippetOf(texts: StepText[], words: SearchWord[]): Snippet | null {
  const missing = new Set(words);
  let best: (StepText & { places: TextRange[][] }) | undefined;
  for (const each of texts) {
    const places = findWords(each.text, words, PLACES).filter((found, index) => {
      if (found.length > 0) missing.delete(words[index] as SearchWord);
      return found.length > 0;
    });
    if (places.length > (best?.places.length ?? 0)) best = { ...each, places };
    if (places.length === words.length) break;
  }
  if (!best || missing.size > 0) return null;
  const snippet = excerpt(best.text, bestPlace(best.places));
  return { snippet, marks: marksIn(snippet, words), kind: best.kind, name: best.name };
}
