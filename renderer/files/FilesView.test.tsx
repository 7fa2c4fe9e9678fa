import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, page, test, userEvent } from '#testing/components/fixtures.tsx';
import { button, openTab, steps } from '#testing/components/screens.ts';
import { InboxView } from '../inbox/InboxView.tsx';
import { showFiles } from '../navigation/files-choice.ts';
import { useNavigation } from '../navigation/navigation.ts';
import { useSessionTab } from '../navigation/session-tab.ts';
import { PathHits } from '../search/PathHits.tsx';
import { StepFiles } from './StepFiles.tsx';
import { TurnFiles } from './TurnFiles.tsx';

const tree = page.getByRole('tree', { name: 'Changed files' });
const items = tree.getByRole('treeitem');
const selected = tree.getByRole('treeitem', { selected: true });

async function story(scene, options = {}) {
  const { playDamage } = await scene.load('#testing/damage-story.ts');
  const played = await playDamage(await scene.library, await scene.folder, options);
  await call('stores.add', { paths: [played.claudeHome] });
  return played;
}

test('with snapshots, the tree is walked by keyboard, and leads to steps and to a rewind', async ({
  scene,
  show,
}) => {
  const { sessionId, start, damage } = await story(scene);
  await show();
  showFiles({ sessionId, steps: 'session' });
  await expect.element(selected).toMatchTextContent(/Deleted.*1\.sql/);
  await expect.element(tree).toMatchTextContent(/tax\.js.*Your own changes.*notes\.md/);
  await button(/leave out 1 path/).click();
  await expect.element(page.getByText('.env (ignored by git)')).toBeVisible();
  await expectAccessible();

  await selected.click();
  await userEvent.keyboard('{ArrowLeft}{ArrowLeft}');
  await expect.element(selected).toHaveAttribute('aria-expanded', 'false');
  await userEvent.keyboard('{ArrowDown}{ArrowDown}');
  await expect.element(page.getByText('+export const rate = 20;')).toBeVisible();
  await button('Rewind this file…').click();
  expect(useNavigation.getState().dialog).toEqual({
    type: 'rewind',
    checkpointId: start,
    paths: ['src/tax.js'],
  });
  useNavigation.setState({ dialog: null });

  await page.getByRole('radio', { name: 'Between two steps' }).click();
  await page.getByRole('slider', { name: 'From the files after' }).fill('4');
  await expect.element(items.filter({ hasText: 'tax.js' })).not.toBeInTheDocument();
  await items.filter({ hasText: '2.sql' }).click();
  await button(/Step 5.*rm -r migrations/).click();
  expect(useSessionTab.getState().tab).toBe('Conversation');
  showFiles({ sessionId, steps: 'step' }, damage);
  await expect.element(page.getByRole('radio', { name: 'Step 5', exact: true })).toBeChecked();
  await expect.element(items).toHaveLength(3);

  await openTab('Steps');
  await steps.first().click();
  showFiles({ sessionId, steps: 'step' }, damage);
  await expect.element(page.getByRole('radio', { name: 'Step 5', exact: true })).toBeChecked();
});

test('without snapshots, it says that it is incomplete, names the commands and offers them', async ({
  scene,
  show,
}) => {
  const { sessionId, folder } = await story(scene, { snapshots: false });
  await show();
  showFiles({ sessionId, steps: 'session' });
  await expect.element(items).toHaveLength(2);
  await expect.element(page.getByText('This list is incomplete')).toBeVisible();
  await button('2 commands may have changed more').click();
  await expect.element(button(/rm -r migrations/)).toBeVisible();
  await page.getByRole('radio', { name: /^Step/ }).click();
  await expect.element(page.getByRole('heading', { name: 'No edit was recorded' })).toBeVisible();
  await button('Turn on snapshots…').click();
  expect(useNavigation.getState().dialog).toEqual({ type: 'snapshots', folder });
});

test('thousands of files draw only the rows in view', async ({ scene, show }) => {
  const { sessionId } = await story(scene, { generated: 3000 });
  await show();
  showFiles({ sessionId, steps: 'session' });
  await selected.click();
  await userEvent.keyboard('{End}');
  await expect.element(selected).toMatchTextContent('notes.md');
  expect(items.all().length).toBeLessThan(80);
  await page.getByRole('searchbox', { name: 'Filter the files' }).fill('2999');
  await expect.element(selected).toMatchTextContent('2999.txt');
});

test('a turn, a step, “Your turn” and search each say what changed', async ({ scene, show }) => {
  const { sessionId, damage, prompt } = await story(scene);
  await show(
    <>
      <TurnFiles sessionId={sessionId} branch={0} first={0} last={3} />
      <StepFiles sessionId={sessionId} checkpointId={prompt} />
      <StepFiles sessionId={sessionId} checkpointId={damage} />
      <PathHits query={{ text: 'test/tax' }} />
      <InboxView />
    </>,
  );
  await expect.element(page.getByText('2 files +2 −2')).toBeVisible();
  await expect.element(button('Your own changes: 1 file changed')).toBeVisible();
  await expect.element(button('2 files deleted')).toBeVisible();
  await page.getByRole('option', { name: /2 files ?, 2 deleted \+0 −2/ }).click();
  await expect.element(page.getByRole('heading', { name: 'This turn changed 2 files' })).toBeVisible();
  await button(/test\/tax\.test\.js/).click();
  expect(useNavigation.getState().route).toMatchObject({ view: 'session', id: sessionId });
});
