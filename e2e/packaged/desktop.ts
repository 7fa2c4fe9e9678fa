// The desktop app as a user has it: unpacked from what ships, on a machine with no Node.
import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { launcherPath } from '#core/host/launcher/launcher.ts';
import { ROOT } from '../../bin/newer-node.js';
import { SANDBOX_ARGS } from '../../scripts/lib/electron.js';
import { findOnPath } from '../../scripts/lib/run.js';
import { viewerSoon } from '../support/viewers.ts';
import { createCli, type Cli } from '../support/cli.ts';
import { expect, test as base } from '../support/fixtures.ts';
import type { Running } from '../support/processes.ts';
import { requireScratch } from '../support/scratch.ts';

const SYSTEM = join(process.env.SystemRoot ?? '', 'System32');
const LAYOUT = {
  linux: { archive: '*.tar.gz', executable: '*/stepback-desktop', resources: 'resources', tar: 'tar' },
  darwin: {
    archive: '*.zip',
    executable: '*.app/Contents/MacOS/Stepback',
    resources: '../Resources',
    tar: 'tar',
  },
  // Git's tar, which may come first on PATH, reads no zip.
  win32: {
    archive: '*.zip',
    executable: 'Stepback.exe',
    resources: 'resources',
    tar: join(SYSTEM, 'tar.exe'),
  },
}[process.platform];

function releaseFiles(pattern: string): string[] {
  return globSync(pattern, { cwd: join(ROOT, 'release') }).map((name) => join(ROOT, 'release', name));
}

export function executableIn(folder: string): string {
  return join(folder, globSync(LAYOUT.executable, { cwd: folder })[0]);
}

export function resourcesOf(executable: string): string {
  return join(dirname(executable), LAYOUT.resources);
}

/** Unpacks this system's archive into a new folder, and gives the app's executable. */
export function unpack(folder: string): string {
  const archives = releaseFiles(LAYOUT.archive);
  expect(archives, 'Run "npm run package" first.').toHaveLength(1);
  mkdirSync(folder);
  execFileSync(LAYOUT.tar, ['-xf', archives[0]], { cwd: folder });
  return executableIn(folder);
}

/** A PATH with only what the launcher, snapshots and the tests use. */
function pathWithoutNode(home: string): string {
  if (process.platform === 'win32') return [SYSTEM, dirname(findOnPath('git.exe'))].join(delimiter);
  const folder = join(home, 'bin');
  mkdirSync(folder);
  for (const name of ['cat', 'git']) symlinkSync(findOnPath(name), join(folder, name));
  return folder;
}

export interface Desktop {
  window: Page;
  close(): Promise<void>;
}

interface Fixtures {
  /** Opens the app. Its fuses refuse the inspector that Playwright's Electron support needs, so only the page is driven. */
  open: (executable?: string) => Promise<Desktop>;
}

export const test = base.extend<Fixtures, { executable: string }>({
  executable: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const folder = mkdtempSync(join(realpathSync(tmpdir()), 'stepback app é-'));
      await provide(process.env.STEPBACK_TEST_INSTALLED ?? unpack(join(folder, 'app')));
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  scratch: async ({ scratch }, provide) => {
    // Windows spells it Path.
    const kept = Object.entries(scratch.env).filter(([name]) => !/^(path$|electron_|node|npm_)/i.test(name));
    await provide({ ...scratch, env: { ...Object.fromEntries(kept), PATH: pathWithoutNode(scratch.home) } });
  },

  /** The launcher, which is there once the app has been opened. */
  cli: async ({ scratch, start }, provide) => {
    await provide(createCli(scratch, start, [launcherPath(scratch.library)]) satisfies Cli);
  },

  open: async ({ scratch, start, executable: shipped }, provide, testInfo) => {
    const windows: Page[] = [];
    await provide(async (executable = shipped) => {
      requireScratch(scratch.env);
      const app: Running = start(executable, [...SANDBOX_ARGS, '--remote-debugging-port=0']);
      const [address] = await app.waitFor(/ws:\/\/127\.0\.0\.1:\S+(?=\s)/);
      const [context] = (await chromium.connectOverCDP(address)).contexts();
      const window = context.pages()[0] ?? (await context.waitForEvent('page'));
      windows.push(window);
      await viewerSoon(scratch.library);
      return {
        window,
        async close() {
          await window.close();
          expect(await app.ended).toMatchObject({ code: 0 });
        },
      };
    });
    if (testInfo.status === testInfo.expectedStatus) return;
    await windows
      .at(-1)
      ?.screenshot({ path: testInfo.outputPath('window.png') })
      .catch(() => {});
  },
});
