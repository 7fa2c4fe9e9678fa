import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, page, test, userEvent } from '#testing/components/fixtures.tsx';
import {
  approvalCard,
  button,
  conversation,
  dialog,
  enterSession,
  expectState,
  expectTexts,
  openTab,
  panel,
  pressWithMod,
  selectedStep,
  timeline,
} from '#testing/components/screens.ts';
import { shell } from '#testing/shell-call.ts';

const SESSION = '11111111-2222-4333-8444-555555555555';
const outline = page.getByRole('navigation', { name: 'Outline' });
const rows = conversation.css('.talk-row');
const says = (text: string | RegExp) => conversation.getByText(text).first();
const fold = (name: RegExp) => conversation.getByRole('button', { name }).first();
const marked = () => [...(CSS.highlights.get('found') ?? [])].map(String);
const frames = async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
};

async function longRun(scene) {
  const root = `${scene.folder}/claude`;
  const run = await (await scene.load('#testing/long-conversation.ts')).writeLongConversation(root);
  await call('stores.add', { paths: [root] });
  return run;
}

async function runOf(scene, write) {
  const root = `${scene.folder}/claude`;
  const run = await scene.transcriptIn(root);
  await write(run, root);
  await call('stores.add', { paths: [root] });
  return run;
}

test('a run opens at its end, and the outline, the keys and the filters lead through it', async ({
  scene,
  host,
  show,
}) => {
  await longRun(scene);
  await show();
  await enterSession();
  await expect.element(says('Done with part 12')).toBeInViewport();
  await expect.element(fold(/rm -r migrations/)).toHaveAttribute('aria-expanded', 'false');
  await expect.element(says('expected 120, got 2100')).toBeVisible();
  await expect
    .element(outline.getByRole('button').nth(1))
    .toMatchTextContent(/cents.*13 steps.*\$0\.08.*Failure:1/);
  await expectAccessible();

  await outline.getByRole('button', { name: /Rename/ }).click();
  const typed = 'Rename __init__.py under src/**/*.py\n# and keep this line as it is';
  await expect.element(says('Rename __init__.py')).toBeInViewport();
  expect(says('Rename __init__.py').element().textContent).toBe(typed);
  await conversation.css('[aria-current]').getByRole('button', { name: 'Copy the message' }).click();
  await expect.poll(() => host.calls).toContainEqual(['host.copy', { text: typed }]);
  await userEvent.keyboard('nnn');
  await expect.element(outline.css('[aria-current]')).toMatchTextContent('Show the discount');
  await expect.element(says('Show the discount')).toBeInViewport();
  await expect.element(fold(/Conversation compacted/)).toMatchTextContent('Money is now stored in cents');

  await userEvent.keyboard('ji');
  await expect.element(panel).toMatchTextContent(/Step 79.*I will look at/);
  await userEvent.keyboard('i');
  await page.getByRole('radio', { name: 'Prompts only' }).click();
  await expect.element(rows).toHaveLength(13);
  await page.getByRole('radio', { name: 'Errors only' }).click();
  await expectTexts(rows, Array(6).fill(/npm test.*exit 1.*expected 120/));
  await page.getByRole('radio', { name: 'Hide tools' }).click();
  await expect.element(says('Now the tests.')).toBeVisible();
  await expect.element(conversation.css('.tool-line')).toHaveLength(0);

  await openTab('Steps');
  await expect.element(selectedStep).toHaveAttribute('aria-posinset', '80');
  await enterSession();
  await expect.element(timeline).toBeVisible();
});

test('a live run is followed only while the view is at its end', async ({ scene, show }) => {
  const run = await longRun(scene);
  await show();
  await enterSession();
  await expect.element(says('Done with part 12')).toBeInViewport();
  for (let count = 1; count <= 25; count++) await run.respond(`News ${count}.`);
  await expect.element(says('News 25.')).toBeInViewport();

  const view = conversation.element();
  view.scrollTop -= 700;
  await frames();
  const top = () => says('Run everything once more').element().getBoundingClientRect().top;
  const before = top();
  await run.respond('Unseen news.');
  await expect.element(button('1 new step')).toBeVisible();
  await frames();
  expect(top()).toBe(before);
  view.scrollTop = view.scrollHeight;
  await expect.element(button('1 new step')).not.toBeInTheDocument();
  await run.respond('Seen again.');
  await expect.element(says('Seen again.')).toBeInViewport();

  await openTab('Steps');
  await expect.element(selectedStep).toBeInViewport();
  const list = timeline.element().parentElement;
  list.scrollTop = 500;
  await frames();
  await run.respond('Unseen in the timeline.');
  await expect.element(button('1 new step')).toBeVisible();
  await frames();
  expect(list.scrollTop).toBe(500);
});

test('a long run draws only what is near the view, wherever the scroll bar is put', async ({
  scene,
  show,
}) => {
  const root = `${scene.folder}/claude`;
  await (await scene.load('#testing/long-conversation.ts')).writeReplies(root, 3000);
  await call('stores.add', { paths: [root] });
  await show();
  await enterSession();
  await expect.element(says('Reply 2999.')).toBeInViewport();
  const view = conversation.element();
  const atTop = () => {
    const { left, top } = view.getBoundingClientRect();
    return Number(
      document.elementFromPoint(left + 200, top + 12).closest('[data-position]')?.dataset.position,
    );
  };
  view.scrollTop = view.scrollHeight / 2;
  await expect.poll(() => Math.abs(atTop() - 1500)).toBeLessThan(100);

  // Pages come in above and go out below, and the text moves by just as much as it was scrolled.
  for (let screen = 0; screen < 12; screen++) {
    await expect.poll(() => Number(rows.first().element().dataset.position)).toBeLessThan(atTop() - 30);
    const row = says(`Reply ${atTop()}.`).element();
    const before = row.getBoundingClientRect().top;
    view.scrollTop -= 600;
    await frames();
    expect(row.getBoundingClientRect().top).toBeCloseTo(before + 600, -0.5);
  }
  expect(rows.length).toBeLessThan(300);
  await userEvent.keyboard('{Home}');
  await expect.element(says('Start')).toBeInViewport();
  await userEvent.keyboard('{End}');
  await expect.element(says('Reply 2999.')).toBeInViewport();
});

test('find opens what holds the match, however deep, and marks it', async ({ scene, show }) => {
  await runOf(scene, async (run) => {
    await run.user('Look around');
    await run.call('m1', 'long', 'Bash', { command: 'cat log', description: 'A peculiar description' });
    const lines = Array.from({ length: 5000 }, (_, index) =>
      index === 2999 ? 'a needle here' : `line ${index}`,
    );
    await run.result('long', lines.join('\n'));
    await run.call('m2', 'json', 'lookup', { query: 'all' });
    const records = Array.from({ length: 400 }, (_, index) => ({
      deep: { er: { name: index === 333 ? 'zebra' : 'x' } },
    }));
    await run.result('json', JSON.stringify({ records }));
    for (const name of ['a', 'b', 'c']) {
      await run.call(`read ${name}`, name, 'Read', { file_path: `/home/dev/app/${name}.js` });
      await run.result(name, name === 'b' ? 'const walrus = 1;' : 'nothing');
    }
    for (let count = 0; count < 70; count++) await run.say(`filler ${count}`, 'And so on.');
  });
  await show();
  await enterSession();
  await page.getByRole('radio', { name: 'Hide tools' }).click();
  for (const word of ['peculiar', 'needle', 'zebra', 'walrus']) {
    await pressWithMod('f');
    await page.getByLabelText('Find in this session').fill(word);
    await expect.poll(marked).toEqual([word]);
    await expect.element(says(word)).toBeInViewport();
    if (word === 'needle') await expect.element(says('From line 2,998')).toBeInViewport();
  }
  await userEvent.keyboard('{Escape}');
  await expect.element(says('walrus')).toBeInViewport();
  await expect.element(fold(/Read 3 files/)).toHaveAttribute('aria-expanded', 'true');
});

test('a switch leads to the other branch, and a subagent and a subgraph open in place', async ({
  scene,
  show,
}) => {
  await scene.addFixtures('langgraph/js.sqlite', 'claude-code/root');
  await show();
  await enterSession('branched');
  const ways = conversation.getByRole('group', { name: 'Branches' }).getByRole('button');
  await expect.element(ways.nth(1)).toHaveAttribute('aria-pressed', 'true');
  await expect.element(ways.nth(0)).toMatchTextContent(/Branch 1./);
  const read = () => rows.elements().map((row) => row.dataset.position);
  const second = read();
  await ways.nth(0).click();
  await expect.element(ways.nth(0)).toHaveAttribute('aria-pressed', 'true');
  expect(read()).not.toEqual(second);
  await expectAccessible();
  await ways.nth(1).click();
  await expect.poll(read).toEqual(second);

  const { rows: all } = await call('sessions.list', { subagents: true });
  const subagent = all.find(
    ({ relation, checkpointCount }) => relation === 'subagent' && checkpointCount === 3,
  );
  await enterSession(new RegExp(`^(?!.*fork).*${all.find(({ id }) => id === subagent.parentId).title}`));
  await fold(/subagent/).click();
  const inner = conversation.getByRole('region', { name: /^Subagent:/ });
  await expect.element(inner.css('.tool-line')).toHaveLength(1);
  await expectAccessible();
  await inner.getByRole('button', { name: 'Fork from here' }).last().click();
  await expect.element(dialog).toMatchTextContent('Fork from step 2');
});

test('a waiting call is decided in place, and a view that is elsewhere is told of it', async ({
  scene,
  show,
}) => {
  const run = await longRun(scene);
  await show();
  await enterSession();
  await outline.getByRole('button', { name: /in cents/ }).click();
  await expect.element(says('Now store money in cents')).toBeInViewport();
  await run.call('asks', 'asked', 'Bash', { command: 'rm -r build' });
  const { outcome } = await scene.asking(
    { ...shell('rm -r build'), callId: 'asked' },
    { session: { nativeId: SESSION } },
  );
  await button('1 request waiting').click();
  await expect.element(approvalCard).toBeInViewport();
  await userEvent.keyboard('i');
  await expect.element(panel).toMatchTextContent('rm -r build');
  await expect.element(approvalCard).toHaveLength(1);
  await expectAccessible();

  await button('Edit…', approvalCard).click();
  await approvalCard.getByLabelText('command').fill('rm -r build/tmp');
  await run.respond('Meanwhile.');
  await expect.element(says('Meanwhile.')).toBeInTheDocument();
  await expect.element(approvalCard.getByLabelText('command')).toHaveFocus();
  await button('Approve with edits', approvalCard).click();
  expect((await outcome).decision).toEqual({ type: 'edit', arguments: { command: 'rm -r build/tmp' } });
  await expectState('delivered');
  await expect.element(fold(/^\$ ?rm -r build\/tmp ?edited/)).toBeVisible();
});

test('a request that is taller than the view is shown from its start', async ({ scene, show }) => {
  await longRun(scene);
  await show();
  await enterSession();
  await expect.element(says('Done with part 12')).toBeInViewport();
  await scene.asking(shell(`rm -r first\n${'echo more\n'.repeat(80)}`), { session: { nativeId: SESSION } });
  await expect.element(approvalCard.getByText('1 tool call')).toBeInViewport();
  await expect.element(button('Approve', approvalCard)).not.toBeInViewport();
  await userEvent.keyboard('{End}');
  await expect.element(button('Approve', approvalCard)).toBeInViewport();
});

test('the chord does not approve a request that the outline covers', async ({ scene, show }) => {
  await runOf(scene, (run) => run.user('Hello'));
  const { id } = await scene.asking(shell('rm -rf data'), { session: { nativeId: SESSION } });
  await show();
  await enterSession();
  await page.viewport(700, 860);
  await expect.element(button('Approve', approvalCard)).toBeEnabled();
  await button('Outline').click();
  await expect.element(conversation).not.toBeInTheDocument();
  await pressWithMod('{Shift>}Y{/Shift}');
  expect((await call('approvals.get', { id })).state).toBe('pending');
});

test('no request takes the place of another under the pointer or the chord', async ({ scene, show }) => {
  await longRun(scene);
  await show();
  await enterSession();
  await expect.element(says('Done with part 12')).toBeInViewport();
  const ask = (command) => scene.asking(shell(command), { session: { nativeId: SESSION } });
  const cardOf = (text) => approvalCard.filter({ hasText: text });
  const first = await ask('echo harmless');
  const harmless = button('Approve', cardOf('harmless'));
  await expect.element(harmless).toBeEnabled();
  await harmless.hover();
  const { x, y } = harmless.element().getBoundingClientRect();

  const second = await ask('rm -rf data');
  await expect.element(cardOf('rm -rf')).toBeInTheDocument();
  await expect.element(harmless).toBeEnabled();
  await frames();
  expect(harmless.element().getBoundingClientRect().y).toBe(y);

  // The first is decided elsewhere, and the page is then at its end, with the second's button where the pointer lies.
  await call('approvals.decide', { id: first.id, decision: { type: 'approve' } });
  await expect.element(cardOf('harmless')).toHaveAttribute('data-state', 'delivered');
  conversation.element().scrollTop += 1000;
  const dangerous = button('Approve', cardOf('rm -rf'));
  await expect
    .poll(() => document.elementFromPoint(x + 20, y + 14).closest('button'))
    .toBe(dangerous.element());
  await expect.poll(() => dangerous.element().closest('fieldset[aria-disabled]')).toBeNull();
  await expect.element(dangerous).toHaveAttribute('aria-disabled', 'true');

  const chord = () => userEvent.keyboard('{ControlOrMeta>}{Shift>}Y{/Shift}{/ControlOrMeta}');
  await chord();
  await expect.element(dangerous).toHaveFocus();
  expect((await call('approvals.get', { id: second.id })).state).toBe('pending');
  await chord();
  expect((await second.outcome).decision).toEqual({ type: 'approve' });
});

test("a subagent's request is decided in its parent's conversation", async ({ scene, show }) => {
  await scene.addFixtures('claude-code/root');
  const { rows: all } = await call('sessions.list', { subagents: true });
  const subagent = all.find(
    ({ relation, checkpointCount }) => relation === 'subagent' && checkpointCount === 3,
  );
  const parent = all.find(({ id }) => id === subagent.parentId);
  await show();
  await enterSession(new RegExp(`^(?!.*fork).*${parent.title}`));
  await expect.element(rows.first()).toBeInTheDocument();
  const session = { nativeId: subagent.nativeId, scope: parent.nativeId };
  const { outcome } = await scene.asking(shell('make clean'), { session });
  await expect.element(says(/The subagent .* asks/)).toBeVisible();
  await button('Approve', approvalCard).click();
  expect((await outcome).decision).toEqual({ type: 'approve' });
});

test('a run with no messages opens on its steps, and going back passes over a deleted one', async ({
  scene,
  show,
}) => {
  await longRun(scene);
  const [folder] = await scene.addFixtures('ares/checkpoints');
  const silent = {
    ...JSON.parse(await scene.read(`${folder}/job7_0.json`)),
    session_id: 'silent',
    messages: [],
    tool_calls: [],
    partial_results: [],
  };
  await scene.write(`${folder}/silent_0.json`, JSON.stringify(silent));
  await show();
  await enterSession('Add discount');
  await expect.element(conversation).toBeVisible();
  await enterSession('silent');
  await expect.element(timeline).toBeVisible();
  await expect.element(page.getByRole('tab', { name: 'Conversation' })).not.toBeInTheDocument();
  await button('Usage').click();
  await call('sessions.delete', { ids: ['silent'] });
  await button('Back').click();
  await expect.element(page.getByRole('grid', { name: 'Sessions' })).toBeVisible();
  await button('Back').click();
  await expect.element(conversation).toBeVisible();
});
