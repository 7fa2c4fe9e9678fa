import { join } from 'node:path';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { expect } from '../support/fixtures.ts';
import { button, conversation, enterSession, goTo } from '../support/screens.ts';
import type { Walkthrough } from './reader.ts';

export const readARun: Walkthrough = {
  name: 'read-a-run',
  prepare: (home) => void transcriptIn(join(home, '.claude')).user('Hello'),
  async follow({ window, runNext, named, click, typed, picture }) {
    await expect(button(window, 'Install the Claude Code hook…')).toBeVisible();
    await picture();

    await runNext();
    await enterSession(window, named('Discount codes and shipping'));
    const talk = conversation(window);
    await expect(talk).toContainText('my change is not the cause');
    const prompts = window.getByRole('navigation', { name: 'Outline' }).getByRole('button');
    await expect(prompts).toHaveCount(3);
    await prompts.first().click();
    await button(talk, /^edit_file.*cart\.js/)
      .first()
      .click();
    await expect(talk).toContainText("code === 'SAVE10'");
    await picture();

    await window.getByRole('radio', { name: named('Errors only') }).click();
    await expect(talk).not.toContainText('The discount belongs');
    await expect(talk).toContainText('ENOENT');
    await window.getByRole('radio', { name: named('Everything') }).click();

    await window.getByRole('tab', { name: named('Files') }).click();
    await expect(window.getByRole('treeitem')).toHaveText([/src/, /cart\.js/, /test\.js/]);
    await expect(window.getByText('This list is incomplete')).toBeVisible();

    named('Search');
    await goTo(window, 'Search');
    await window.getByRole('combobox', { name: 'Search all sessions' }).fill(typed('data'));
    const hits = window.getByRole('listbox', { name: 'Matching steps' }).getByRole('option');
    await expect(hits.filter({ hasText: 'ENOENT' })).toBeVisible();
    await expect(hits.filter({ hasText: 'remove both' })).toBeVisible();
    await runNext();

    await click('Get started');
    await expect(button(window, /^Add .*\.claude$/)).toBeVisible();
  },
};
