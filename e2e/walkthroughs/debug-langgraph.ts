import { readFileSync } from 'node:fs';
import { expect } from '../support/fixtures.ts';
import { approvalCard, openApproval } from '../support/screens.ts';
import type { Walkthrough } from './reader.ts';

const GRAPH = new URL('../../docs/walkthroughs/agents/refunds.js', import.meta.url);

export const debugLangGraph: Walkthrough = {
  name: 'debug-langgraph',
  async follow({ window, runNext, named, click, typed, picture }) {
    const card = approvalCard(window);
    const dialog = window.getByRole('dialog');

    await runNext();
    await runNext();
    await openApproval(window, typed('pay_refund'));
    await expect(card).toContainText('4999');
    await click('Open step');
    await window.getByRole('tab', { name: named('Graph') }).click();
    const nodes = window.getByRole('group', { name: 'Nodes' });
    await nodes.getByRole('button', { name: typed('price_refund') }).click();
    await expect(window.getByRole('main')).toContainText(/refundEuros.*4999/);
    await picture();
    await runNext();

    await click('Fork');
    await dialog.getByRole('combobox', { name: named('Edit') }).selectOption({ label: named('State') });
    const state = dialog.getByLabel('New state, as JSON');
    await state.fill(
      (await state.inputValue()).replace(typed('"refundEuros": 4999'), typed('"refundEuros": 49.99')),
    );
    await expect(dialog.getByRole('region', { name: 'What changes' })).toContainText('49.99');
    await picture(dialog);
    await click('Fork and run', dialog);
    await expect(dialog.getByRole('log')).toContainText('The refund waits for approval.');
    await click('Done', dialog);

    await openApproval(window, '49.99');
    await click('Approve and continue', card);
    await expect(dialog.getByRole('log')).toContainText(typed('I have refunded 49.99 euros.'));
    await click('Done', dialog);
    await expect(card).toHaveAttribute('data-state', 'applied');
    await picture();
    await runNext();
    expect(readFileSync(GRAPH, 'utf8')).toContain(`function ${typed('priceRefund')}`);
  },
};
