import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';

const MINUTE = 60_000;

// Timeouts are generous, because they only guard against a hang.
export default defineConfig({
  globalSetup: './e2e/support/global-setup.ts',
  // Node strips their types itself, where Playwright would compile the engine again in each worker.
  build: { external: ['agent', 'core', 'shared'].map((folder) => `**/${folder}/**/*.ts`) },
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  // Most of a test is spent waiting on another process, so even two cores keep three busy.
  workers: Math.max(3, availableParallelism() >> 1),
  reporter: 'list',
  expect: { timeout: MINUTE / 2 },
  projects: [
    {
      name: 'e2e',
      testDir: 'e2e',
      testIgnore: /e2e[\\/](install|peers|packaged|screenshots)[\\/]/,
      timeout: 3 * MINUTE,
    },
    // A first run compiles Rust crates.
    { name: 'peers', testDir: 'e2e/peers', timeout: 90 * MINUTE, workers: 1, fullyParallel: false },
    { name: 'install', testDir: 'e2e/install', timeout: 30 * MINUTE, workers: 1, fullyParallel: false },
    { name: 'packaged', testDir: 'e2e/packaged', timeout: 3 * MINUTE },
    { name: 'screenshots', testDir: 'e2e/screenshots', timeout: 3 * MINUTE },
  ].map((project) => ({ ...project, testMatch: '*.spec.ts' })),
});
