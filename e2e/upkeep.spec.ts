import { copyFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import { button, goTo, messages, openSession, sessionRows } from './support/screens.ts';

test('backing up, deleting, excluding and removing in the window', async ({ scratch, cli, launch }) => {
  await cli('add', scratch.copyFixture('stepback/runs'), scratch.copyFixture('claude-code/root'));
  const { length: count } = await cli('sessions');
  const { window, answerSaveDialog } = await launch();
  const confirm = (name) => button(window.getByRole('dialog'), name).click();

  await goTo(window, 'Settings');
  await expect(window.getByRole('list', { name: 'Disk use' })).toContainText(/Claude Code.*\d KB/);
  const backup = join(scratch.folder, 'backup.sqlite');
  await answerSaveDialog(backup);
  await button(window, 'Back up…').click();
  await expect(messages(window)).toContainText('Backed up');
  await expectAccessible(window);

  await openSession(window, 'Readme review');
  await button(window, 'Delete session…').click();
  await expectAccessible(window);
  await confirm('Delete session');
  await expect(sessionRows(window)).toHaveCount(count - 1);

  await goTo(window, 'Settings');
  await window.getByLabel('Project to exclude').selectOption('/home/dev/cart');
  await button(window, 'Exclude…').click();
  await confirm('Exclude project');
  await expect(window.getByRole('list', { name: 'Disk use' })).not.toContainText('Stepback client');
  await button(window, 'Read it again').click();
  await expect(window.getByRole('list', { name: 'Disk use' })).toContainText('Stepback client');

  await goTo(window, 'Stores');
  await button(
    window.getByRole('listitem').filter({ hasText: 'Claude Code' }),
    'Remove with its history…',
  ).click();
  await confirm('Delete history');
  await goTo(window, 'Sessions');
  await expect(sessionRows(window)).toHaveCount(1);

  const restored = join(scratch.folder, 'library.sqlite');
  copyFileSync(backup, restored);
  expect(await cli('--library', restored, 'sessions')).toHaveLength(count);
});

test('delete wants confirming, and doctor names each fault', async ({ scratch, cli }) => {
  const store = scratch.copyFixture('stepback/runs');
  await cli('add', store);
  expect((await cli.run(['delete', 'cart'])).code).toBe(2);
  expect((await cli('delete', 'cart', '--yes')).sessionIds).toHaveLength(1);
  expect(await cli('doctor')).toMatchObject({ ok: true });
  expect(await cli('sessions')).toEqual([]);

  writeFileSync(join(store, 'bad.jsonl'), 'oops\n');
  expect(await cli.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fault .*bad.jsonl: Line 1/),
  });
  truncateSync(scratch.library, 0);
  expect(await cli.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('The library is damaged'),
  });
});
