// How a prompt would reach a session's agent, or why it cannot.
import { createHash } from 'node:crypto';
import { hasViewer } from '#core/features/approvals/direct/viewers.ts';
import type { EngineContext } from '#core/features/context.ts';
import { isFolder } from '#core/io/file-stamp.ts';
import { realPath } from '#core/io/real-path.ts';
import { readSetting } from '#core/library/agent-settings.ts';
import { approvalsOfSession } from '#core/library/approvals/queries.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { findHead } from '#core/library/read/lookup.ts';
import { findStore, requireActiveStore } from '#core/library/stores.ts';
import type { ServedTurn } from '#core/sources/asking.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Host, Replying, ResumeTarget } from '#core/sources/replying.ts';
import type { Machine, Source } from '#core/sources/source.ts';
import { storeAccess } from '#core/sync/store-access.ts';
import { StepbackError } from '#shared/errors.ts';
import type { Launch, PlannedFork, ReplyRoute } from '#shared/model/resume.ts';
import { shownWords } from './command.ts';
import { launchOf, launchOfPlan, takesPrompt } from './launch.ts';
import { findProgram } from './shell-environment.ts';
import { targetOf, whyNotResumable } from './target.ts';

/** What a route needs beside what is shown of it. */
export interface Route extends ReplyRoute {
  env: Machine['env'];
  /** For a built-in command, what to write to its standard input. */
  input?: string;
  /** For a server, what gives it the prompt. */
  startTurn?(text: string): Promise<ServedTurn>;
}

export interface RouteRequest {
  session: SessionRow;
  text: string;
  fork?: PlannedFork;
  /** The machine with the variables of the user's shell. */
  shell(): Promise<Machine>;
  /** When the last program that this engine started for the session ended. */
  lastEndedAt?: number;
}

function refuse(message: string): never {
  throw new StepbackError('unsupported', message);
}

/** Stands for the program, its flags and its variables. Only the run's own values may differ. */
function stampOf(words: string[], variables: object, nativeId: string): string {
  const form = words.map((word) => (word === nativeId ? '' : word.replace(/^(--[\w-]+=).*/s, '$1')));
  return createHash('sha256')
    .update(JSON.stringify([form, variables]))
    .digest('hex');
}

async function hookWarnings(context: EngineContext, source: Source, machine: Machine): Promise<string[]> {
  const { name, label, hook } = source;
  if (!hook) return [];
  const { hookStatus } = await import('#core/features/approvals/hooks/install.ts');
  const { installed, problem, path, awaitsTrust } = hookStatus({ ...context, machine }, { ...source, hook });
  const outcome = `${label} will refuse every call that needs your permission.`;
  if (problem) return [`${problem} ${outcome}`];
  if (awaitsTrust)
    return [
      `Its hook is not trusted yet, so ${outcome} Start ${label} in a terminal once, and trust the hook there.`,
    ];
  if (installed)
    return (await hasViewer(context.library))
      ? []
      : [`No window or \`serve\` is open to show its requests, so ${outcome}`];
  return path === hook.settingsFile(context.machine)
    ? [
        `Its hook is not installed, so ${outcome} Switch it on in Settings, or run \`stepback hook install ${name}\` in a terminal.`,
      ]
    : [`Its hook is not installed in ${path}, so ${outcome}`];
}

async function builtInRoute(
  context: EngineContext,
  source: Source,
  replying: Replying,
  target: ResumeTarget,
  { session, text, shell }: RouteRequest,
): Promise<Route> {
  const { cwd: folder, nativeId } = target;
  if (!folder) refuse('This session recorded no folder to work in.');
  // A fork with the files makes its own.
  if (folder === session.cwd && !isFolder(folder)) refuse(`Its folder, ${folder}, is not there.`);
  const machine = await shell();
  const { words: named, variables, warnings = [] } = replying.command(target, machine);
  const [name = '', ...args] = named;
  const program = findProgram(name, machine) ?? refuse(`"${name}" is not on your shell’s PATH.`);
  const words = [program, ...args];
  const settings = Object.entries(variables).map(([key, value]) => `${key}=${shownWords([value])} `);
  const stamp = stampOf(words, variables, nativeId);
  const env = { ...machine.env, ...variables };
  const elsewhere = Object.values(variables).map(
    (root) => `${source.label} will use the settings and hooks in ${root}, and not your usual ones.`,
  );
  return {
    via: 'built-in',
    launch: { words, folder, shown: settings.join('') + shownWords(words) },
    toAccept: readSetting(context.library, source.name, 'acceptedCommands')?.includes(stamp) ? null : stamp,
    warnings: [...warnings, ...elsewhere, ...(await hookWarnings(context, source, { ...machine, env }))],
    env,
    input: replying.inputFor?.(text) ?? text,
  };
}

function throughServer(launch: Launch, startTurn: Route['startTurn']): Route {
  return { via: 'server', launch, toAccept: null, warnings: [], env: {}, startTurn };
}

export function hostOf({ library, sources }: EngineContext, storeId: string | null): Host | undefined {
  const store = findStore(library, storeId);
  return store && sourceNamed(sources, store.source).hostOf?.(store.path);
}

/** Null unless the user has switched the server on, and it has the session open. */
async function servedRoute(
  { library, machine }: EngineContext,
  { name, label, server, discover }: Source,
  { store, nativeId, cwd }: ResumeTarget,
): Promise<Route | null> {
  // A copy of the store has the same ids.
  if (!server || !readSetting(library, name, 'serverEnabled')) return null;
  if (!discover(machine).some((usual) => realPath(usual) === store)) return null;
  const socket = server.socket(machine);
  const state = await server.stateOf(socket, nativeId);
  if (state === 'busy') refuse(`${label} is at work on this session. Reply when it has finished.`);
  const launch: Launch = { words: [], folder: cwd ?? '', shown: `${label}’s background server` };
  return state && throughServer(launch, (text) => server.startTurn(socket, nativeId, text));
}

function hostedRoute(
  context: EngineContext,
  { label }: Source,
  host: Host,
  { session, fork }: RouteRequest,
): Route {
  if (!fork && session.status === 'running')
    refuse('A run is at work on this session. Reply when it has finished, or fork it.');
  if (!fork && approvalsOfSession(context.library, session.id).some(({ state }) => state === 'pending'))
    refuse('This session waits for an answer. Give that first, or fork it.');
  const store = storeAccess(context, requireActiveStore(context.library, session.store ?? ''));
  const launch: Launch = { words: [], folder: store.path, shown: `${label}’s server` };
  return throughServer(launch, (text) => host.startTurn(store, session.nativeId, text));
}

/** For a format that does not say who has it open. A run that was cut off looks the same for a while. */
function seemsAtWork({ library }: EngineContext, { session, lastEndedAt = 0 }: RouteRequest): boolean {
  if (session.status !== 'running' || lastEndedAt >= (session.lastActivityAt ?? 0)) return false;
  return session.relation !== 'fork' || findHead(library, session)?.nativeId !== session.parentCheckpoint;
}

/** Null where neither the source nor the store has a command that takes a prompt. Throws any other obstacle. */
export async function routeOf(context: EngineContext, request: RouteRequest): Promise<Route | null> {
  const { library } = context;
  const { session, text, fork } = request;
  const source = sourceNamed(context.sources, session.source);
  const { label, replying, server, name } = source;
  const hasOwnCommand = takesPrompt(library, session);
  const host = hostOf(context, session.store);
  if ((!replying && !hasOwnCommand && !host) || findStore(library, session.store)?.example) return null;
  const obstacle = whyNotResumable(library, session, Boolean(fork));
  if (obstacle) refuse(obstacle);
  if (host) return hostedRoute(context, source, host, request);
  const target = targetOf(library, session, fork);

  const isOpen = fork ? false : (replying?.isOpen(target) ?? null);
  const served = isOpen === false ? null : await servedRoute(context, source, target);
  if (served) return served;
  if (isOpen) {
    const isOff = server && !readSetting(library, name, 'serverEnabled');
    const advice = isOff
      ? ' With its background server switched on in Settings, you may be able to reply here.'
      : '';
    refuse(`This session is open in ${label}. Answer or close it there, or fork it.${advice}`);
  }
  if (isOpen === null && seemsAtWork(context, request))
    refuse('The agent is at work on this session. Reply when it has finished, or fork it.');

  if (replying && !hasOwnCommand) return builtInRoute(context, source, replying, target, request);
  const launch = fork
    ? launchOfPlan(library, session, fork, fork.cwd, text)
    : launchOf(library, session, text);
  if (!launch) refuse('The store’s resume command cannot run for this fork.');
  const warnings = await hookWarnings(context, source, context.machine);
  return { via: 'store', launch, toAccept: null, warnings, env: context.machine.env };
}
