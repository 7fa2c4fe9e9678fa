import { call, expect, test } from '#testing/components/fixtures.tsx';
import { button, dialog, messages } from '#testing/components/screens.ts';
import { openDialog } from '../navigation/navigation.ts';

test('a secret in a native id is not said to be masked', async ({ scene, host, show }) => {
  const root = `${scene.folder}/claude`;
  const run = await scene.transcriptIn(root, { uuid: `ghp_${'a1B2c3'.repeat(6)}` });
  await run.user('Hello');
  await call('stores.add', { paths: [root] });
  const [{ id: sessionId }] = (await call('sessions.list', {})).rows;
  host.answers['host.pickSavePath'] = `${scene.folder}/export.json`;
  await show();
  openDialog({ type: 'export', sessionId, checkpointId: null });
  await dialog.getByRole('checkbox').click();
  await expect.element(dialog).toMatchTextContent('stays in the export');
  await button('Save…').click();
  await expect.element(messages.css('.toast.warning')).toMatchTextContent('could not be masked');
});
