import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,core,cli,agent,electron,renderer,scripts}/**/*.test.{ts,tsx}'],
    maxWorkers: '100%',
    setupFiles: ['testing/scratch-home.ts'],
    // Generous, because a timeout here only guards against a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
  },
});
