import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { expect, test } from './support/fixtures.ts';
import { addStore, button, openSession, steps } from './support/screens.ts';

test('a Claude Code session grows live, is kept when it is deleted, and is restored', async ({
  window,
  scratch,
}) => {
  const root = join(scratch.home, '.claude');
  const file = transcriptIn(root);
  file.user('Run the tests');
  await addStore(window, root);
  await openSession(window, 'Run the tests');

  file.call('m1', 'call', 'Bash', { command: 'npm test' });
  file.result('call', 'Exit code 3\nTwo failed', {}, true);
  await steps(window).filter({ hasText: 'npm test' }).click();
  await expect(window.getByRole('article', { name: 'Tool: Bash' })).toContainText(/exit 3.*Two failed/);

  const original = readFileSync(file.path, 'utf8');
  rmSync(file.path);
  await expect(window.getByText('kept by Stepback').first()).toBeVisible();
  await button(window, /^Restore/).click();
  await button(window.getByRole('dialog'), /^Restore/).click();
  await expect(window.getByRole('dialog')).toContainText(`/home/dev/app && claude --resume ${SESSION}`);
  expect(readFileSync(file.path, 'utf8')).toBe(original);
});
