import { expect } from '../support/fixtures.ts';
import { approvalCard, button, goTo, inboxItems, openApproval } from '../support/screens.ts';
import type { Walkthrough } from './reader.ts';

export const approve: Walkthrough = {
  name: 'approve',
  async follow({ window, runNext, named, click, typed, picture }) {
    const agent = runNext();
    const card = approvalCard(window);
    const dialog = window.getByRole('dialog');

    await openApproval(window, typed('node test.js'));
    await expect(window.getByText('before I change anything')).toBeVisible();
    await picture();
    await click('Approve', card);
    await expect(card).not.toHaveAttribute('data-state', 'pending');

    await openApproval(window, 'node test.js');
    await click('Make a rule…', card);
    await expect(dialog).toContainText('The rule matches this call.');
    await expect(dialog).toContainText('It would have matched');
    await picture(dialog);
    await click('Save and approve', dialog);

    await openApproval(window, typed('rm -r data legacy'));
    await click('Reject…', card);
    await card.getByLabel('Reason').fill(typed('The tax rates are in data.'));
    await click('Reject', card);
    await agent;
    await expect(inboxItems(window, 'pending')).toHaveCount(0);

    named('Audit');
    await goTo(window, 'Audit');
    const records = window.getByRole('listbox', { name: 'Audit' }).getByRole('option');
    await expect(records).toHaveText([
      /Approved.*by rule/,
      /Rejected.*by you/,
      /Approved.*by you/,
      /Approved.*by you/,
    ]);
    await picture();
    await runNext();

    named('Rules');
    await goTo(window, 'Rules');
    await click('Revoke');
    await expect(button(window, 'Revoke')).toBeHidden();
  },
};
