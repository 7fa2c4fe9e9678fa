import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/fixtures.ts';
import { button, selectedStep, steps } from './support/screens.ts';

/** Types into the command palette and takes the first choice, once it is the expected one. */
async function usePalette(window, text: string, choice: RegExp) {
  await window.keyboard.press('ControlOrMeta+k');
  const palette = window.getByRole('dialog', { name: 'Command palette' });
  await expect(palette.getByRole('combobox')).toBeFocused();
  await window.keyboard.type(text);
  await expect(palette.getByRole('option', { selected: true })).toHaveText(choice);
  await window.keyboard.press('Enter');
  await expect(palette).toBeHidden();
}

test('trouble, context and changes are found by keyboard', async ({ launch, cli, scratch }) => {
  test.slow();
  await cli('add', scratch.copyFixture('claude-code/root'));
  const { window } = await launch();
  const press = (keys) => window.keyboard.press(keys);
  const panel = window.getByRole('tabpanel');
  await expect(window.getByRole('grid', { name: 'Sessions' })).toBeVisible();

  await usePalette(window, '532a7b2a', /Claude Code/);
  await expect(button(window, 'Next trouble mark')).toBeEnabled();
  await press('Home');
  await expect(selectedStep(window)).toContainText('Fix the bug');
  await press('t');
  await expect(selectedStep(window)).toContainText(/Failure.*cat missing.txt/);
  await press('m');
  const marks = await cli('trouble', '532a7b2a-5147-41e4-a581-640786b49a7e');
  await expect(steps(window)).toHaveCount(new Set(marks.map(({ step }) => step)).size);
  await expect(selectedStep(window)).toContainText('cat missing.txt');

  await press('2');
  await expect(panel).toContainText(/Tool results.*estimated from their length.*the provider counted/);
  await expect(button(panel, /^step \d/).first()).toBeVisible();
  await expectAccessible(window);
  await press('m');
  await expect(steps(window).first()).toContainText('Fix the bug');

  await press('3');
  await expect(panel).toContainText(/Since its parent, step 2.*2 added/);
  await press('b');
  await expect(panel).toContainText('This step is the base');
  await press('k');
  await expect(panel).toContainText(/Since step 3.*2 removed.*cat missing.txt/);
  await expectAccessible(window);

  await usePalette(window, 'usage', /Go to Usage/);
  await expect(window.getByRole('heading', { name: 'Usage', level: 1 })).toBeVisible();
  await press('[');
  await expect(selectedStep(window)).toContainText('The operator is wrong.');
  await press('2');
  await press('Alt+ArrowRight');
  await expect(window.getByRole('heading', { name: 'Usage', level: 1 })).toBeVisible();
  await expect(button(window, 'Forward')).toBeDisabled();

  await press('?');
  await expect(window.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Next trouble mark');
  await expectAccessible(window);
  await press('Escape');
  await usePalette(window, 'missing.txt', /^Search every step/);
  await expect(window.getByRole('listbox').getByRole('option').first()).toContainText('missing.txt');
  await press('ControlOrMeta+k');
  await expect(
    window
      .getByRole('dialog')
      .getByRole('option', { name: /Claude Code/ })
      .first(),
  ).toBeAttached();
  await expectAccessible(window);
});

test('a fork is compared with its parent, in the window and on the command line', async ({
  launch,
  cli,
  scratch,
}) => {
  test.slow();
  await cli('add', scratch.copyFixture('claude-code/root'));
  const fork = (await cli('sessions')).find(({ relation }) => relation === 'fork');
  const { divergence, differences, steps: differing } = await cli('compare', fork.id);
  expect(divergence.index).toBeGreaterThan(0);
  expect(differing).toHaveLength(differences);
  const { messages } = await cli('diff', fork.parentId, fork.id);
  expect(messages.length).toBeGreaterThan(0);
  expect(await cli('lineage', fork.id)).toContainEqual(expect.objectContaining({ id: fork.id, depth: 1 }));

  const { window } = await launch();
  const press = (keys) => window.keyboard.press(keys);
  await expect(window.getByRole('grid', { name: 'Sessions' })).toBeVisible();
  await usePalette(window, fork.id, /fork/);
  await expect(selectedStep(window)).toBeVisible();
  await press('c');
  await expect(
    window.getByRole('group', { name: 'Its parent' }).getByRole('option', { selected: true }),
  ).toBeVisible();
  await expectAccessible(window);
  await press('Enter');

  const rows = window.getByRole('listbox', { name: 'Aligned steps' }).getByRole('option');
  const selected = rows.and(window.getByRole('option', { selected: true }));
  await expect(selected).toContainText('First divergence');
  await expect(selected).toHaveAttribute('aria-posinset', String(divergence.index + 1));
  await expect(window.getByRole('table', { name: 'Totals' })).toContainText(/Tokens.*B − A/);
  await expect(button(window, /^Open step/).first()).toBeVisible();
  await expectAccessible(window);
  await press('n');
  await expect(selected).toHaveAttribute('aria-posinset', String(differing[1].index + 1));
  await press('m');
  await expect(rows).toHaveCount(differences);

  await window.getByRole('tab', { name: 'Step' }).focus();
  await press('ArrowRight');
  await expect(window.getByRole('table', { name: 'Calls by tool' })).toBeVisible();
  await expectAccessible(window);
  await press('ArrowRight');
  await expect(window.getByRole('tabpanel', { name: 'Outcome' })).toBeVisible();
  await expectAccessible(window);
  await press('End');
  await expect(window.getByRole('tabpanel')).toContainText(/Lineage.*Fork/);
  await expectAccessible(window);
  await press(divergence.right ? 'b' : 'a');
  await expect(selectedStep(window)).toHaveAttribute(
    'aria-posinset',
    String((divergence.right ?? divergence.left).position + 1),
  );
  await press('[');
  await expect(selected).toContainText('First divergence');
});

test('an edited result shows as the divergence, and a compaction shows its summary', async ({
  launch,
  cli,
  scratch,
}) => {
  test.slow();
  await cli('add', scratch.copyFixture('langgraph/js.sqlite'), scratch.copyFixture('ares/checkpoints'));
  const point = (await cli('checkpoints', 'chat-tools')).find(({ preview }) =>
    preview.startsWith('lookup ok'),
  );
  const app = await launch();
  const { window } = app;
  const press = (keys) => window.keyboard.press(keys);
  const edit = [{ op: 'replace', path: '/results/0/text', value: 'Hailstones' }];
  await app.call('forks.create', { checkpointId: point.id, edit });

  await expect(window.getByRole('grid', { name: 'Sessions' })).toBeVisible();
  await press('ControlOrMeta+3');
  await expect(window.getByRole('main').locator('input:focus')).toBeVisible();
  await window.keyboard.type('Hailstones');
  await expect(window.getByRole('listbox').getByRole('option', { selected: true })).toContainText(
    'Hailstones',
  );
  await press('Enter');
  await expect(selectedStep(window)).toContainText('Hailstones');
  await press('f');
  await expect(window.getByRole('dialog', { name: /^Fork from step/ })).toBeVisible();
  await press('Escape');
  await press('c');
  await expect(
    window.getByRole('group', { name: 'Its parent' }).getByRole('option', { selected: true }),
  ).toBeVisible();
  await press('Enter');
  const panel = window.getByRole('tabpanel');
  await expect(panel.locator('.diff-line')).toHaveText(['-lookup ok: weather Lisbon', '+Hailstones']);
  await expectAccessible(window);
  await press('s');
  await expect(panel.locator('.diff-line')).toHaveText(['-Hailstones', '+lookup ok: weather Lisbon']);
  await press('Escape');
  await expect(selectedStep(window)).toContainText('Hailstones');

  await usePalette(window, 'two quotes', /ares/);
  await expect(selectedStep(window)).toContainText('Take the second.');
  await press('k');
  await press('2');
  await expect(panel).toContainText(/dropped 3 items.*Summary: the quotes are 410 and 385 EUR/);
  await expectAccessible(window);
  await panel.getByRole('radio', { name: 'Summary' }).focus();
  await window.keyboard.down('ArrowRight');
  await expect(panel).toContainText('Fetching them.');
  await window.keyboard.up('ArrowRight');
});
