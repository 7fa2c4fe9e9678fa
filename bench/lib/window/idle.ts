import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { App } from '../../../e2e/support/app.ts';
import type { Scratch } from '../../../e2e/support/scratch.ts';
import { judge } from '../judge.ts';
import { STEPBACK } from '../measure.ts';
import { cpuMs, fileWatches, megabytes, totalOf } from './processes.ts';
import { showSessions } from './screen.ts';

/** A process that has just worked compiles and collects for a while. */
const SETTLES_MS = 15_000;
/** A whole turn of the clock that keeps "5m ago" true. */
const IDLE_MS = 60_000;
const MAX_PERCENT = 0.5;

async function watchIdle(name: string, root: number): Promise<void> {
  const before = totalOf(root, cpuMs);
  await setTimeout(IDLE_MS);
  const percent = (100 * (totalOf(root, cpuMs) - before)) / IDLE_MS;
  const holds = `${totalOf(root, megabytes).toFixed(0)} MB and ${totalOf(root, fileWatches)} file watches`;
  judge(
    `Idle, ${name}`,
    `${percent.toFixed(2)}% of a core, with ${holds}`,
    `under ${MAX_PERCENT}%`,
    percent < MAX_PERCENT,
  );
}

/** The window on its session list, and `stepback serve` beside it. Only Linux tells what a tree of processes used. */
export async function benchIdle(app: App, scratch: Scratch, args: string[]): Promise<void> {
  if (process.platform !== 'linux') return console.log('Idle is measured on Linux only.');
  await showSessions(app.window, '');
  await app.window.getByRole('grid').focus();
  const server = spawn(process.execPath, [STEPBACK, ...args, 'serve'], {
    env: scratch.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    await Promise.race([once(server.stdout, 'data'), exited]);
    await setTimeout(SETTLES_MS);
    await Promise.all([
      watchIdle('the window', app.electron.process().pid ?? NaN),
      watchIdle('`stepback serve`', server.pid ?? NaN),
    ]);
  } finally {
    server.kill();
    await exited;
  }
}
