// Controls, format characters (zero-width, bidirectional, tags), other ignorables, and line separators.
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu;
const HALF_A_CHARACTER = /\p{Surrogate}$/u;

export interface TextRun {
  text: string;
  /** `text` is the name of a character that would not have shown. */
  revealed: boolean;
}

/** Splits text around the characters that could hide or reorder what a person reads. Tabs and newlines stay. */
export function revealRuns(text: string): TextRun[] {
  const runs: TextRun[] = [];
  let end = 0;
  for (const { 0: character, index } of text.matchAll(INVISIBLE)) {
    if (character === '\n' || character === '\t') continue;
    if (index > end) runs.push({ text: text.slice(end, index), revealed: false });
    const codePoint = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    runs.push({ text: `⟨U+${codePoint}⟩`, revealed: true });
    end = index + character.length;
  }
  if (end < text.length) runs.push({ text: text.slice(end), revealed: false });
  return runs;
}

export function visibleText(text: string): string {
  return revealRuns(text)
    .map((run) => run.text)
    .join('');
}

function cutTo(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(HALF_A_CHARACTER, '')}…`;
}

/** As much as is worth looking at for a line. It may be nearly all space, so this cut needs its ellipsis too. */
function startOf(text: string, maxLength: number): string {
  return cutTo(text.trim(), maxLength * 4);
}

/** The start of a text on one line, for titles and previews. It ends in an ellipsis if there is more. */
export function oneLine(text: string, maxLength: number): string {
  return cutTo(startOf(text, maxLength).replace(/\s+/g, ' '), maxLength);
}

/** A line break parts two commands, so it does not become a mere space. */
export function codeOnOneLine(code: string, maxLength: number): string {
  return oneLine(visibleText(startOf(code, maxLength).replace(/\r?\n/g, ' ⏎ ')), maxLength);
}
