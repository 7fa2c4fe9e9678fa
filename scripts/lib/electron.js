import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, TOOLS } from '../../bin/newer-node.js';
import { canInstallElectron, installElectron } from './conda.js';
import { installDebianPackages } from './debian.js';
import { isInstalled } from './install-once.js';
import { IS_ROOT, run, say, SetupError } from './run.js';

const PACKAGE = join(ROOT, 'node_modules', 'electron');
const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron';
const SYSTEM_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-dejavu-core'];
const DOWNLOAD_TIMEOUT_MS = 600_000;

/** Chromium refuses to start as root with its sandbox on. */
export const SANDBOX_ARGS = IS_ROOT ? ['--no-sandbox'] : [];

async function electronFolder() {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const official = join(PACKAGE, 'dist');
  // The installer writes path.txt last.
  if (existsSync(join(PACKAGE, 'path.txt'))) return official;
  if (isInstalled('electron')) return join(TOOLS, 'electron');

  say('Downloading Electron.');
  try {
    await run(process.execPath, [join(PACKAGE, 'install.js')], { timeout: DOWNLOAD_TIMEOUT_MS });
    return official;
  } catch (error) {
    if (!canInstallElectron()) {
      throw new SetupError(
        `Electron could not be downloaded. Set ELECTRON_MIRROR, or point ELECTRON_OVERRIDE_DIST_PATH at an unpacked Electron.\n${error.message}`,
      );
    }
    say('Electron could not be downloaded.');
    return installElectron();
  }
}

function lacksLibraries(executable) {
  if (process.platform !== 'linux') return false;
  return spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout?.includes('=> not found') ?? false;
}

/** An Electron that can run here, installed if need be. */
export async function ensureElectron() {
  const folder = await electronFolder();
  const executable = join(folder, EXECUTABLE);
  if (!existsSync(executable)) throw new SetupError(`There is no Electron at ${executable}.`);
  if (lacksLibraries(executable)) await installDebianPackages(SYSTEM_PACKAGES);
  const version = readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  return { folder, executable, version };
}

/** Editors built on Electron leave ELECTRON_RUN_AS_NODE set in their terminals, and then no window opens. */
export function windowEnvironment(environment = process.env) {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => name !== 'ELECTRON_RUN_AS_NODE'));
}
