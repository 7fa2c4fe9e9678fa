import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { ROOT } from '../../../bin/newer-node.js';
import { appCommand } from '../../../e2e/support/app.ts';
import type { Scratch } from '../../../e2e/support/scratch.ts';
import { SANDBOX_ARGS, windowEnvironment } from '../../../scripts/lib/electron.js';
import { judge, median } from '../judge.ts';
import { megabytes, withDescendants } from './processes.ts';

const RUNS = 21;
/** Chromium caches a script's compiled code on its second run. */
const WARM_UPS = 2;
/** Lets an app finish what it put off, and write its caches, as it would in use. */
const WARM_UP_STAYS_MS = 2000;
/** V8 gives memory back some time after the work. */
const RESTS_MS = 45_000;
const GIVE_UP_MS = 90_000;
const PROBE = join(import.meta.dirname, 'launch-probe.cjs');
const EMPTY = join(import.meta.dirname, 'empty');

type Report = 'usable' | 'opened';
type Times = Map<string, number>;

/** From the spawn until each report of the probe, up to `last`. No debugger is attached, since one slows the start. */
async function launch(
  scratch: Scratch,
  app: string[],
  last: Report,
  stay?: (pid: number) => Promise<unknown>,
): Promise<Times> {
  const started = performance.now();
  const child = spawn(appCommand()[0], [...SANDBOX_ARGS, '-r', PROBE, ...app], {
    env: windowEnvironment(scratch.env),
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: GIVE_UP_MS,
  });
  const exited = once(child, 'exit');
  const times: Times = new Map();
  for await (const line of createInterface(child.stdout)) {
    times.set(line, performance.now() - started);
    if (line !== last) continue;
    await stay?.(child.pid ?? NaN);
    child.kill();
    await exited;
    return times;
  }
  throw new Error(`The window of ${app[0]} was never ${last}.`);
}

export async function benchLaunch(scratch: Scratch, args: string[]): Promise<void> {
  const [emptyRuns, ourRuns]: [Times[], Times[]] = [[], []];
  for (let round = 0; round < WARM_UPS + RUNS; round++) {
    emptyRuns.push(await launch(scratch, [EMPTY], 'usable'));
    ourRuns.push(
      await launch(
        scratch,
        [ROOT, ...args],
        'opened',
        round < WARM_UPS ? () => setTimeout(WARM_UP_STAYS_MS) : undefined,
      ),
    );
  }
  const until = (report: Report, runs: Times[]): number =>
    Math.round(median(runs.slice(WARM_UPS).map((times) => times.get(report) ?? NaN)));
  const [empty, ours] = [until('usable', emptyRuns), until('usable', ourRuns)];
  judge(
    'Launch to a usable session list',
    `${ours} ms, ${(ours / empty).toFixed(2)}× an empty window's ${empty} ms`,
    'at most 1.5×',
    ours <= 1.5 * empty,
  );
  console.log(`The very first launch, with no caches: ${ourRuns[0]?.get('usable')?.toFixed(0)} ms`);
  console.log(`Launch to the first session's conversation, opened at once: ${until('opened', ourRuns)} ms`);
}

/** One after the other, since two that ran together would share Electron's pages. */
export async function benchMemory(scratch: Scratch, args: string[]): Promise<void> {
  if (process.platform !== 'linux') return console.log('Memory is measured on Linux only.');
  async function atRest(name: string, app: string[], last: Report): Promise<number> {
    let sizes: number[] = [];
    await launch(scratch, app, last, async (pid) => {
      await setTimeout(RESTS_MS);
      sizes = withDescendants(pid).map(megabytes);
    });
    console.log(`The processes of ${name}: ${sizes.map(Math.round).join(', ')} MB`);
    return sizes.reduce((sum, size) => sum + size, 0);
  }
  const empty = await atRest('an empty window', [EMPTY], 'usable');
  const ours = await atRest('the app', [ROOT, ...args], 'opened');
  const figure = `${ours.toFixed(0)} MB, ${(ours / empty).toFixed(2)}× an empty window's ${empty.toFixed(0)} MB`;
  judge('The app at rest', figure, 'at most 1.5×', ours <= 1.5 * empty);
}
