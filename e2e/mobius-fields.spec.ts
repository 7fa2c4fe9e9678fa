import { readFileSync } from 'node:fs';
import { expect, test } from './support/fixtures.ts';
import { openSession, openTab } from './support/screens.ts';

test('each field of a mobius checkpoint is named in the window and in show --json', async ({
  cli,
  launch,
  scratch,
}) => {
  const checkpoint = JSON.parse(readFileSync(scratch.copyFixture('mobius/0.15.19/checkpoint.json'), 'utf8'));
  const names = Object.keys(checkpoint);
  expect(names).toHaveLength(20);
  await cli('add', scratch.copyFixture('mobius/0.15.19/checkpoints.sqlite3'));
  const { fields } = await cli('show', (await cli('checkpoints', checkpoint.session_id)).at(-1).id);
  expect(fields.map(({ name }) => name)).toEqual(expect.arrayContaining(names));

  const { window } = await launch();
  await openSession(window, 'Keep the log');
  await expect(window.getByText('1 queued message')).toBeVisible();
  const tab = await openTab(window, 'Session');
  await expect(tab).toContainText('The part that no step explains');
  const labels = (await tab.getByRole('term').allTextContents()).map((label) => label.toLowerCase());
  expect(labels).toEqual(expect.arrayContaining(names.map((name) => name.replaceAll('_', ' '))));
});
