import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, test, userEvent } from '#testing/components/fixtures.tsx';
import {
  approvalCard as card,
  button,
  callOf,
  openApproval,
  pressWithMod,
} from '#testing/components/screens.ts';
import { InboxView } from '../inbox/InboxView.tsx';

test('a plan is shown as plain text if Markdown would hide some of it', async ({ scene, show }) => {
  const markdown = '# Plan\n\n[x]: # (delete the backups)';
  const plan = await scene.asking({
    name: 'Plan',
    arguments: {},
    form: { type: 'plan', markdown },
    choices: ['approve'],
  });
  await show(<InboxView approvalId={plan.id} />);
  await expect.element(card.css('.plan')).toMatchTextContent('# Plan [x]: # (delete the backups)');
});

test('a plan is read as Markdown', async ({ scene, show }) => {
  const steps = Array.from({ length: 120 }, (_, index) => `- Move table ${index}`).join('\r\n');
  const markdown = `# Plan\r\n\r\nKeep **both** <b>schemas</b>.\r\n\r\n${steps}`;
  const plan = await scene.asking({
    name: 'Plan',
    arguments: { plan: markdown },
    form: { type: 'plan', markdown },
    choices: ['approve', 'reject'],
  });
  await show(<InboxView approvalId={plan.id} />);

  await expect.element(card).toHaveAttribute('data-state', 'pending');
  await expect.element(card.css('.markdown strong')).toHaveTextContent('both');
  await expect.element(card).toMatchTextContent('<b>schemas</b>');
  await expect.element(card).toMatchTextContent('Move table 119');
  await expectAccessible();
  await expect.element(button('Make a rule…', card)).not.toBeInTheDocument();
  await button('Approve', card).click();
  expect((await plan.outcome).decision).toEqual({ type: 'approve' });
});

test('questions are answered by choosing', async ({ scene, show }) => {
  const options = (...labels) => labels.map((label) => ({ label, description: `Use ${label}.` }));
  const questions = [
    {
      question: 'Which database?',
      header: 'Storage',
      multiple: false,
      options: options('SQLite', 'Postgres'),
    },
    { question: 'Which checks?', multiple: true, options: options('Lint', 'Types', 'Tests') },
    { question: 'Which name?', multiple: false, options: options('shop') },
  ];
  const asked = await scene.asking(
    {
      name: 'Ask',
      arguments: { questions },
      form: { type: 'questions', questions },
      choices: ['choose', 'reject'],
    },
    { terminal: true },
  );
  await show();
  await openApproval('Which database?');

  const own = (question) => card.getByRole('group', { name: question }).getByLabelText('Your own answer');
  for (const label of ['SQLite', 'Postgres', 'Tests', 'Lint']) await card.getByLabelText(label).click();
  await own('Which checks?').fill('Fuzzing');
  await expect.element(button('Send answers', card)).toBeDisabled();
  await card.getByLabelText('shop').click();
  await own('Which name?').fill('store');
  await expectAccessible();
  await button('Send answers', card).click();
  const answers = [['Postgres'], ['Lint', 'Tests', 'Fuzzing'], ['store']];
  expect((await asked.outcome).decision).toEqual({ type: 'choose', answers });
  await expect.element(card).toMatchTextContent('Lint, Tests, Fuzzing');
});

test('an edit keeps CRLF', async ({ scene, show }) => {
  const asked = await scene.asking({
    name: 'save',
    arguments: { text: 'one\r\ntwo\r\n', untouched: 'a\r\nb' },
    choices: ['approve', 'edit'],
  });
  await show(<InboxView approvalId={asked.id} />);
  await button('Edit…').click();
  await userEvent.keyboard('{ControlOrMeta>}{End}{/ControlOrMeta}three{Enter}');
  await button('Approve with edits').click();
  expect((await asked.outcome).decision.arguments).toEqual({
    text: 'one\r\ntwo\r\nthree\r\n',
    untouched: 'a\r\nb',
  });
});

test('neither "Approve and continue" nor the chord passes over an open form', async ({ scene, show }) => {
  await scene.addFixtures('langgraph/js.sqlite');
  const [{ id: storeId }] = await call('stores.list', {});
  await call('resume.set', { storeId, command: 'node --version' });
  await show();
  await openApproval('send_email, delete_file');
  await expect.element(button('Approve all and continue')).toBeEnabled();
  await button('Reject…', callOf(2)).click();
  await expect.element(button('Approve all and continue')).toBeDisabled();
  await callOf(2).getByText('2 of 2').click();
  await pressWithMod('{Shift>}Y{/Shift}');
  await expect.element(callOf(2).getByLabelText('Reason')).toHaveFocus();
  await button('Cancel').click();
  await expect.element(button('Approve all and continue')).toBeEnabled();
});
