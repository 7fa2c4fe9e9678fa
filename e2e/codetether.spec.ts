import { expect, test } from './support/fixtures.ts';
import { addStore, openSession } from './support/screens.ts';

const FIELDS = {
  reason: 'Reason',
  original_objective: 'Original objective',
  max_step_budget: 'Step budget',
  completed_actions: 'Completed actions',
  blockers: 'Blockers',
  next_intended_action: 'Next intended action',
  current_browser_url: 'Current browser URL',
  message_count: 'Message count',
  session_id: 'Session id',
  workspace: 'Workspace',
  created_at: 'Created',
};

test('a codetether run that used up its budget shows its card, and every field of its RunCheckpoint', async ({
  window,
  scratch,
  cli,
}) => {
  await addStore(window, scratch.copyFixture('codetether/runs'));
  await openSession(window, 'Stop at a checkpoint');
  for (const text of ['2 tool calls: read ×2', 'read: Error: No such file', 'codetether run --session']) {
    await expect(window.getByText(text).first()).toBeVisible();
  }
  const inspector = window.getByRole('tabpanel');
  for (const label of Object.values(FIELDS))
    await expect(inspector.getByText(label, { exact: true })).toBeVisible();

  const session = (await cli('sessions')).find(({ title }) => title === 'Stop at a checkpoint');
  const { fields } = await cli('show', (await cli('checkpoints', session.id)).at(-1).id);
  expect(Object.fromEntries(fields.map(({ name, label }) => [name, label]))).toEqual(FIELDS);
});
