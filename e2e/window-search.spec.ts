import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import { button, goTo, selectedStep, sessionRows } from './support/screens.ts';

const marked = (window: Page) =>
  window.evaluate(() => [...(CSS.highlights.get('found') ?? [])].map((range) => String(range)));

test('a hit opens on its step, where find goes on, all by keyboard', async ({ launch, scratch, cli }) => {
  const root = join(scratch.folder, 'claude');
  const run = transcriptIn(root);
  run.user('Why does 设置 fail to load?');
  run.call('m1', 'first', 'Bash', { command: 'npm test' });
  run.result('first', `${'passed\n'.repeat(100)}ENOENT: <b>src/app_config.ts</b>`, {}, true);
  for (let index = 0; index < 80; index++) run.say(`filler${index}`, `Checking module ${index}`);
  run.say('m2', 'The ENOENT is fixed.');
  await cli('add', root);
  const app = await launch();
  const { window } = app;
  const { keyboard } = window;
  const box = window.getByRole('combobox', { name: 'Search all sessions' });
  const hits = window.getByRole('listbox', { name: 'Matching steps' }).getByRole('option');
  const count = window.getByRole('search', { name: 'Filters' }).getByRole('status');

  await expect(sessionRows(window)).toHaveCount(1);
  await app.menu('show-search');
  await expect(box).toBeFocused();
  await expectAccessible(window);
  await keyboard.type('"enoent');
  await expect(hits).toHaveText([/The ENOENT is fixed/, /Tool result.*<b>src\/app_config.ts<\/b>/]);
  await expect(count).toHaveAttribute('aria-busy', 'false');
  await expectAccessible(window);
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');

  const find = window.getByRole('search', { name: 'This session' });
  await expect(selectedStep(window)).toContainText('npm test');
  await expect(find.getByRole('status')).toHaveText('1 of 2 steps');
  await expect(window.getByRole('tabpanel')).toContainText('app_config.ts');
  await expect.poll(() => marked(window)).toEqual(['ENOENT']);
  await expectAccessible(window);
  await keyboard.press('ControlOrMeta+f');
  await keyboard.press('Enter');
  await expect(selectedStep(window)).toContainText('is fixed');
  await keyboard.press('ControlOrMeta+a');
  await keyboard.insertText('设置');
  await expect(selectedStep(window)).toContainText('fail to load');

  // A step that arrives is counted, and does not move the selection.
  run.say('m3', '设置已修复');
  await expect(find.getByRole('status')).toHaveText('1 of 2 steps');
  await keyboard.press('Escape');
  await expect(find).toBeHidden();
  await expect(window.getByRole('listbox', { name: 'Timeline' })).toBeFocused();
  expect(await marked(window)).toEqual([]);

  await window.goBack();
  await expect(hits.nth(1)).toHaveAttribute('aria-selected', 'true');
  await window.getByLabel('Kind').selectOption('assistant');
  await expect(hits).toHaveText([/is fixed/]);
  await box.fill('checking');
  await expect(count).toHaveText('30+ steps');
  await expect(async () => {
    await keyboard.press('PageDown');
    await expect(count).toHaveText('80 steps', { timeout: 200 });
  }).toPass();
  await box.fill('foo(');
  await expect(window.getByRole('heading', { name: 'No step matches' })).toBeVisible();
  await box.fill('*');
  await expect(window.getByText('Punctuation alone')).toBeVisible();
});

test('a session is renamed and pinned', async ({ launch, scratch, cli }) => {
  await cli('add', scratch.copyFixture('ares/checkpoints'));
  const { window } = await launch();
  const { id, title } = (await cli('sessions')).at(-1);
  await sessionRows(window).last().click();
  const rename = async (text: string, key: string) => {
    await button(window, 'Rename').click();
    await window.getByLabel('Title').fill(text);
    await expectAccessible(window);
    await window.keyboard.press(key);
  };
  const heading = window.getByRole('heading', { level: 1 });
  await rename('Dropped', 'Escape');
  await expect(heading).toHaveText(title);
  await rename('Flaky build', 'Enter');
  await expect(heading).toHaveText('Flaky build');
  await button(window, /^Pin/).click();
  await goTo(window, 'Sessions');
  await expect(sessionRows(window).first()).toContainText(/Flaky build.*pinned/);

  expect(await cli('rename', id, '')).toEqual({ id, title, pinned: true });
  await cli('pin', id, '--remove');
  await expect(sessionRows(window).filter({ hasText: /Flaky build|pinned/ })).toHaveCount(0);
});
