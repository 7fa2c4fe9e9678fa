import { test as base } from '../../support/fixtures.ts';
import { setUpCodex, type Codex, type Dialect } from './launcher.ts';
import { startModelServer, type ModelServer } from './model-server.ts';

export { expect } from '@playwright/test';

interface Fixtures {
  model: ModelServer;
  /** Installs a release if need be, and gives it a root in the scratch HOME. */
  setUp: (dialect?: Dialect, settings?: Record<string, string | boolean>) => Promise<Codex>;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  model: async ({}, provide) => {
    const model = await startModelServer();
    await provide(model);
    await model.close();
  },

  setUp: async ({ scratch, start, model }, provide) => {
    await provide((dialect, settings) => setUpCodex({ scratch, start, model }, dialect, settings));
  },
});
