import { once } from 'node:events';
import { resolve } from 'node:path';
import { startProgram } from '#core/features/resume/program.ts';
import { lockSession } from '#core/features/resume/session-lock.ts';
import type { Engine } from '#core/host/engine.ts';
import { StepbackError } from '#shared/errors.ts';
import { CONTINUE, exitText, type Launch, type ResumeCommand } from '#shared/model/resume.ts';
import { printNote, printText } from '../output.ts';
import { finishIndex } from '../progress.ts';
import type { Invoked, Report } from '../run.ts';
import { inline, labelled } from '../text/layout.ts';
import { findStore, syncFor } from './stores.ts';
import { reply } from './reply.ts';

function commandReport(resume: ResumeCommand | null): Report {
  return {
    json: resume,
    text: () =>
      resume
        ? labelled([
            ['Command', resume.command],
            ['Runs in', resume.folder],
          ])
        : 'This store has no resume command.',
  };
}

export async function resumeCommand(
  engine: Engine,
  idOrPath: string,
  command: string | undefined,
  options: { in?: string; clear?: boolean },
): Promise<Report> {
  const store = await findStore(engine, idOrPath);
  if (options.clear && command !== undefined)
    throw new StepbackError('invalid', 'Give a command or --clear, not both.');
  if (options.clear)
    return commandReport(await engine.call('resume.set', { storeId: store.id, command: null }));
  if (command === undefined && options.in === undefined) return commandReport(store.resume);
  const folder = options.in === '{cwd}' ? options.in : resolve(options.in ?? '.');
  const input = { storeId: store.id, command: command ?? store.resume?.command ?? '', folder };
  return commandReport(await engine.call('resume.set', input));
}

export async function isHosted(engine: Engine, sessionId: string): Promise<boolean> {
  return (await engine.call('resume.get', { sessionId })).hosted;
}

export async function requireLaunch(engine: Engine, sessionId: string): Promise<Launch> {
  const { launch, obstacle } = await engine.call('resume.get', { sessionId });
  if (launch) return launch;
  const unset = 'This session\'s store has no resume command. Set one with "stepback resume-command".';
  throw new StepbackError('unsupported', obstacle ?? unset);
}

/** The program has the terminal, so it can be interactive and Ctrl+C reaches it. With `--json` its output is a note. */
export async function continueAfter(
  engine: Engine,
  sessionId: string,
  invoked: Invoked,
  before?: Report,
): Promise<Report> {
  const { json } = invoked.optsWithGlobals();
  if (before && !json) printText(`${before.text()}\n`);
  if (await isHosted(engine, sessionId)) {
    const report = await reply(engine, sessionId, CONTINUE, {}, invoked);
    return { ...report, json: { ...(before?.json as object), ...(report.json as object) } };
  }
  const launch = await requireLaunch(engine, sessionId);
  const { libraryPath } = await engine.call('app.info', {});
  const release = lockSession(libraryPath, (await engine.call('sessions.get', { id: sessionId })).id);
  printNote(inline(`Running ${launch.shown} in ${launch.folder}`));
  const env = { ...process.env, STEPBACK_LIBRARY: libraryPath };
  const child = await startProgram(launch, { env, stdio: [0, json ? 2 : 1, 2] });
  const pass = (signal: NodeJS.Signals): void => {
    // A terminal has already sent its Ctrl+C to both.
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  };
  process.on('SIGINT', pass).on('SIGTERM', pass);
  const [exitCode, signal] = (await once(child, 'exit')) as [number | null, string | null];
  release();
  process.off('SIGINT', pass).off('SIGTERM', pass);
  await syncFor(engine, sessionId);
  await finishIndex(engine);
  const run = { ...launch, exitCode, signal };
  return {
    json: { ...(before?.json as object), run },
    text: () => `${exitText(run)}.`,
    failed: exitCode !== 0,
  };
}

export function continueSession(
  engine: Engine,
  sessionId: string,
  _options: object,
  invoked: Invoked,
): Promise<Report> {
  return continueAfter(engine, sessionId, invoked);
}
