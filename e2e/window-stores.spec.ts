import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import * as screen from './support/screens.ts';
import { button, goTo, sessionRows } from './support/screens.ts';

test('a newcomer tries the examples, then adds stores in every way', async ({ launch, scratch }) => {
  const usual = join(scratch.home, '.ares', 'checkpoints');
  cpSync(scratch.copyFixture('ares/checkpoints'), usual, { recursive: true });
  const app = await launch();
  const { window } = app;
  const welcome = window.getByRole('heading', { name: 'Welcome to Stepback' });
  await expect(window.getByRole('list', { name: 'Found stores' })).toContainText(usual);
  await expect(window.getByText('Redis is not read')).toBeVisible();
  expect((await app.call('sessions.list')).total).toBe(0);
  await expectAccessible(window);

  await button(window, 'Load examples').click();
  await expect(sessionRows(window).first()).toContainText('example');
  await expect(
    sessionRows(window).filter({ hasNot: window.getByText('example', { exact: true }) }),
  ).toHaveCount(0);
  await button(window, 'Remove examples…').click();
  await button(window, 'Remove examples').click();
  await expect(welcome).toBeVisible();

  await button(window, `Add ${usual}`).click();
  await button(window, '3 sessions').click();
  await expect(sessionRows(window)).toHaveCount(3);

  await screen.dropFiles(window, scratch.copyFixture('enact/runs/report.jsonl'));
  await expect(sessionRows(window)).toHaveCount(4);

  await app.answerOpenDialog(scratch.copyFixture('langgraph/js.sqlite'));
  await button(window, 'Add store').click();
  await button(window, 'Choose file…').click();
  await expect(screen.messages(window)).toContainText('Read 14 new sessions and 88 steps.');
  await expect(window.getByRole('main').getByRole('status')).toHaveText('18 sessions');

  await goTo(window, 'Usage');
  await window.getByRole('radio', { name: 'Source' }).click();
  const usage = window.getByRole('row', { name: 'LangGraph' }).getByRole('cell');
  await expect(usage).toHaveText(['27', '5,836', '6,272', '0', '719', '12,827', '51.8%', /\w/]);
  await expectAccessible(window);

  await goTo(window, 'Stores');
  const ares = window
    .getByRole('list', { name: 'Stores', exact: true })
    .getByRole('listitem')
    .filter({ hasText: usual });
  await expect(ares).toContainText(/stepback\S* gate/);
  await expectAccessible(window);
  await button(ares, 'Remove').click();
  await expect(ares).toBeHidden();
  await goTo(window, 'Sessions');
  await expect(window.getByRole('main').getByRole('status')).toHaveText('18 sessions');

  await goTo(window, 'Settings');
  await expectAccessible(window);
  await window.getByRole('radio', { name: 'Light' }).click();
  await window.reload();
  await expect(window.getByRole('radio', { name: 'Light' })).toBeChecked();
  await expect(window.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
});
