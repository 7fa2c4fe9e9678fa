import { join, resolve } from 'node:path';
import { asObject, asString, type Json } from '#shared/json.ts';
import type { ToolAction } from '#shared/model/item.ts';
import type { Hook } from '../asking.ts';
import { allow, deny, permissionSettings, readPermissionRequest, titleIn } from '../kit/permission-hook.ts';
import type { Machine } from '../source.ts';
import { actionOf } from './actions.ts';
import { parseName } from './layout.ts';

/** What a hook calls every tool that runs a command. */
export const SHELL_TOOL = 'Bash';
export const PATCH_TOOL = 'apply_patch';

export function codexHome({ home, env }: Machine): string {
  return resolve(env.CODEX_HOME || join(home, '.codex'));
}

function actionAsked(tool: string, input: Json): ToolAction | undefined {
  const command = asString(asObject(input).command);
  if (command === undefined) return undefined;
  if (tool === PATCH_TOOL) return actionOf(tool, command);
  return tool === SHELL_TOOL ? { type: 'shell', command } : undefined;
}

export const hook: Hook = {
  ...permissionSettings,
  settingsFile: (machine) => join(codexHome(machine), 'hooks.json'),
  obstacleIn: (_settings, text) =>
    text.startsWith('\uFEFF')
      ? 'Codex ignores this file, which starts with a byte-order mark. Save it without one.'
      : null,
  read(value) {
    const { session, agent, transcript = '', cwd, tool, input } = readPermissionRequest(value);
    return {
      // A subagent is a thread of its own, but gives the session of the thread that started it.
      session: { nativeId: agent ?? parseName(transcript)?.thread ?? session },
      title: titleIn(agent ? 'A Codex subagent' : 'Codex', cwd),
      cwd,
      // Codex takes an edited input for no decision at all.
      call: {
        name: tool,
        arguments: input,
        action: actionAsked(tool, input),
        choices: ['approve', 'reject'],
      },
      guidance: { text: 'Codex shows no prompt of its own until you decide or hand this back.' },
    };
  },
  reply: (_call, decision) => (decision.type === 'approve' ? allow() : deny(decision)),
  notes: [
    'Codex skips a new hook until you trust it. It asks you to review it the next time you start `codex`.',
    'While the hook waits, the terminal shows no prompt. Hand a request back to answer it there.',
    'The hook also serves `codex exec` and `codex --no-daemon`, and passes your reason on to the model.',
  ],
};
