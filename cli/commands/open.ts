import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { resolveLibraryPath } from '#core/library/location.ts';
import { PACKAGE_FOLDER } from '../package-folder.ts';
import type { GlobalOptions } from '../run.ts';
import { hasDesktop } from '../serve/open-browser.ts';

const LAUNCHER = join(PACKAGE_FOLDER, 'scripts', 'open.js');
const ELECTRON = join(PACKAGE_FOLDER, 'node_modules', 'electron');

/** Opens the window, and lasts until it is closed. Where there can be no window, it serves the page. */
export async function open(options: GlobalOptions): Promise<void> {
  if (!hasDesktop() || !existsSync(LAUNCHER) || !existsSync(ELECTRON)) {
    const { serve } = await import('./serve.ts');
    // An editor's remote terminal sets BROWSER to a program that opens the page on the user's own machine.
    return serve({ ...options, open: hasDesktop() || Boolean(process.env.BROWSER) });
  }
  const child = spawn(process.execPath, [LAUNCHER, `--library=${resolveLibraryPath(options.library)}`], {
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  await once(child, 'exit');
  process.exitCode = child.exitCode ?? 1;
}
