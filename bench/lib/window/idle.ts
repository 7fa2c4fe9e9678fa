import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { App } from '../../../e2e/support/app.ts';
import type { Scratch } from '../../../e2e/support/scratch.ts';
import { judge } from '../judge.ts';
import { STEPBACK } from '../measure.ts';
import { showSessions } from './screen.ts';

/** A process that has just worked compiles and collects for a while. */
const SETTLES_MS = 15_000;
/** A whole turn of the clock that keeps "5m ago" true. */
const IDLE_MS = 60_000;
/** The unit of CPU time in /proc, on every Linux. */
const TICK_MS = 10;
const MAX_PERCENT = 0.5;

const read = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function withDescendants(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => read(pid, `task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

/** User and system time, with that of children that have ended. */
function cpuMs(pid: number): number {
  const fields = read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
  return TICK_MS * sum(fields.slice(11, 15).map(Number));
}

/** Shared pages are divided among the processes that hold them. */
function megabytes(pid: number): number {
  return Number(/^Pss: +(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1]) / 1000;
}

function fileWatches(pid: number): number {
  return sum(
    readdirSync(`/proc/${pid}/fdinfo`).map((file) => {
      try {
        return read(pid, `fdinfo/${file}`).match(/^inotify /gm)?.length ?? 0;
      } catch {
        // It was closed since the listing.
        return 0;
      }
    }),
  );
}

async function watchIdle(name: string, root: number): Promise<void> {
  const total = (of: (pid: number) => number): number => sum(withDescendants(root).map(of));
  const before = total(cpuMs);
  await setTimeout(IDLE_MS);
  const percent = (100 * (total(cpuMs) - before)) / IDLE_MS;
  const holds = `${total(megabytes).toFixed(0)} MB and ${total(fileWatches)} file watches`;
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
