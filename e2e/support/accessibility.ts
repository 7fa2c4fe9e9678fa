import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** Runs axe on what is on screen, in both themes. */
export async function expectAccessible(window: Page): Promise<void> {
  if (!(await window.evaluate(() => 'axe' in globalThis))) await window.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark'] as const) {
    await window.emulateMedia({ colorScheme });
    const found = await window.evaluate(
      async (rules) => {
        const { violations } = await globalThis.axe.run({ ...rules, resultTypes: ['violations'] });
        return violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
        );
      },
      colorScheme === 'dark' ? { runOnly: 'color-contrast' } : {},
    );
    expect.soft(found, `axe, ${colorScheme}`).toEqual([]);
  }
}
