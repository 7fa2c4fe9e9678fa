import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { chromiumOptions } from './scripts/lib/chromium.js';
import { inScene } from './testing/components/scene-command.ts';

const COMPONENTS = join(import.meta.dirname, 'testing', 'components');
const WAIT_MS = 30_000;

const UNIT = { include: ['{shared,core,cli,agent,electron,renderer,scripts}/**/*.test.ts'], exclude: [] };
/** What `test:quick` runs. It must stay under a minute on two cores. */
const QUICK = {
  include: [
    '{shared,cli,agent,electron,renderer,scripts}/**/*.test.ts',
    'core/{io,library}/**/*.test.ts',
    'core/features/{approvals,forks,resume,sessions}/**/*.test.ts',
    'core/features/exchange/releases.test.ts',
  ],
  exclude: [
    '**/{real-bash,surface}.test.ts',
    'core/library/{access,backup,deletion,holdings,overview}.test.ts',
    'core/library/search/**',
  ],
};

/**
 * Loading the engine takes longer than most files' tests, so files share a process. The exceptions replace a module,
 * or start many programs, which takes several times as long from a process that has grown large.
 */
const NEEDS_OWN_PROCESS = /vi\.mock\(|#testing\/(recorded-bash|rewind-scene|snapshot-scene|snapshots)\.ts/;

function unitProjects({ include, exclude }: { include: string[]; exclude: string[] }) {
  const files = globSync(include, { cwd: import.meta.dirname, exclude });
  const isApart = (file: string) =>
    NEEDS_OWN_PROCESS.test(readFileSync(join(import.meta.dirname, file), 'utf8'));
  return [false, true].map((isolate) => ({
    extends: true as const,
    test: {
      name: isolate ? 'unit-isolated' : 'unit',
      include: files.filter((file) => isApart(file) === isolate).map((file) => file.replaceAll('\\', '/')),
      isolate,
      // Last, because they keep every core busy even when the end-to-end tests have finished.
      sequence: { groupOrder: 1 },
      setupFiles: ['testing/scratch-home.ts'],
    },
  }));
}

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: '100%',
    // Generous, because a timeout here only guards against a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: WAIT_MS, interval: 25 } },
    projects: [
      ...unitProjects(mode === 'quick' ? QUICK : UNIT),
      {
        extends: true,
        resolve: { alias: [{ find: /^zustand$/, replacement: join(COMPONENTS, 'zustand.ts') }] },
        // The React that ships. The checks of its development build would double the time of these tests.
        oxc: { jsx: { development: false } },
        optimizeDeps: {
          rolldownOptions: { transform: { define: { 'process.env.NODE_ENV': '"production"' } } },
        },
        test: {
          name: 'components',
          include: ['renderer/**/*.test.tsx'],
          globalSetup: join(COMPONENTS, 'global-setup.ts'),
          setupFiles: [join(COMPONENTS, 'setup.ts')],
          // Loading the renderer takes longer than most tests, so a tab does it once.
          isolate: false,
          browser: {
            enabled: true,
            headless: true,
            provider: playwright({ launchOptions: chromiumOptions(), actionTimeout: WAIT_MS }),
            instances: [{ browser: 'chromium' }],
            commands: { inScene },
            // As in the end-to-end tests, a name matches in part unless it says `exact`.
            locators: { exact: false },
          },
        },
      },
    ],
  },
}));
