import { expectAccessible } from '#testing/components/accessibility.ts';
import { expect, page, test } from '#testing/components/fixtures.tsx';
import {
  button,
  fact,
  goTo,
  openSession,
  openTab,
  panel,
  sessionRows,
  steps,
} from '#testing/components/screens.ts';
import { RUN_CHECKPOINT_LABELS } from '#testing/codetether-labels.ts';

test("each format's own facts are shown by name", async ({ scene, show }) => {
  const fixtures = [
    'ares/checkpoints',
    'enact/runs/report.jsonl',
    'codetether/runs',
    'mobius/0.15.19/checkpoints.sqlite3',
  ];
  await scene.addFixtures(...fixtures);
  await show();
  const notices = page.getByRole('region', { name: 'Notices' });

  await openSession('crawl');
  await expect.element(notices).toMatchTextContent(/Halted.*loop detected/);
  await expectAccessible();
  await openSession('job7');
  await expect.element(fact('Agent name', panel)).toHaveTextContent('planner');
  await expect.element(fact('Partial results', panel)).toHaveTextContent('The second quote is 25 EUR lower');
  await expect.element(fact('Expiry', panel)).toMatchTextContent('expired');
  await expect.element(fact('Tokens', panel)).toHaveTextContent('not recorded');

  await openSession('Summarise the report');
  const path = page.getByRole('navigation', { name: 'Path through the graph' });
  await expect.element(path).toMatchTextContent(/fetch.*read.*summarise/);
  await button(/^read/, path).first().click();
  await expect.element(fact('Current node', panel)).toHaveTextContent('read');
  await expect.element(await openTab('State')).toMatchTextContent(/pages−0\+2.*document: 9007199254740993/);
  await expectAccessible();

  await openSession('Stop at a checkpoint');
  await expect.element(notices).toMatchTextContent(/Used up its budget.*codetether run --session/);
  for (const label of ['Objective', 'Progress', 'Blockers', 'Next action'])
    await expect.element(fact(label, notices)).toMatchTextContent(/\w/);
  await expect.element(fact('Reason', panel)).toHaveTextContent('max_steps_exhausted');

  await openSession('Keep the log');
  await expect.element(notices).toMatchTextContent('1 queued message');
  await openTab('Session');
  await expect.element(panel).toMatchTextContent('Tokens that belong to no step');
  const names = `version session_id session_context metadata catalog_visible first_user_message model_route
    sequence context context_epoch compaction_count last_context_rewrite total_usage last_usage pending_messages
    active_execution active_model_step execution_stats pending_tools pending_approval`;
  for (const name of names.split(/\s+/))
    await expect.element(panel.getByTitle(name, { exact: true })).toBeVisible();
  await expectAccessible();
  await button(/^Subagent/, panel).click();
  await expect.element(button('Started by Keep the log')).toBeVisible();
});

test('each field of a mobius checkpoint is named', async ({ scene, show }) => {
  const checkpoint = await scene.read(await scene.copyFixture('mobius/0.15.19/checkpoint.json'));
  const names = Object.keys(JSON.parse(checkpoint));
  await scene.addFixtures('mobius/0.15.19/checkpoints.sqlite3');
  await show();
  await openSession('Keep the log');
  await expect.element(page.getByText('1 queued message')).toBeVisible();
  const tab = await openTab('Session');
  await expect.element(tab).toMatchTextContent('Tokens that belong to no step');
  const labels = tab
    .getByRole('term')
    .elements()
    .map(({ textContent }) => textContent.toLowerCase());
  expect(labels).toEqual(expect.arrayContaining(names.map((name) => name.replaceAll('_', ' '))));
});

test('a codetether run that used up its budget shows its card, and every field of its RunCheckpoint', async ({
  scene,
  show,
}) => {
  await scene.addFixtures('codetether/runs');
  await show();
  await openSession('Stop at a checkpoint');
  for (const text of ['2 tool calls: read ×2', 'read: Error: No such file', 'codetether run --session']) {
    await expect.element(page.getByText(text).first()).toBeVisible();
  }
  for (const label of Object.values(RUN_CHECKPOINT_LABELS))
    await expect.element(panel.getByText(label, { exact: true })).toBeVisible();
});

test('tool calls read well', async ({ scene, show }) => {
  await scene.addFixtures('codex/both-dialects');
  await show();
  const toolOf = async (step: string) => {
    await steps.filter({ hasText: step }).click();
    return panel.getByRole('article', { name: /^Tool:/ }).first();
  };

  await openSession('Have a subagent');
  await expect.element(await toolOf('exec_command')).toMatchTextContent(/Ran inside this call.*ls/);
  await button(/^Subagent/, await toolOf('spawn_agent')).click();
  await expect.element(button(/^Started by Have a subagent/)).toBeVisible();

  await openSession('Fix the bug in sum.js');
  await expect
    .element(await toolOf('cat missing.txt'))
    .toMatchTextContent(/exit 1.*cat missing.txt.*No such file/);
  const patch = await toolOf('apply_patch');
  await expect.element(patch.css('.diff-line.removed')).toMatchTextContent('a - b');
  await expect.element(patch.css('.diff-line.added')).toMatchTextContent('a + b');
  await expectAccessible();
  await expect.element((await toolOf('view_image')).getByRole('img', { name: 'Attachment' })).toBeVisible();
  await expect.element(button('Show more', await toolOf('seq 1 9000'))).toBeVisible();

  await scene.addFixtures('claude-code/root');
  await goTo('Sessions');
  await page.getByRole('searchbox').fill('532a7b2a');
  await expect.element(sessionRows).toHaveLength(1);
  await openSession();
  await toolOf('I will look at the code.');
  const read = panel.getByRole('article', { name: 'Tool: Read' }).first();
  await expect.element(read.css('.hljs-keyword').first()).toHaveTextContent('export');
});
