import { join, resolve } from 'node:path';
import { realPath } from '#core/io/real-path.ts';
import { splitMark } from '#core/io/text.ts';
import { asArray, asObject, asString, type Json } from '#shared/json.ts';
import type { RequestedCall } from '#shared/model/approval.ts';
import type { ToolAction } from '#shared/model/item.ts';
import type { Hook } from '../asking.ts';
import { allow, deny, permissionSettings, readPermissionRequest, titleIn } from '../kit/permission-hook.ts';
import { snapshotSettings } from '../kit/snapshot-events.ts';
import type { Machine } from '../source.ts';
import { actionOf, SHELL_TOOLS } from './actions.ts';
import { readConfig } from './config.ts';
import { parseName } from './rollout-name.ts';
import { snapshotHook } from './snapshots.ts';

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

/** When a running command reaches for a host, only the description says so, and which. */
function asksForHost(input: Json): boolean {
  return asString(asObject(input).description)?.startsWith('network-access ') ?? false;
}

function callOf(tool: string, input: Json): RequestedCall {
  return {
    name: tool,
    arguments: input,
    action: actionAsked(tool, input),
    labels: tool === SHELL_TOOL && !asksForHost(input) ? ['description'] : undefined,
    // Codex takes an edited input for no decision at all.
    choices: ['approve', 'reject'],
  };
}

/** Codex records its trust under the hook's place in the file. The hash there is its own, and is not checked. */
function awaitsTrust(settings: Json, command: string, machine: Machine): boolean {
  const root = codexHome(machine);
  const trusted = asObject(asObject(readConfig(root).hooks).state);
  const keys = asArray(asObject(asObject(settings).hooks).PermissionRequest).flatMap((group, at) => {
    const index = asArray(asObject(group).hooks).findIndex((each) => asObject(each).command === command);
    return [root, realPath(root)].map(
      (each) => `${join(each, 'hooks.json')}:permission_request:${at}:${index}`,
    );
  });
  return !keys.some((key) => asObject(trusted[key]).trusted_hash);
}

export const hook: Hook = {
  ...permissionSettings,
  snapshots: snapshotSettings(snapshotHook.events, [
    'Codex skips new hooks until you trust them. It asks you to review them the next time you start `codex`.',
  ]),
  settingsFile: (machine) => join(codexHome(machine), 'hooks.json'),
  obstacleIn: (_settings, text) =>
    splitMark(text).mark
      ? 'Codex ignores this file, which starts with a byte-order mark. Save it without one.'
      : null,
  awaitsTrust,
  read(value) {
    const { session, agent, transcript = '', cwd, tool, input } = readPermissionRequest(value);
    return {
      // A subagent is a thread of its own, but gives the session of the thread that started it.
      session: { nativeId: agent ?? parseName(transcript)?.thread ?? session },
      title: titleIn(agent ? 'A Codex subagent' : 'Codex', cwd),
      cwd,
      call: callOf(tool, input),
      guidance: { text: 'Codex shows no prompt of its own until you decide or hand this back.' },
    };
  },
  askedAs(recorded) {
    const { name, arguments: input, action } = recorded;
    if (SHELL_TOOLS.has(name))
      return callOf(SHELL_TOOL, action?.type === 'shell' ? { command: action.command } : input);
    return name === PATCH_TOOL && typeof input === 'string' ? callOf(name, { command: input }) : recorded;
  },
  reply: (_call, decision) => (decision.type === 'approve' ? allow() : deny(decision)),
  notes: [
    'Codex skips a new hook until you trust it. It asks you to review it the next time you start `codex`.',
    'While the hook waits, the terminal shows no prompt. Hand a request back to answer it there.',
    'The hook also serves `codex exec` and `codex --no-daemon`, and passes your reason on to the model.',
  ],
};
