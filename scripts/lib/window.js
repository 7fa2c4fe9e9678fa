import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT, STOP_SIGNALS } from '../../bin/newer-node.js';
import { ensureDisplay, hasDisplay } from './display.js';
import { ensureElectron, SANDBOX_ARGS, windowEnvironment } from './electron.js';
import { say } from './run.js';

/** Makes sure of Electron and a display, and gives the function that starts the built app. */
export async function prepareWindow(args) {
  const { executable } = await ensureElectron();
  if (!hasDisplay())
    say('There is no display, so the window opens on a virtual one, where you cannot see it.');
  await ensureDisplay();
  // npm moves into the checkout, but a relative path is meant from where the user is.
  const cwd = process.env.INIT_CWD ?? process.cwd();
  return () =>
    spawn(executable, [...SANDBOX_ARGS, ROOT, ...args], { cwd, env: windowEnvironment(), stdio: 'inherit' });
}

export function onStopSignal(listener) {
  for (const signal of STOP_SIGNALS) process.on(signal, listener);
}

/** Opens the built app, and gives its exit code once it has closed. */
export async function openWindow(args) {
  const app = (await prepareWindow(args))();
  // One Ctrl+C can arrive more than once, and a second SIGTERM would end the app before it has closed.
  onStopSignal(() => app.killed || app.kill());
  const [code] = await once(app, 'exit');
  return code ?? 1;
}
