import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { messageOf } from '#shared/errors.ts';
import { scratchEnvironment } from '#testing/scratch-environment.ts';
import { npmPackages, pythonEnvironment } from '../../e2e/support/peers.ts';
import { median } from './judge.ts';
import { measure, type Cost } from './measure.ts';

const USAGE_RUNS = 3;

/** Null, with the reason printed, for a peer that cannot be installed or run here. */
export async function ifItRuns<Result>(name: string, run: () => Promise<Result>): Promise<Result | null> {
  try {
    return await run();
  } catch (error) {
    console.log(`${name} did not run: ${messageOf(error)}`);
    return null;
  }
}

/** Gives the function that runs it once. */
export async function ccusageDaily(home: string): Promise<() => Cost & { tokens: number }> {
  const folder = await npmPackages('ccusage', ['ccusage@20.0.24']);
  const args = [join(folder, 'node_modules', 'ccusage', 'src', 'cli.js'), 'daily', '--offline', '--json'];
  return () => {
    const cost = measure(home, args);
    return { ...cost, tokens: JSON.parse(cost.stdout).totals.totalTokens };
  };
}

/** In seconds. Its first sync takes minutes, so that runs once. */
export async function agentsview(home: string): Promise<{ sync: number; usage: number }> {
  const python = await pythonEnvironment(
    'agentsview',
    join(import.meta.dirname, 'agentsview-requirements.txt'),
  );
  const env = { ...scratchEnvironment(home), AGENTSVIEW_TELEMETRY_ENABLED: '0', AGENTSVIEW_NO_DAEMON: '1' };
  const secondsOf = (...args: string[]): number => {
    const started = performance.now();
    execFileSync(join(dirname(python), 'agentsview'), args, { env, stdio: 'pipe', maxBuffer: Infinity });
    return (performance.now() - started) / 1000;
  };
  const sync = secondsOf('sync');
  const reports = Array.from({ length: USAGE_RUNS }, () =>
    secondsOf('usage', 'daily', '--all', '--offline', '--json'),
  );
  return { sync, usage: median(reports) };
}
