// bin/ has to tell an old Node that it is too old, so it keeps to what Node 12 can parse: no `?.` or `??`, and no
// `await` outside a function. It loads no package.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const NODE_MAJOR = 24;
export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
export const TOOLS = join(ROOT, '.tools');
/** Holds the path of the Node that last built this checkout. */
export const NODE_RECORD = join(TOOLS, 'node-path');

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];

export function isNewEnough(version = process.version) {
  return Number.parseInt(version.slice(1), 10) >= NODE_MAJOR;
}

export function findNewerNode() {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = (process.env.PATH || '').split(delimiter).filter(Boolean);
  return [
    existsSync(NODE_RECORD) ? readFileSync(NODE_RECORD, 'utf8') : '',
    join(TOOLS, 'node', 'bin', name),
    ...folders.map((folder) => join(folder, name)),
  ].find(
    (path) =>
      existsSync(path) && isNewEnough(spawnSync(path, ['--version'], { encoding: 'utf8' }).stdout || ''),
  );
}

/** Runs a program in this process's place: it gets our streams and signals, and we end as it does. */
function becomeProcess(command, args, options = {}) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  // On Windows a console's signal has reached the child too, and kill() would leave it no time to close.
  for (const signal of STOP_SIGNALS)
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  return new Promise((_never, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) => {
      if (signal) {
        process.removeAllListeners(signal);
        process.kill(process.pid, signal);
      }
      process.exit(code === null ? 1 : code);
    });
  });
}

/** Runs the current script again under `node`. */
export function handOver(node, env = process.env) {
  return becomeProcess(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...env, STEPBACK_HANDED_OVER: '1' },
  });
}

/** SIGKILL cannot be passed on, so the newer Node watches its channel to the older one. */
export function endWithOlderNode() {
  if (!process.env.STEPBACK_HANDED_OVER) return;
  delete process.env.STEPBACK_HANDED_OVER;
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  if (process.channel) process.channel.unref();
}
