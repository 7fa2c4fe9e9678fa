// Follows each walkthrough, and takes its pictures on the way. The README shows one of them.
import { ROOT } from '../../bin/newer-node.js';
import { expect } from '../support/fixtures.ts';
import { ALL } from '../walkthroughs/all.ts';
import { test } from '../walkthroughs/reader.ts';

/** Runs in the page. */
function replaceInTexts(replacements: string[][]): void {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode());)
    for (const [found, shown] of replacements) text.nodeValue = text.nodeValue.replaceAll(found, shown);
}

for (const walkthrough of ALL) {
  test(walkthrough.name, ({ walk, scratch }) =>
    walk(walkthrough, async (path, subject) => {
      const window = 'page' in subject ? subject.page() : subject;
      await window.mouse.move(0, 0);
      // A request takes no decision for a moment after it appears.
      await expect(window.locator('fieldset[aria-disabled], .loading')).toHaveCount(0);
      await window.evaluate(replaceInTexts, [
        [scratch.home, '~'],
        [ROOT, '~/stepback'],
      ]);
      await subject.screenshot({ path, animations: 'disabled', style: '.toasts { display: none }' });
    }),
  );
}
