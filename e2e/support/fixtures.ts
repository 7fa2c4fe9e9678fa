import { test as base, type Page } from '@playwright/test';
import { launchApp, type App, type LaunchOptions } from './app.ts';
import { createCli, type Cli, type Start } from './cli.ts';
import { startProcess, type ProcessOptions, type Running } from './processes.ts';
import { createScratch, type Scratch } from './scratch.ts';

export { expect } from '@playwright/test';

interface Fixtures {
  scratch: Scratch;
  /** Starts a program in the scratch folder and environment. It is stopped when the test ends. */
  start: Start;
  /** Like `start`, but waits for the program, which must succeed, and gives its standard output. */
  run: (command: string, args: string[], options?: ProcessOptions) => Promise<string>;
  cli: Cli;
  /** Opens the app, for a test that prepares something first or opens it twice. */
  launch: (options?: LaunchOptions) => Promise<App>;
  /** The app, open on the scratch library. */
  app: App;
  /** The window of `app`. */
  window: Page;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  scratch: async ({}, provide) => {
    const scratch = createScratch();
    await provide(scratch);
    scratch.remove();
  },

  start: async ({ scratch }, provide, testInfo) => {
    const started: Running[] = [];
    await provide((command, args, options = {}) => {
      const env = { ...scratch.env, ...options.env };
      const running = startProcess(command, args, { cwd: scratch.folder, ...options, env });
      started.push(running);
      return running;
    });
    await Promise.all(started.map((running) => running.stop()));
    if (testInfo.status === testInfo.expectedStatus) return;
    const body = started.map(({ child, output }) => `$ ${child.spawnargs.join(' ')}\n${output()}`).join('\n');
    await testInfo.attach('programs', { body });
  },

  run: async ({ start }, provide) => {
    await provide(async (command, args, options) => {
      const { code, signal, stdout, stderr } = await start(command, args, { input: '', ...options }).ended;
      if (code !== 0) throw new Error(`${command} ${args.join(' ')}: ${signal ?? code}\n${stdout}${stderr}`);
      return stdout;
    });
  },

  cli: async ({ scratch, start }, provide) => {
    await provide(createCli(scratch, start));
  },

  launch: async ({ scratch }, provide, testInfo) => {
    const apps: App[] = [];
    await provide(async (options) => {
      const app = await launchApp(scratch, options);
      apps.push(app);
      return app;
    });
    for (const [index, { window, close }] of apps.entries()) {
      if (testInfo.status !== testInfo.expectedStatus) {
        // The window may be what failed.
        await window.screenshot({ path: testInfo.outputPath(`window-${index}.png`) }).catch(() => {});
      }
      await close();
    }
  },

  app: async ({ launch }, provide) => {
    await provide(await launch());
  },

  window: async ({ app }, provide) => {
    await provide(app.window);
  },
});
