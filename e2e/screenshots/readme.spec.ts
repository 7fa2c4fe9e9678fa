import { join } from 'node:path';
import { ROOT } from '../../bin/newer-node.js';
import { expect, test } from '../support/fixtures.ts';
import { approvalCard, button } from '../support/screens.ts';

test("the README's picture: the demo, waiting", async ({ window }) => {
  await window.setViewportSize({ width: 1200, height: 680 });
  await button(window, 'Try a demo').click();
  await expect(button(approvalCard(window), 'Approve')).toBeEnabled();
  await window.mouse.move(0, 0);
  await window.screenshot({ path: join(ROOT, 'docs', 'screenshot.png'), animations: 'disabled' });
});
