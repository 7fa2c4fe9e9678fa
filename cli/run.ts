import type { Command } from 'commander';
import type { Engine } from '#core/host/engine.ts';
import { printJson, printNote, printText } from './output.ts';
import { INSTALLATION, WORKER } from './package-folder.ts';
import { showProgress } from './progress.ts';

export interface GlobalOptions {
  library?: string;
  json?: boolean;
}

/** The command that commander passes to a handler, after its options. */
export interface Invoked<Options = unknown> {
  optsWithGlobals(): Options & GlobalOptions;
}

/** What a command has to say, for programs and for people. */
export interface Report {
  json: unknown;
  text(): string;
  /** Lines for standard error. */
  notes?: string[];
  failed?: boolean;
}

/** Gives null when the command has written to standard output itself. */
export type Handler<Args extends unknown[]> = (engine: Engine, ...args: Args) => Promise<Report | null>;

interface EngineUse {
  /** It reads in a thread, whose heap can be kept small as the first thread's cannot. That would slow a short command. */
  readsWholeStores?: boolean;
}

export async function openCommandEngine(
  { library }: GlobalOptions,
  { readsWholeStores }: EngineUse = {},
): Promise<Engine> {
  const [{ openEngine }, { resolveLibraryPath }] = await Promise.all([
    import('#core/host/engine.ts'),
    import('#core/library/location.ts'),
  ]);
  return openEngine({
    libraryPath: resolveLibraryPath(library),
    ...INSTALLATION,
    actor: 'cli',
    workerUrl: readsWholeStores ? WORKER : undefined,
    writerUrl: WORKER,
  });
}

export function printReport(report: Report, { json }: GlobalOptions): void {
  if (report.failed) process.exitCode = 1;
  for (const note of report.notes ?? []) printNote(note);
  if (json) printJson(report.json);
  else printText(report.text());
}

/** A commander action that loads its handler and the engine only when it runs. */
export function withEngine<Args extends unknown[]>(load: () => Promise<Handler<Args>>, use?: EngineUse) {
  return async function (this: Command, ...args: Args): Promise<void> {
    const options = this.optsWithGlobals<GlobalOptions>();
    const [handler, engine] = await Promise.all([load(), openCommandEngine(options, use)]);
    const endProgress = showProgress(engine);
    try {
      const report = await handler(engine, ...args).finally(endProgress);
      if (report) printReport(report, options);
    } finally {
      await engine.close();
    }
  };
}
