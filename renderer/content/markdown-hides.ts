/** A link's target and title, a definition or footnote, and more after a code fence than a language's name. */
const UNDRAWN = /\][(:]|(?:```|~~~)[^\S\n]*(?:\S+[^\S\n]+\S|\S{20})/;
const TABLE_RULE = /^[\s>|:]*-[\s|:-]*$/;

function cellCount(line: string): number {
  return line.replace(/^[\s>]*\||\|\s*$/g, '').split('|').length;
}

/** A table drops the cells that its head has no column for. */
function hasLongRow(block: string): boolean {
  const lines = block.split('\n');
  const columns = lines
    .filter((line) => TABLE_RULE.test(line))
    .reduce((fewest, rule) => Math.min(fewest, cellCount(rule)), Infinity);
  return lines.some((line) => cellCount(line) > columns);
}

/** Whether drawing it as Markdown could leave out some of its words. In doubt, it could. */
export function markdownMayHide(text: string): boolean {
  return UNDRAWN.test(text) || text.split('\n\n').some(hasLongRow);
}
