import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { launcherPath } from '#core/host/launcher/launcher.ts';
import { expectAccessible } from './support/accessibility.ts';
import { viewerSoon } from './support/viewers.ts';
import { expect, test } from './support/fixtures.ts';
import * as screen from './support/screens.ts';

test('doctor explains a launcher that is missing or leads nowhere, and Settings mends it', async ({
  scratch,
  cli,
  launch,
}) => {
  const path = launcherPath(scratch.library);
  const doctor = async () => (await cli.run(['doctor'])).stdout;
  expect(await doctor()).toContain(`note   There is no launcher at ${path}`);
  await cli('hook', 'install', 'claude-code', '--yes');
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll('stepback.js', 'moved.js'));
  expect(await doctor()).toMatch(/fault .* does not start Stepback\. .* moved or gone: .*moved\.js/);

  const { window } = await launch();
  await viewerSoon(scratch.library);
  expect(await doctor()).toContain(`ok     The launcher works: ${path}`);
  rmSync(path);
  expect(await doctor()).toContain('fault  The launcher is missing, so no hook can ask');

  await screen.goTo(window, 'Settings');
  const card = window.getByRole('region', { name: 'Launcher' });
  await expect(card).toContainText(path);
  await expect(card).toContainText('The launcher is missing');
  await expectAccessible(window);
  await screen.button(card, 'Write it again').click();
  await expect(card).not.toContainText('The launcher is missing');
  expect(await cli('doctor')).toMatchObject({ ok: true });
});
