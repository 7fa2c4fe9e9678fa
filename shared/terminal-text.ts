// oxlint-disable-next-line no-control-regex -- The escape character is what it looks for.
export const COLOUR_OR_CURSOR_CODE = /\u001b\[[\d;?]*[A-Za-z]/g;

export function withoutTerminalCodes(text: string): string {
  return text.replace(COLOUR_OR_CURSOR_CODE, '');
}
