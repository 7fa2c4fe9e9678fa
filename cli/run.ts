import { join } from 'node:path';
import type { Command } from 'commander';
import type { Engine } from '#core/engine.ts';
import { printJson, printNote, printText } from './output.ts';
import { COMMAND_PATH, PACKAGE_FOLDER } from './package-folder.ts';
import { showProgress } from './progress.ts';

export interface GlobalOptions {
  library?: string;
  json?: boolean;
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

/** A commander action that loads its handler and the engine only when it runs. */
export function withEngine<Args extends unknown[]>(load: () => Promise<Handler<Args>>) {
  return async function (this: Command, ...args: Args): Promise<void> {
    const { library, json } = this.optsWithGlobals<GlobalOptions>();
    const [handler, { openEngine }, { resolveLibraryPath }] = await Promise.all([
      load(),
      import('#core/engine.ts'),
      import('#core/library/location.ts'),
    ]);
    const engine = openEngine({
      libraryPath: resolveLibraryPath(library),
      examplesPath: join(PACKAGE_FOLDER, 'examples'),
      commandPath: COMMAND_PATH,
      actor: 'cli',
    });
    const endProgress = showProgress(engine);
    try {
      const report = await handler(engine, ...args).finally(endProgress);
      if (!report) return;
      if (report.failed) process.exitCode = 1;
      for (const note of report.notes ?? []) printNote(note);
      if (json) printJson(report.json);
      else printText(report.text());
    } finally {
      await engine.close();
    }
  };
}
