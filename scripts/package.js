// Makes this system's packages in release/, and tests the app in them. Arguments go to electron-builder.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../bin/newer-node.js';
import { buildIfStale } from './lib/build.js';
import { makeDeb } from './lib/deb.js';
import { debianPackages } from './lib/debian.js';
import { ensureElectron } from './lib/electron.js';
import { isInstalled } from './lib/install-once.js';
import { findOnPath, isOnPath, runTool, say } from './lib/run.js';
import { script } from './lib/script.js';

const RELEASE = join(ROOT, 'release');

async function runBuilder(args) {
  const { folder, version } = await ensureElectron();
  // At 9, its default, 7-Zip takes minutes to save a few percent.
  const env = { NO_UPDATE_NOTIFIER: '1', ELECTRON_BUILDER_COMPRESSION_LEVEL: '5', ...process.env };
  // Where Electron could not be downloaded, neither can electron-builder's 7-Zip.
  if (isInstalled('electron') && !env.ELECTRON_BUILDER_7ZIP_PATH) {
    if (!isOnPath('7za')) await debianPackages('p7zip-full');
    env.ELECTRON_BUILDER_7ZIP_PATH = findOnPath('7za');
  }
  // The Electron that the tests ran on is the one that is packaged.
  const options = ['--publish=never', `-c.electronDist=${folder}`, `-c.electronVersion=${version}`];
  return runTool('electron-builder', 'electron-builder', [...options, ...args], { env });
}

await script(async (args) => {
  await buildIfStale();
  rmSync(RELEASE, { recursive: true, force: true });
  const built = await runBuilder(args);
  if (built !== 0) return built;
  if (process.platform === 'linux' && isOnPath('dpkg-deb')) {
    say('Making the Debian package.');
    const unpacked = readdirSync(RELEASE).find((name) => name.endsWith('-unpacked'));
    await makeDeb(join(RELEASE, unpacked), RELEASE);
  }
  const tested = await runTool('@playwright/test', 'playwright', ['test', '--project=packaged']);
  if (tested === 0) say(`The packages are in ${RELEASE}.`);
  return tested;
});
