import { expect } from '../support/fixtures.ts';
import { button, conversation, enterSession } from '../support/screens.ts';
import type { Walkthrough } from './reader.ts';

export const forkWithFiles: Walkthrough = {
  name: 'fork-with-files',
  async follow({ window, runNext, named, click, typed, picture }) {
    const talk = conversation(window);
    const dialog = window.getByRole('dialog');

    await runNext();
    await enterSession(window, named('Discount codes and shipping'));
    await expect(talk).toContainText("open 'data/de.json'");
    await expect(talk).toContainText('my change is not the cause');
    await picture();

    await window.getByRole('tab', { name: named('Files') }).click();
    await window.getByRole('treeitem', { name: /de\.json/ }).click();
    await expect(window.getByRole('heading', { name: named('History') })).toBeVisible();
    await expect(button(window, /Step 16/)).toBeVisible();
    await picture();
    await runNext();

    await runNext();
    await window.getByRole('tab', { name: named('Conversation') }).click();
    const prompt = talk.locator('.talk-row', { hasText: 'Tidy up' });
    await prompt.hover();
    await click('Fork from here', prompt);
    await expect(dialog.getByRole('radio', { name: named('With the files, in a new folder') })).toBeChecked();
    await dialog.getByRole('combobox', { name: named('Edit') }).selectOption('/message');
    await dialog.getByLabel('New text').fill(typed('Tidy up, but keep the data folder.'));
    await expect(dialog.getByRole('region', { name: 'What changes' })).toContainText('keep the data');
    await picture(dialog);
    await click('Fork and run', dialog);
    await expect(dialog.getByRole('log')).toContainText('all three tests pass');
    await click('Open session', dialog);
    await expect(talk).toContainText('all three tests pass');
    await runNext();
  },
};
