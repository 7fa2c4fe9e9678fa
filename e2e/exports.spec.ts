import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceInStore } from '#testing/altered-store.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import * as screen from './support/screens.ts';

const { button } = screen;
const PASSWORD = 'Q7Zk2X';

function leakyStore(scratch): string {
  const store = scratch.copyFixture('langgraph/py.sqlite');
  replaceInStore(store, 'What is the weather', `pg://u:${PASSWORD}@db`.padEnd('What is the weather'.length));
  return store;
}

test('a selection is masked in the window, and dropped on another library', async ({
  launch,
  cli,
  scratch,
}) => {
  await cli('add', leakyStore(scratch), scratch.copyFixture('ares/checkpoints'));
  const total = (await cli('sessions')).length;
  const app = await launch();
  const { window } = app;
  const rows = screen.sessionRows(window);
  await rows.first().getByRole('checkbox').click();
  await rows.nth(2).click({ modifiers: ['Shift'] });
  await rows.nth(1).click({ modifiers: ['ControlOrMeta'] });
  await expect(window.getByText('2 selected')).toBeVisible();
  await expectAccessible(window);
  await window.keyboard.press('ControlOrMeta+a');
  await expect(window.getByText(`${total} selected`)).toBeVisible();
  await button(window, 'Export selected').click();

  const dialog = window.getByRole('dialog', { name: `Export ${total} sessions` });
  await expect(dialog).toContainText('This export holds 1 likely secret.');
  await expect(dialog.getByRole('radio', { name: 'Native' })).toBeDisabled();
  await dialog.getByRole('checkbox', { name: 'Mask secrets' }).check();
  await expect(dialog).toContainText('1 likely secret will be masked. Masking is best effort');
  await expect(dialog.getByRole('list', { name: 'Likely secrets' })).toContainText('********@db');
  await expect(dialog).not.toContainText(PASSWORD);
  await expectAccessible(window);
  const path = join(scratch.folder, 'report.json');
  await app.answerSaveDialog(path);
  await button(dialog, 'Save…').click();
  await expect(dialog).toBeHidden();
  expect(readFileSync(path, 'utf8')).not.toContain(PASSWORD);

  await app.answerOpenDialog(path);
  await app.menu('import-bundle');
  await expect(screen.messages(window)).toContainText(
    `${total} sessions skipped. The library already has it`,
  );
  await app.close();

  const { window: other } = await launch({ env: { STEPBACK_LIBRARY: join(scratch.folder, 'other.sqlite') } });
  await expect(button(other, 'Load examples')).toBeVisible();
  await screen.dropFiles(other, path);
  await expect(screen.messages(other)).toContainText(`Imported ${total} sessions`);
  await expect(screen.sessionRows(other).filter({ hasText: 'imported · redacted' })).toHaveCount(total);
  await screen.openSession(other);
  await button(other, 'Fork').click();
  await expect(other.getByRole('dialog')).toContainText('This run was imported');
});

test('the command line warns, masks, imports and refuses', async ({ cli, scratch }) => {
  await cli('add', leakyStore(scratch));
  const sessions = await cli('sessions');
  const ids = sessions.map(({ id }) => id);
  const plain = await cli.run(['export', ...ids]);
  expect(plain.stderr).toBe(
    'Warning: this export holds 1 likely secret (Password in a URL). Use --redact to mask secrets.\n',
  );
  const masked = await cli.run(['export', ...ids, '--redact', '--format', 'markdown']);
  expect(masked.stdout).toContain('pg://u:******@db');
  expect(masked.stderr).toContain('best effort');

  const other = ['--library', join(scratch.folder, 'other.sqlite')];
  const path = join(scratch.folder, 'all runs é');
  writeFileSync(path, plain.stdout.replace('"version":1', '"version":2'));
  expect(await cli.run([...other, 'import', path])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('newer Stepback'),
  });
  writeFileSync(path, plain.stdout);
  const checkpoints = sessions.reduce((count, session) => count + session.checkpointCount, 0);
  expect(await cli(...other, 'import', path)).toMatchObject({
    sessions: ids.length,
    checkpoints,
    problems: [],
  });
  expect(await cli(...other, 'search', PASSWORD)).toHaveLength((await cli('search', PASSWORD)).length);
  expect((await cli.run([...other, 'import', path])).stdout).toContain(`${ids[0]}  unchanged`);
  expect((await cli.run([...other, 'export', ...ids])).stdout).toBe(plain.stdout);
  expect(await cli(...other, 'pending')).toEqual([]);
});
