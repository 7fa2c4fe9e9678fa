// A request's `permission_suggestions`: https://code.claude.com/docs/en/hooks#permission-update-entries.
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { depthBelow } from '#core/io/paths.ts';
import { asArray, asObject, type Json } from '#shared/json.ts';
import type { Suggestion } from '#shared/model/suggestion.ts';
import type { HookSurroundings } from '../asking.ts';
import { ACCEPTED_EDITS, coveredByFolders, coveredByRule, EDIT_COMMANDS } from './coverage.ts';
import { DESTINATIONS, settingsFileOf } from './settings-files.ts';

const destination = z.enum(DESTINATIONS);
/** Strict, since nothing may go back that the person was not told of. Any other entry is left to the terminal. */
const permissionUpdate = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('addRules'),
    behavior: z.literal('allow'),
    rules: z
      .array(z.strictObject({ toolName: z.string().min(1), ruleContent: z.string().optional() }))
      .min(1),
    destination,
  }),
  z.strictObject({ type: z.literal('setMode'), mode: z.literal('acceptEdits'), destination }),
  z.strictObject({
    type: z.literal('addDirectories'),
    directories: z.array(z.string().refine(isAbsolute)),
    destination,
  }),
]);
type PermissionUpdate = z.infer<typeof permissionUpdate>;

function grantOf(
  given: PermissionUpdate,
  platform: string,
): Pick<Suggestion, 'label' | 'permissions' | 'effect' | 'covers'> {
  switch (given.type) {
    case 'addRules':
      return {
        label: "Approve and don't ask again",
        permissions: given.rules.map(({ toolName, ruleContent }) =>
          ruleContent ? `${toolName}(${ruleContent})` : toolName,
        ),
        covers: given.rules.flatMap((rule) => coveredByRule(rule.toolName, rule.ruleContent, platform)),
      };
    case 'setMode':
      return {
        label: 'Approve and accept edits',
        permissions: [given.mode],
        effect: `In its working folders, Claude Code then edits files and runs ${EDIT_COMMANDS.join(', ')} without asking.`,
        covers: ACCEPTED_EDITS,
      };
    case 'addDirectories':
      return {
        label: 'Approve and add a working folder',
        permissions: given.directories,
        effect:
          'Claude Code then reads there without asking, and changes files there whenever it accepts edits.',
        covers: coveredByFolders(given.directories),
      };
  }
}

/** Claude Code also suggests the folder that it already works in, which would change nothing. */
function changesNothing(given: PermissionUpdate, start: string): boolean {
  return given.type === 'addDirectories' && given.directories.every((each) => depthBelow(start, each) >= 0);
}

export function suggestionsIn(input: Json, surroundings: HookSurroundings): Suggestion[] {
  // The request's `cwd` follows each `cd`, and so does not tell where a permission is saved.
  const start = surroundings.env.CLAUDE_PROJECT_DIR;
  if (!start) return [];
  return asArray(asObject(input).permission_suggestions).flatMap((native) => {
    const { data: given } = permissionUpdate.safeParse(native);
    if (!given || changesNothing(given, start)) return [];
    return {
      ...grantOf(given, surroundings.platform),
      savedIn: settingsFileOf(given.destination, start, surroundings),
      everywhere: given.destination === 'userSettings',
      native,
    };
  });
}
