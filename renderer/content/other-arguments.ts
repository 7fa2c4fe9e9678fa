import { isJsonObject, type Json } from '#shared/json.ts';
import type { ToolAction } from '#shared/model/item.ts';

/** The patch that says what these diffs say and no more. One that differs by a character is still shown. */
function patchesOf(files: { path: string; diff: string }[]): string[] {
  const updates = files.map(({ path, diff }) => `*** Update File: ${path}\n${diff}`).join('');
  const patch = `*** Begin Patch\n${updates}*** End Patch`;
  const unified = files.map(({ path, diff }) => `--- a/${path}\n+++ b/${path}\n${diff}`).join('');
  return [patch, `${patch}\n`, unified];
}

function textsShownBy(action: ToolAction): (string | undefined)[] {
  switch (action.type) {
    case 'shell':
      return [action.command, action.cwd];
    case 'script':
      return [action.code];
    case 'read':
      return [action.path];
    case 'edit':
      return [...action.files.map((file) => file.path), ...patchesOf(action.files)];
  }
}

/** The arguments that a call's action does not already show word for word, or undefined if there are none. */
export function otherArguments(call: { arguments: Json; action?: ToolAction }): Json | undefined {
  if (!call.action) return call.arguments;
  const shown = textsShownBy(call.action);
  const values = isJsonObject(call.arguments) ? Object.values(call.arguments) : [call.arguments];
  // Of two arguments with the same text, there is no telling which the action shows.
  const isShown = (value: Json): boolean =>
    typeof value === 'string' && shown.includes(value) && values.indexOf(value) === values.lastIndexOf(value);
  if (!isJsonObject(call.arguments)) return isShown(call.arguments) ? undefined : call.arguments;
  const others = Object.entries(call.arguments).filter(([, value]) => !isShown(value));
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}
