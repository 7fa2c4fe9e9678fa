import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, page, test, userEvent } from '#testing/components/fixtures.tsx';
import {
  approvalCard,
  button,
  chooseInPalette,
  conversation,
  dialog,
  enterSession,
  expectState,
  fact,
  goTo,
  openTab,
  pressWithMod,
} from '#testing/components/screens.ts';
import { shell } from '#testing/shell-call.ts';
import { holdCallsUntil } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { sendDraft, useReplyDrafts } from './drafts.ts';

const SESSION = '11111111-2222-4333-8444-555555555555';
const box = page.getByRole('form', { name: 'Reply' });
const input = box.getByRole('textbox');

/** A Claude Code session that has just ended its turn, and a stand-in for the program. */
async function finishedRun(scene, answers = 1) {
  sessionStorage.clear();
  const { fakeAgent } = await scene.load('#testing/fake-agent.ts');
  const agent = await fakeAgent(`${scene.home}/bin/claude`);
  await agent.makeTheOnlyOne();
  const run = await scene.transcriptIn(`${scene.home}/.claude`, { cwd: scene.folder });
  await run.user('Hello');
  for (let count = 1; count <= answers; count++) await run.finish('Shall I go on?');
  await call('stores.add', { paths: [`${scene.home}/.claude`] });
  return {
    run,
    starts: agent.starts,
    inputs: async () => (await agent.starts()).map((start) => start.input),
  };
}

test('only the button accepts the command, then Enter sends, and a failed run keeps the text', async ({
  scene,
  show,
}) => {
  const { inputs } = await finishedRun(scene);
  await show();
  await goTo('Inbox');
  await page.getByRole('listbox', { name: 'Your turn' }).getByRole('option').click();
  await expect.element(input).toBeVisible();
  await userEvent.keyboard('r');
  await expect.element(input).toHaveFocus();
  await expect.element(box).toMatchTextContent(/claude.* --resume.*hook is not installed/);
  await userEvent.keyboard('do{Shift>}{Enter}{/Shift}it{Enter}');
  await expectAccessible();
  expect(await inputs()).toEqual([]);
  await button('Accept and send').click();
  await expect.element(conversation).toBeVisible();
  await expect.poll(inputs).toEqual(['do\nit']);
  await expect.element(input).toHaveValue('');
  await expect.element(input).toHaveFocus();

  await input.fill('fail');
  await expect.element(button('Send')).toBeEnabled();
  await userEvent.keyboard('{Enter}');
  await expect.element(box.getByRole('alert')).toMatchTextContent('status 3. Not logged in');
  await expect.element(input).toHaveValue('fail');

  await input.fill('hang');
  const sending = Promise.withResolvers<void>();
  await expect.element(button('Send')).toBeEnabled();
  holdCallsUntil(sending.promise);
  await userEvent.keyboard('{Enter}next');
  sending.resolve();
  await button('Stop').click();
  await expect.element(input).toHaveValue('next');
  await expect.element(button('Send')).toBeVisible();
  await expect.element(box.getByRole('alert')).not.toBeInTheDocument();
});

test('the key and the palette lead to the box from any view', async ({ scene, show }) => {
  await finishedRun(scene);
  await show();
  await enterSession();
  await expect.element(button('Reply')).toBeVisible();
  await openTab('Steps');
  await userEvent.keyboard('r');
  await expect.element(input).toHaveFocus();
  await expect.element(input).toHaveValue('');
  await userEvent.keyboard('{Escape}');
  await expect.element(input).not.toHaveFocus();
  await chooseInPalette('reply', /Reply to the agent/);
  await expect.element(input).toHaveFocus();
});

test('typing keeps a run followed and a waiting card in its place, and no key there decides', async ({
  scene,
  show,
}) => {
  const { run } = await finishedRun(scene, 40);
  await show();
  await enterSession();
  await input.fill('one\ntwo\nthree');
  await expect.element(button('Accept and send')).toBeVisible();
  await run.say('news', 'Some news.');
  await expect.element(conversation.getByText('Some news.')).toBeInViewport();
  await input.fill('');
  await run.call('call', 'make');
  await expect.element(conversation.getByText('make')).toBeInViewport();

  const { id } = await scene.asking(shell('make'), { source: 'claude-code', session: { nativeId: SESSION } });
  await expect.element(button('Approve', approvalCard)).toBeEnabled();
  const top = () => approvalCard.element().getBoundingClientRect().top;
  const before = top();
  await userEvent.keyboard('yes{Shift>}{Enter}{Enter}{/Shift}r{Enter}');
  await pressWithMod('{Enter}');
  await pressWithMod('{Shift>}y{/Shift}');
  expect((await call('approvals.get', { id })).state).toBe('pending');
  await expectState('pending');
  expect(top()).toBe(before);
  await input.fill('');
  await call('app.info', {});
  expect(top()).toBe(before);
});

test('a session that is open elsewhere offers a fork, which runs with the text', async ({ scene, show }) => {
  const { starts } = await finishedRun(scene);
  const { pid } = await scene.load('node:process');
  await scene.write(`${scene.home}/.claude/sessions/1.json`, JSON.stringify({ pid, sessionId: SESSION }));
  await show();
  await enterSession();
  await input.fill('Try again');
  await expect.element(box).toMatchTextContent('is open in Claude Code');
  await expect.element(button('Send')).toBeDisabled();
  await button('Fork instead…').click();
  await expect.element(dialog.getByLabelText(/New prompt/)).toHaveValue('Try again');
  await expect.element(dialog).toMatchTextContent('You accept it once');
  await button('Fork and run').click();
  await expect.element(button(/^Forked from/)).toBeVisible();
  const fork = (await call('sessions.list', {})).rows.find(({ relation }) => relation === 'fork');
  await expect
    .poll(() => starts())
    .toMatchObject([{ args: ['--resume', fork.nativeId, '--print'], input: 'Try again' }]);
});

test('the Session tab has the resume line, and knows that the hook is installed', async ({ scene, show }) => {
  await finishedRun(scene);
  await show();
  await enterSession();
  await openTab('Steps');
  await expect.element(await openTab('Session')).toMatchTextContent(`claude --resume ${SESSION}`);
  await expect.element(fact('Approvals')).toMatchTextContent('hook install');
  await goTo('Settings');
  await page.getByRole('switch', { name: 'Claude Code hook' }).click();
  await button(/^Install/, dialog).click();
  await enterSession();
  await openTab('Session');
  await expect
    .element(fact('Approvals'))
    .toHaveTextContent('Claude Code asks in the inbox, through its hook.');
});

test('turn notices have a switch, and a click on one opens its session', async ({ scene, show, host }) => {
  await finishedRun(scene);
  await show();
  await goTo('Settings');
  await page.getByRole('switch', { name: 'Finished turns' }).click();
  expect(host.calls.at(-1)).toMatchObject(['host.setAttention', { notify: true, notifyTurns: false }]);
  host.send({ type: 'show-session', id: (await call('sessions.list', {})).rows[0].id });
  await expect.element(input).toBeVisible();
});

test('what is typed stays in its box when the turn leaves the inbox, and reaches no request', async ({
  scene,
  show,
}) => {
  const { run } = await finishedRun(scene);
  const { id } = await scene.asking(shell('rm -rf one'));
  await show();
  await goTo('Inbox');
  await page.getByRole('listbox', { name: 'Your turn' }).getByRole('option').click();
  await input.fill('and ');
  await run.user('From the terminal');
  await call('stores.sync', {});
  await expect.poll(() => queryClient.getQueryData(['turns.list', {}])).toEqual([]);
  await userEvent.keyboard('then test');
  await expect.element(input).toHaveValue('and then test');
  await run.finish('And now?');
  await expect.element(page.getByText('And now?').last()).toBeVisible();
  await expect.element(input).toHaveFocus();
  expect((await call('approvals.get', { id })).state).toBe('pending');
});

test('a reply that fails after the user has moved on says so, and is back in its box', async ({
  scene,
  show,
}) => {
  await finishedRun(scene);
  await show();
  const [{ id: sessionId }] = (await call('sessions.list', {})).rows;
  const { route } = await call('resume.planReply', { sessionId });
  await expect(sendDraft(sessionId, 'unaccepted', null)).rejects.toThrow();
  expect(useReplyDrafts.getState()[sessionId]).toBe('unaccepted');
  await sendDraft(sessionId, 'fail', route.toAccept);
  await expect.element(page.getByText(/Your reply to “Hello” failed/)).toBeVisible();
  await enterSession();
  await expect.element(input).toHaveValue('fail');
});
