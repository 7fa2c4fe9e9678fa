// Makes an unpacked app in release/, and checks that it runs.
import { ROOT } from '../bin/newer-node.js';
import { buildIfStale } from './lib/build.js';
import { ensureElectron } from './lib/electron.js';
import { runTool, say } from './lib/run.js';
import { script } from './lib/script.js';

await script(async (args) => {
  await buildIfStale();
  const { folder, version } = await ensureElectron();
  // The Electron that is already here is used, so that nothing is downloaded.
  const options = ['--dir', '--publish=never', `-c.electronDist=${folder}`, `-c.electronVersion=${version}`];
  const env = { ...process.env, NO_UPDATE_NOTIFIER: '1' };
  const code =
    (await runTool('electron-builder', 'electron-builder', [...options, ...args], { env })) ||
    (await runTool('@playwright/test', 'playwright', ['test', '--project=packaged']));
  if (code === 0) say(`The app is in ${ROOT}/release.`);
  return code;
});
