import { dirname } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { isFolder } from '#core/io/file-stamp.ts';
import { readSetting, writeSetting } from '#core/library/agent-settings.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { requireSession } from '#core/library/read/lookup.ts';
import { writeResumeCommand } from '#core/library/resume-commands.ts';
import { requireActiveStore } from '#core/library/stores.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import type { Machine } from '#core/sources/source.ts';
import { syncStores } from '#core/sync/add-stores.ts';
import type { Handlers } from '#shared/api.ts';
import type { RESUME_METHODS } from '#shared/api/resume.ts';
import { messageOf, StepbackError } from '#shared/errors.ts';
import type { PlannedFork, ProgramRun, ReplyPlan, Resume } from '#shared/model/resume.ts';
import { isUrl } from '#shared/url.ts';
import { checkCommand } from './command.ts';
import { launchOf, takesPrompt } from './launch.ts';
import { WatchedProgram, type Running } from './program.ts';
import { hostOf, routeOf, type Route } from './reply-route.ts';
import { servedRun } from './served-run.ts';
import { isSessionLocked, lockSession, STILL_RUNNING } from './session-lock.ts';
import { shellEnvironment } from './shell-environment.ts';
import { targetOf, whyNotResumable } from './target.ts';

const TAKES_NO_PROMPT =
  'Stepback has no command that sends this session a prompt. Set a resume command with {prompt} for its store.';

function obstacleOf(error: unknown): string {
  if (!(error instanceof StepbackError)) throw error;
  return messageOf(error);
}

export function resumeHandlers(context: EngineContext): Handlers<keyof typeof RESUME_METHODS> {
  const { library, machine, closing } = context;
  const programs = new Map<string, Running>();
  const endedAt = new Map<string, number>();
  let shellMachine: Promise<Machine> | undefined;
  closing.addEventListener('abort', () => programs.forEach((program) => program.close()));

  function describe(session: SessionRow): Resume {
    const hosted = hostOf(context, session.store) !== undefined;
    const known = {
      hosted,
      storeId: session.store,
      takesPrompt: hosted || takesPrompt(library, session),
      run: programs.get(session.id)?.run ?? null,
    };
    try {
      return { ...known, launch: launchOf(library, session), obstacle: null };
    } catch (error) {
      return { ...known, launch: null, obstacle: obstacleOf(error) };
    }
  }

  function routeFor(session: SessionRow, text: string, fork?: PlannedFork): Promise<Route | null> {
    const shell = (): Promise<Machine> =>
      (shellMachine ??= shellEnvironment(machine, context.actor !== 'window').then((env) => ({
        ...machine,
        env,
      })));
    return routeOf(context, { session, text, fork, shell, lastEndedAt: endedAt.get(session.id) });
  }

  async function planReply(session: SessionRow, fork?: PlannedFork): Promise<ReplyPlan> {
    if (!fork && isSessionLocked(library.path, session.id)) return { route: null, obstacle: STILL_RUNNING };
    try {
      const route = await routeFor(session, '{prompt}', fork);
      if (!route) return { route, obstacle: null };
      const { via, launch, toAccept, warnings } = route;
      return { route: { via, launch, toAccept, warnings }, obstacle: null };
    } catch (error) {
      return { route: null, obstacle: obstacleOf(error) };
    }
  }

  /** A gate in the program must ask in this library. */
  const inLibrary = (env: Machine['env']): Machine['env'] => ({ ...env, STEPBACK_LIBRARY: library.path });

  async function runAlone(id: string, start: (changed: () => void) => Promise<Running>): Promise<ProgramRun> {
    const release = lockSession(library.path, id);
    const changed = (): void => context.emit({ type: 'program', sessionId: id });
    const program = await start(changed).catch((error: unknown) => {
      release();
      throw error;
    });
    programs.set(id, program);
    // Other processes hear only of changes to the library.
    const tellAll = (): void => (closing.aborted ? undefined : context.announce([id]));
    void program.ended.then(() => {
      release();
      endedAt.set(id, Date.now());
      tellAll();
      changed();
    });
    if (closing.aborted) program.close();
    tellAll();
    changed();
    return program.run;
  }

  function requireAccepted({ source }: SessionRow, { toAccept, launch }: Route, accept?: string): void {
    if (toAccept === null) return;
    if (accept !== toAccept)
      throw new StepbackError('conflict', `You have not accepted this command yet: ${launch.shown}`);
    const accepted = readSetting(library, source, 'acceptedCommands') ?? [];
    writeSetting(library, source, 'acceptedCommands', [...accepted, toAccept]);
  }

  return {
    'resume.set': ({ storeId, command, folder }) => {
      const store = requireActiveStore(library, storeId);
      if (command !== null && hostOf(context, store.id))
        throw new StepbackError(
          'unsupported',
          'This server runs its sessions itself, so it takes no resume command.',
        );
      if (command !== null && folder === undefined && isUrl(store.path))
        throw new StepbackError(
          'invalid',
          'A store with a URL has no folder. Say which folder the command runs in.',
        );
      const usual = isFolder(store.path) ? store.path : dirname(store.path);
      const resume = command === null ? null : { command: command.trim(), folder: folder ?? usual };
      if (resume) checkCommand(resume);
      if (resume && resume.folder !== '{cwd}' && !isFolder(resume.folder))
        throw new StepbackError('not-found', `${resume.folder}: There is no such folder.`);
      writeResumeCommand(library, store.id, resume);
      context.announce([]);
      return resume;
    },

    'resume.get': ({ sessionId }) => describe(requireSession(library, sessionId)),

    'resume.guidance': ({ sessionId }) => {
      const session = requireSession(library, sessionId);
      if (whyNotResumable(library, session)) return null;
      return sourceNamed(context.sources, session.source).guidanceFor?.(targetOf(library, session)) ?? null;
    },

    'resume.start': async ({ sessionId }) => {
      const session = requireSession(library, sessionId);
      const launch = launchOf(library, session);
      if (!launch) throw new StepbackError('unsupported', "This session's store has no resume command.");
      return runAlone(session.id, (changed) => WatchedProgram.start(launch, inLibrary(machine.env), changed));
    },

    'resume.stop': ({ sessionId }) => {
      programs.get(requireSession(library, sessionId).id)?.stop();
      return null;
    },

    'resume.planReply': async ({ sessionId, fork }) => {
      const session = requireSession(library, sessionId);
      const plan = await planReply(session, fork);
      if (fork || !plan.obstacle) return plan;
      const asFork = { nativeId: session.nativeId, cwd: session.cwd, pathIsChoosable: false };
      return { ...plan, forkHelps: Boolean(session.imported || (await planReply(session, asFork)).route) };
    },

    'resume.reply': ({ sessionId, text, accept }) => {
      const { id, store } = requireSession(library, sessionId);
      if (text.trim() === '') throw new StepbackError('invalid', 'The reply is empty.');
      return runAlone(id, async (changed) => {
        // The agent may have deleted or archived the session since it was last read.
        await syncStores(context, store ? [store] : []);
        const session = requireSession(library, id);
        const route = await routeFor(session, text);
        if (!route) throw new StepbackError('unsupported', TAKES_NO_PROMPT);
        requireAccepted(session, route, accept);
        const { launch, startTurn, env, input } = route;
        const program = startTurn
          ? servedRun(launch, await startTurn(text), changed)
          : await WatchedProgram.start(launch, inLibrary(env), changed, input);
        program.run.prompt = text;
        return program;
      });
    },
  };
}
