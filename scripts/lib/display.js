import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { installDebianPackages } from './debian.js';
import { isOnPath, run, SetupError } from './run.js';

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Gives this process's children a display: the user's, or else an Xvfb that lasts as long as this process. */
export async function ensureDisplay() {
  if (hasDisplay()) {
    // Children with a scratch HOME must still find the user's key to the display.
    process.env.XAUTHORITY ??= join(homedir(), '.Xauthority');
    return;
  }
  if (!isOnPath('Xvfb') || !isOnPath('xauth')) await installDebianPackages(['xvfb', 'xauth']);

  const folder = mkdtempSync(join(tmpdir(), 'stepback-display-'));
  const authority = join(folder, 'Xauthority');
  const cookie = randomBytes(16).toString('hex');
  const authorize = (display) => run('xauth', ['-f', authority, 'add', display, '.', cookie]);
  // The server takes any cookie in the file. Clients need it again under the number that the server picks.
  await authorize(':0');
  const options = ['-displayfd', '1', '-auth', authority, '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', [...options, '-screen', '0', '1920x1200x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  });

  const { value: number } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!number) throw new SetupError('There is no display, and Xvfb did not start.');
  server.stdout.unref();
  server.unref();
  await authorize(`:${number}`);
  Object.assign(process.env, { DISPLAY: `:${number}`, XAUTHORITY: authority });
}
