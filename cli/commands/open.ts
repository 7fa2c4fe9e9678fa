import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { resolveLibraryPath } from '#core/library/location.ts';
import { StepbackError } from '#shared/errors.ts';
import { PACKAGE_FOLDER } from '../package-folder.ts';

/** Opens the window, and lasts until it is closed. */
export async function open(library: string | undefined): Promise<void> {
  const launcher = join(PACKAGE_FOLDER, 'scripts', 'open.js');
  if (!existsSync(launcher)) {
    throw new StepbackError('unsupported', 'This copy has no window. "stepback --help" lists its commands.');
  }
  const child = spawn(process.execPath, [launcher, `--library=${resolveLibraryPath(library)}`], {
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  process.exitCode = child.exitCode ?? 1;
}
