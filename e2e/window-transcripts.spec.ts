import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import * as screen from './support/screens.ts';
import { button, openSession, sessionRows, steps } from './support/screens.ts';

/** The rollout file whose id has this part. */
function rollout(store: string, part: string) {
  return join(store, globSync(`sessions/**/*-${part}-*.jsonl`, { cwd: store })[0]);
}

test('tool calls read well, and a deleted transcript is restored', async ({ window, scratch }) => {
  const store = scratch.copyFixture('codex/both-dialects');
  await screen.addStore(window, store);
  const panel = window.getByRole('tabpanel');
  const show = async (step: string) => {
    await steps(window).filter({ hasText: step }).click();
    return panel.getByRole('article', { name: /^Tool:/ }).first();
  };

  await openSession(window, 'Have a subagent');
  await expect(await show('exec_command')).toContainText(/Ran inside this call.*ls/);
  await button(await show('spawn_agent'), /^Subagent/).click();
  await expect(button(window, /^Started by Have a subagent/)).toBeVisible();

  await openSession(window, 'Fix the bug in sum.js');
  await expect(await show('cat missing.txt')).toContainText(/exit 1.*cat missing.txt.*No such file/);
  const patch = await show('apply_patch');
  await expect(patch.locator('.diff-line.removed')).toContainText('a - b');
  await expect(patch.locator('.diff-line.added')).toContainText('a + b');
  await expectAccessible(window);
  await expect((await show('view_image')).getByRole('img', { name: 'Attachment' })).toBeVisible();
  await expect(button(await show('seq 1 9000'), 'Show more')).toBeVisible();

  await openSession(window, 'Notes file');
  const file = rollout(store, 'e757');
  const original = readFileSync(file, 'utf8');
  rmSync(file);
  await expect(window.getByText('kept by Stepback')).toBeVisible();
  await button(window, 'Restore').click();
  await expectAccessible(window);
  await button(window.getByRole('dialog'), 'Restore').click();
  await expect(window.getByRole('dialog', { name: 'Session restored' })).toContainText('codex resume');
  await expectAccessible(window);
  expect(readFileSync(file, 'utf8')).toBe(original);
  await button(window, 'Done').click();
  await expect(window.getByText('kept by Stepback')).toBeHidden();

  await screen.addStore(window, scratch.copyFixture('claude-code/root'));
  await window.getByRole('searchbox').fill('532a7b2a');
  await expect(sessionRows(window)).toHaveCount(1);
  await openSession(window);
  await show('I will look at the code.');
  const read = panel.getByRole('article', { name: 'Tool: Read' }).first();
  await expect(read.locator('.hljs-keyword').first()).toHaveText('export');
});

test('sessions are filtered by project, worktree and branch', async ({ window, scratch, cli }) => {
  // A repository with one linked worktree, as git lays them out.
  const [repository, worktree] = ['shop', 'shop-hotfix'].map((name) => join(scratch.folder, name));
  const link = join(repository, '.git', 'worktrees', 'shop-hotfix');
  for (const folder of [link, worktree]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(link, 'commondir'), '../..\n');
  writeFileSync(join(worktree, '.git'), `gitdir: ${link}\n`);

  const store = scratch.copyFixture('codex/both-dialects');
  for (const [part, cwd, branch] of [
    ['e757', repository, 'main'],
    ['ee71', worktree, 'hotfix'],
  ]) {
    const text = readFileSync(rollout(store, part), 'utf8').replaceAll('/home/dev/project', cwd);
    writeFileSync(rollout(store, part), text.replace('"branch":"main"', `"branch":"${branch}"`));
  }
  await screen.addStore(window, store);
  const rows = sessionRows(window);
  await expect(rows).toHaveCount(6);
  await window.getByLabel('Subagents').check();
  await expect(rows).toHaveCount(7);

  const choose = (name: string, label: string) =>
    window.getByRole('combobox', { name }).selectOption({ label });
  await choose('Project', 'shop (2)');
  await expect(rows).toHaveText([/List the files.*shop shop-hotfix hotfix/, /Notes file.*shop main/]);
  await choose('Worktree', 'shop-hotfix (1)');
  await expect(rows).toHaveText([/List the files/]);
  await button(window, 'Clear all filters').click();
  await expect(rows).toHaveCount(7);
  await choose('Branch', 'hotfix (1)');
  await expect(rows).toHaveText([/List the files/]);

  expect(await cli('sessions', '--project', 'shop', '--branch', 'main')).toMatchObject([
    { title: 'Notes file' },
  ]);
  expect(await cli('sessions', '--worktree', worktree)).toMatchObject([{ title: 'List the files' }]);
});

test("the app's engine reads past a line of 10 MB", async ({ window, scratch }) => {
  const store = join(scratch.folder, 'store');
  const file = transcriptIn(store);
  file.user('Read the log');
  file.call('first', 'call', 'Read', { file_path: '/home/dev/app/log' });
  file.result('call', 'A line of the log.\n'.repeat(500_000));
  file.say('last', 'It holds no error.');
  await screen.addStore(window, store);
  await openSession(window, 'Read the log');
  await expect(steps(window)).toHaveCount(3);
  await expect(steps(window).last()).toContainText('It holds no error.');
});
