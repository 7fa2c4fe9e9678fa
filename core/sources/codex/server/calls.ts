// The server's requests as calls. They are named as the hook names them, so that one rule fits both.
import { asArray, asObject, asString, type Json, type JsonObject } from '#shared/json.ts';
import type { DecisionType, RequestedCall } from '#shared/model/approval.ts';
import { appliedPatch, isSystemShell } from '../actions.ts';
import { PATCH_TOOL, SHELL_TOOL } from '../hook.ts';

export const DECISIONS = new Map<DecisionType, string>([
  ['approve', 'accept'],
  ['approve-for-session', 'acceptForSession'],
  ['reject', 'decline'],
  ['abort', 'cancel'],
]);

const WITH_SCRIPT = /^(\S+) -l?c (.+)$/s;
const WORD_PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\s'"\\]+)/gsy;

/** The script that a shell is given, from the one quoted line that the server makes of its arguments. */
export function scriptOf(line: string): string {
  const [, program = '', word = ''] = WITH_SCRIPT.exec(line) ?? [];
  const parts = [...word.matchAll(WORD_PART)];
  if (!isSystemShell(program) || parts.map(([part]) => part).join('') !== word) return line;
  return parts
    .map(([, single, double, bare]) => single ?? bare ?? double?.replaceAll(/\\([$`"\\])/g, '$1'))
    .join('');
}

function present(fields: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as JsonObject;
}

function choicesAmong(available: Json | undefined): DecisionType[] {
  // The list leaves out `decline`, which the server takes all the same.
  const offered = Array.isArray(available) ? [...available, 'decline'] : [...DECISIONS.values()];
  return [...DECISIONS].flatMap(([choice, word]) => (offered.includes(word) ? choice : []));
}

export function commandCall(params: JsonObject): RequestedCall {
  const { kind, cwd, networkApprovalContext, additionalPermissions } = params;
  const line = asString(params.command);
  const command = line && scriptOf(line);
  // Reaching a host, or typing into a running program, is not what a rule for a command allows.
  const other = networkApprovalContext ? 'network_access' : kind !== 'command' && asString(kind);
  const isShown = Boolean(command || networkApprovalContext);
  return {
    name: other || SHELL_TOOL,
    arguments: present({ command, cwd, networkApprovalContext, additionalPermissions }),
    callId: asString(params.itemId),
    description: isShown ? undefined : 'Codex did not say what would run. Approve it in the terminal.',
    action: command ? { type: 'shell', command, cwd: asString(cwd) } : undefined,
    choices: isShown ? choicesAmong(params.availableDecisions) : ['reject', 'abort'],
    reasonless: true,
  };
}

/** The request names an item, and `changes` are that item's. What cannot be shown cannot be approved. */
export function patchCall(params: JsonObject, changes: Json | undefined, cwd: string | null): RequestedCall {
  const byPath = asArray(changes)
    .map(asObject)
    .map(({ path, kind, diff }) => {
      const { type, move_path } = asObject(kind);
      return [path, present({ type, move_path, [type === 'update' ? 'unified_diff' : 'content']: diff })];
    });
  const action = appliedPatch(Object.fromEntries(byPath), cwd);
  return {
    name: PATCH_TOOL,
    arguments: present({ changes, grantRoot: params.grantRoot }),
    callId: asString(params.itemId),
    description: action
      ? undefined
      : 'Codex did not say what this patch changes. Approve it in the terminal.',
    action,
    choices: action ? choicesAmong(params.availableDecisions) : ['reject', 'abort'],
    reasonless: true,
  };
}
