import type { Engine } from '#core/host/engine.ts';
import { StepbackError } from '#shared/errors.ts';
import { exitText, type ProgramRun } from '#shared/model/resume.ts';
import { withoutTerminalCodes } from '#shared/terminal-text.ts';
import { confirm } from '../ask.ts';
import { printNote, printText } from '../output.ts';
import { finishIndex } from '../progress.ts';
import type { Invoked, Report } from '../run.ts';
import { inline } from '../text/layout.ts';

/** Ctrl+C stops the run, and a second one kills it. */
async function untilEnded(engine: Engine, sessionId: string): Promise<ProgramRun> {
  const stop = (): void => void engine.call('resume.stop', { sessionId });
  const { promise, resolve, reject } = Promise.withResolvers<ProgramRun>();
  const look = (): void =>
    void engine
      .call('resume.get', { sessionId })
      .then(({ run }) => run?.state === 'ended' && resolve(run), reject);
  const unsubscribe = engine.subscribe(({ type }) => type === 'program' && look());
  process.on('SIGINT', stop).on('SIGTERM', stop).on('SIGHUP', stop);
  look();
  return promise.finally(() => {
    unsubscribe();
    process.off('SIGINT', stop).off('SIGTERM', stop).off('SIGHUP', stop);
  });
}

export async function reply(
  engine: Engine,
  sessionId: string,
  text: string,
  { yes = false }: { yes?: boolean },
  invoked: Invoked,
): Promise<Report> {
  const { route, obstacle } = await engine.call('resume.planReply', { sessionId });
  if (obstacle) throw new StepbackError('unsupported', obstacle);
  if (route) {
    const { via, launch, warnings, toAccept } = route;
    for (const warning of warnings) printNote(inline(warning));
    const how =
      via === 'server' ? `goes through ${launch.shown}` : `runs ${launch.shown} in ${launch.folder}`;
    printNote(inline(`The reply ${how}`));
    if (toAccept)
      await confirm('Use this command for replies, now and later?', yes, 'The reply was not sent.');
  }
  await engine.call('resume.reply', { sessionId, text, accept: route?.toAccept ?? undefined });
  const { words, folder, shown, exitCode, signal, output } = await untilEnded(engine, sessionId);
  const printed = withoutTerminalCodes(output).trimEnd();
  if (printed && invoked.optsWithGlobals().json) printNote(printed);
  else if (printed) printText(printed);
  await engine.call('stores.sync', {});
  await finishIndex(engine);
  const run = { words, folder, shown, exitCode, signal };
  return { json: { run }, text: () => `${exitText(run)}.`, failed: exitCode !== 0 };
}
