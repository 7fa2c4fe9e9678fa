const CHARACTERS_PER_LINE = 160;

/** The start of a text: at most `lines` lines, and no more characters than would fill them. */
export function clip(text: string, lines: number): string {
  const start = text
    .slice(0, lines * CHARACTERS_PER_LINE)
    .split('\n', lines)
    .join('\n');
  // A fold that hides next to nothing is only in the way.
  const rest = text.length - start.length;
  return rest <= CHARACTERS_PER_LINE ? text : start.toWellFormed();
}
