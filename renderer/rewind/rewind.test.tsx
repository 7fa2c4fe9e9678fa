import type { RewindPlan } from '#shared/model/rewind.ts';
import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, page, test, userEvent } from '#testing/components/fixtures.tsx';
import { button, dialog, goTo } from '#testing/components/screens.ts';
import { holdCallsUntil } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { openDialog, showSession } from '../navigation/navigation.ts';

const bar = page.getByRole('region', { name: 'Workspace', exact: true });
const tick = (path: string) => dialog.getByRole('checkbox', { name: path, exact: true });

async function shop(scene) {
  const made = await (await scene.load('#testing/damaged-shop.ts')).damagedShop(scene.folder, scene.library);
  await call('stores.add', { paths: [made.claudeHome] });
  const [{ folderContents }, { writeFiles }] = await Promise.all([
    scene.load('#testing/folder-contents.ts'),
    scene.load('#testing/snapshots.ts'),
  ]);
  return { ...made, contents: () => folderContents(made.folder), writeFiles };
}

test('shows the diff, writes what is ticked, and offers an undo that outlives the session', async ({
  scene,
  show,
}) => {
  const { start, sessionId, contents } = await shop(scene);
  const damaged = await contents();
  await show();
  showSession(sessionId);
  openDialog({ type: 'rewind', checkpointId: start });
  await expect.element(dialog.getByText('return net * 0.2;')).toBeVisible();
  await expect.element(tick('notes.md')).not.toBeChecked();
  await expect.element(dialog.getByRole('region', { name: 'Cannot be changed' })).toMatchTextContent('.env');
  await expect.element(button('Rewind 3 files', dialog)).toBeEnabled();
  await expectAccessible();
  await userEvent.keyboard('{Enter} ry');
  expect(await call('rewind.undos', {})).toEqual([]);
  await expect.element(bar).not.toBeInTheDocument();

  await tick('debug.txt').click();
  await button('Rewind 2 files', dialog).click();
  await expect.element(bar).toMatchTextContent('Rewound 2 files');
  expect(await contents()).toEqual({
    ...damaged,
    'tax.js': expect.stringContaining('0.2'),
    migrations: 'folder',
    'migrations/001.sql': expect.stringContaining('CREATE'),
  });
  await button('Undo the rewind…', bar).click();
  await expect.element(button('Put back 2 files', dialog)).toBeEnabled();
  await expectAccessible();
  await button('Cancel', dialog).click();

  await goTo('Settings');
  await call('sessions.delete', { ids: [sessionId] });
  await button('Undo…').click();
  await button('Put back 2 files', dialog).click();
  await expect.element(dialog).not.toBeInTheDocument();
  expect(await contents()).toEqual(damaged);

  await button('Undo…').click();
  await button('Forget…', dialog).click();
  await button('Forget this undo', dialog).click();
  await expect.poll(() => call('rewind.undos', {})).toHaveLength(1);
});

test('a file that changes after it was ticked is shown again, without its tick', async ({ scene, show }) => {
  const { folder, start, contents, writeFiles } = await shop(scene);
  await show();
  openDialog({ type: 'rewind', checkpointId: start, paths: ['tax.js'] });
  await tick('notes.md').click();
  await writeFiles(folder, { 'notes.md': 'A later save\n' });
  const before = await contents();
  const writing = Promise.withResolvers<void>();
  holdCallsUntil(writing.promise);
  await button('Rewind 2 files', dialog).click();
  // Nothing takes the dialog away before it has told the outcome.
  await userEvent.keyboard('{Escape}{Escape}');
  openDialog({ type: 'shortcuts' });
  writing.resolve();
  await expect.element(dialog.getByRole('alert')).toMatchTextContent('nothing was written');
  await expect.element(dialog.getByText('A later save')).toBeVisible();
  await expect.element(tick('notes.md')).not.toBeChecked();
  await expect.element(button('Rewind 1 file', dialog)).toBeEnabled();
  expect(await contents()).toEqual(before);
});

test('a file that was shown unticked stays so when it stops being doubtful', async ({ scene, show }) => {
  const { start } = await shop(scene);
  await show();
  openDialog({ type: 'rewind', checkpointId: start });
  await expect.element(tick('notes.md')).not.toBeChecked();
  queryClient.setQueriesData<RewindPlan>({ queryKey: ['rewind.plan'] }, (plan) => ({
    ...plan,
    files: plan.files.map((file) => ({ ...file, doubt: null, mark: `new ${file.mark}` })),
  }));
  await expect.element(dialog.getByText('Skipped unless you tick them')).not.toBeInTheDocument();
  await expect.element(tick('notes.md')).not.toBeChecked();
  await expect.element(tick('tax.js')).toBeChecked();
});

test('a fork’s bar names its folder, and applies its changes', async ({ scene, show }) => {
  const { start, contents, writeFiles } = await shop(scene);
  const workspace = `${scene.folder}/fork`;
  await scene.callAs('cli', 'forks.createWithFiles', { checkpointId: start, workspace });
  const sessionId = (await call('sessions.list', {})).rows.find(({ relation }) => relation === 'fork').id;
  await writeFiles(workspace, { 'rates.js': 'export {};\n' });
  await show();
  showSession(sessionId);
  await expect.element(bar).toMatchTextContent(workspace);
  await button('Apply to the original…', bar).click();
  await button('Apply 1 file', dialog).click();
  await expect.element(button('Undo the applied changes…', bar)).toBeVisible();
  expect(await contents()).toHaveProperty(['rates.js']);
  await button('Remove the folder…', bar).click();
  await expect.element(dialog).toMatchTextContent('Remove the fork’s folder');
});
