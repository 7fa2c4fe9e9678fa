import { chromium, type Page } from '@playwright/test';
import { debianPackages } from '../../scripts/lib/debian.js';
import { SANDBOX_ARGS } from '../../scripts/lib/electron.js';
import { findOnPath } from '../../scripts/lib/run.js';
import { test as base } from './fixtures.ts';

export const test = base.extend<{ tab: Page }>({
  /** An empty tab of the system's Chromium, or of Chrome where there is none. */
  tab: [
    async ({ scratch }, provide) => {
      if (!findOnPath('chromium')) await debianPackages('chromium');
      const executablePath = findOnPath('chromium');
      const browser = await chromium.launch({
        ...(executablePath ? { executablePath } : { channel: 'chrome' }),
        chromiumSandbox: SANDBOX_ARGS.length === 0,
        env: scratch.env,
      });
      await provide(await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] }));
      await browser.close();
    },
    { timeout: 900_000 },
  ],
});
