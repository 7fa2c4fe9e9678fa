import { diffArrays } from 'diff';
import { asArray, asNumber, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { ToolAction } from '#shared/model/item.ts';

/** Past this many changed lines, finding the smallest diff costs more than it is worth. */
const MAX_EDIT_LENGTH = 200;

export function isShell(tool: string | undefined): boolean {
  return tool === 'Bash' || tool === 'PowerShell';
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

function marked(mark: string, lines: string[]): string[] {
  return lines.map((line) => mark + line);
}

/** A call does not say where in the file its text is, so the hunk has no line numbers. */
function replacementHunk({ old_string, new_string }: JsonObject): string {
  const [before, after] = [linesOf(asString(old_string) ?? ''), linesOf(asString(new_string) ?? '')];
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  const lines = changes?.flatMap(({ added, removed, value }) =>
    marked(added ? '+' : removed ? '-' : ' ', value),
  );
  return ['@@', ...(lines ?? [...marked('-', before), ...marked('+', after)])].join('\n');
}

function wholeFileHunk(content: string): string {
  const lines = linesOf(content);
  return [`@@ -0,0 +1,${lines.length} @@`, ...marked('+', lines)].join('\n');
}

function edit(path: string, hunks: string[]): ToolAction {
  return { type: 'edit', files: [{ path, diff: hunks.join('\n') }] };
}

/** What a call of one of Claude Code's own tools asks for. */
export function actionOf(tool: string, input: Json | undefined): ToolAction | undefined {
  const fields = asObject(input);
  const { command, file_path: path, content } = fields;
  if (isShell(tool) && typeof command === 'string') return { type: 'shell', command };
  if (typeof path !== 'string') return undefined;
  switch (tool) {
    case 'Read':
      return { type: 'read', path };
    case 'Edit':
      return edit(path, [replacementHunk(fields)]);
    case 'MultiEdit':
      return edit(path, asArray(fields.edits).map(asObject).map(replacementHunk));
    case 'Write':
      return typeof content === 'string' ? edit(path, [wholeFileHunk(content)]) : undefined;
    default:
      return undefined;
  }
}

/** The patch that was really applied, with its line numbers and context. */
export function appliedAction({ filePath, structuredPatch }: JsonObject): ToolAction | undefined {
  const hunks = asArray(structuredPatch)
    .map(asObject)
    .map(({ oldStart, oldLines, newStart, newLines, lines }) => {
      const range = (start?: Json, length?: Json): string =>
        `${asNumber(start) ?? 0},${asNumber(length) ?? 0}`;
      return [
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
        ...asArray(lines).map(asString),
      ].join('\n');
    });
  return typeof filePath === 'string' && hunks.length > 0 ? edit(filePath, hunks) : undefined;
}
