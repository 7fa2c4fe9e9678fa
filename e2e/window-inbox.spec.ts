import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import * as screen from './support/screens.ts';
import { button, callOf, expectState, inboxItems } from './support/screens.ts';

test('the inbox decides call by call, answers, withdraws and follows the terminal', async ({
  window,
  cli,
  scratch,
}) => {
  await screen.goTo(window, 'Inbox');
  await expect(window.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();
  await expectAccessible(window);
  await cli('add', scratch.copyFixture('langgraph/js.sqlite'));
  await expect(inboxItems(window, 'pending')).toHaveCount(9);
  await expect(button(window, 'Inbox 9 waiting')).toBeVisible();

  const card = await screen.openApproval(window, 'send_email, delete_file');
  await expect(callOf(card, 1).getByRole('button')).toHaveText(['Approve', 'Edit…', 'Reject…', 'Respond…']);
  await expect(callOf(card, 2).getByRole('button')).toHaveText(['Approve', 'Reject…']);
  await button(card, 'Edit…').click();
  await expectAccessible(window);
  await window.keyboard.press('Escape');
  await screen.editAndApprove(callOf(card, 1), { body: '42' });
  await expect(card).toContainText('Nothing is sent until every call is decided.');
  await screen.reject(callOf(card, 2), 'Keep the draft');

  await expectState(card, 'delivered');
  await expect(card).toContainText('Your answer is saved. The agent has not yet continued.');
  await expect(card.getByRole('figure', { name: 'JavaScript' })).toContainText(/invoke\(null.*hitl-pending/);
  await expect(card.getByRole('figure', { name: 'Python' })).toContainText(/invoke\(None.*hitl-pending/);
  await expect(card).toContainText('overrides');
  await expectAccessible(window);
  const [decided] = await cli('pending', '--all', '--session', 'hitl-pending');
  expect(decided.calls.map(({ decision }) => decision)).toEqual([
    { type: 'edit', arguments: { to: 'dana@example.com', body: '42' } },
    { type: 'reject', reason: 'Keep the draft' },
  ]);

  await screen.withdraw(card);
  await expectState(card, 'pending');
  await cli('approve', decided.id);
  await expectState(card, 'delivered');

  await screen.openApproval(window, 'Which size?');
  await expectAccessible(window);
  await screen.answer(card, { cores: 8 });
  await expectState(card, 'delivered');
  const [answered] = await cli('pending', '--all', '--session', 'second-question');
  expect(answered.answer).toEqual({ type: 'value', value: { cores: 8 } });
  await expect(button(window, 'Inbox 7 waiting')).toBeVisible();

  await button(window, 'Open step').click();
  await expect(window.getByRole('heading', { name: 'Order a server.', level: 1 })).toBeVisible();
  await expectState(card, 'delivered');
});
