import { expectAccessible } from '#testing/components/accessibility.ts';
import { call, expect, page, test } from '#testing/components/fixtures.tsx';
import { button, dialog, goTo, messages, openSession, sessionRows } from '#testing/components/screens.ts';

test('backing up, deleting, excluding and removing', async ({ scene, host, show }) => {
  await scene.addFixtures('stepback/runs', 'claude-code/root');
  const { total: count } = await call('sessions.list', {});
  await show();
  const confirm = (name) => button(name, dialog).click();

  await goTo('Settings');
  await expect.element(page.getByRole('list', { name: 'Disk use' })).toMatchTextContent(/Claude Code.*\d KB/);
  const backup = `${scene.folder}/backup.sqlite`;
  host.answers['host.pickSavePath'] = backup;
  await button('Back up…').click();
  await expect.element(messages).toMatchTextContent('Backed up');
  await expectAccessible();

  await openSession('Readme review');
  await button('Delete session…').click();
  await expectAccessible();
  await confirm('Delete session');
  await expect.element(sessionRows).toHaveLength(count - 1);

  await goTo('Settings');
  await page.getByLabelText('Project to exclude').selectOptions('/home/dev/cart');
  await button('Exclude…').click();
  await expect.element(dialog).toMatchTextContent('snapshots are deleted and turned off');
  await confirm('Exclude project');
  await expect
    .element(page.getByRole('list', { name: 'Disk use' }))
    .not.toMatchTextContent('Stepback client');
  await button('Read it again').click();
  await expect.element(page.getByRole('list', { name: 'Disk use' })).toMatchTextContent('Stepback client');

  await goTo('Stores');
  await button(
    'Remove with its history…',
    page.getByRole('listitem').filter({ hasText: 'Claude Code' }),
  ).click();
  await confirm('Delete history');
  await goTo('Sessions');
  await expect.element(sessionRows).toHaveLength(1);

  const { openEngine } = await scene.load('#core/host/engine.ts');
  const restored = await openEngine({ libraryPath: backup, actor: 'test' });
  expect((await restored.call('sessions.list', {})).total).toBe(count);
  await restored.close();
});
