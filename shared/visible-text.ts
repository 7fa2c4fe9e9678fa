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

/** The start of a text on one line, for titles and previews. */
export function oneLine(text: string, maxLength: number): string {
  const line = text
    .trimStart()
    .slice(0, maxLength * 4)
    .replace(/\s+/g, ' ')
    .trimEnd();
  return line.length <= maxLength ? line : `${line.slice(0, maxLength - 1).replace(HALF_A_CHARACTER, '')}…`;
}
