import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { messageOf } from '#shared/errors.ts';
import { scratchEnvironment } from '#testing/scratch-environment.ts';
import { npmPackages, pythonEnvironment } from '../../e2e/support/peers.ts';
import { measure, medianCost } from './measure.ts';

const AGENTSVIEW_LIMIT_SECONDS = 90;

/** Null, with the reason printed, for a peer that cannot be installed or run here. */
export async function ifItRuns<Result>(name: string, run: () => Promise<Result>): Promise<Result | null> {
  try {
    return await run();
  } catch (error) {
    console.log(`${name} did not run: ${messageOf(error)}`);
    return null;
  }
}

export async function ccusageDaily(home: string, runs: number): Promise<{ seconds: number; tokens: number }> {
  const folder = await npmPackages('ccusage', ['ccusage@20.0.24']);
  const args = [join(folder, 'node_modules', 'ccusage', 'src', 'cli.js'), 'daily', '--offline', '--json'];
  const costs = Array.from({ length: runs }, () => measure(home, args));
  return {
    seconds: medianCost(costs).seconds,
    tokens: JSON.parse(costs[0]?.stdout ?? '').totals.totalTokens,
  };
}

/** It is stopped at a time limit, and `seconds` is then only the least that it needs. */
export async function agentsviewSync(home: string): Promise<{ seconds: number; finished: boolean }> {
  const python = await pythonEnvironment(
    'agentsview',
    join(import.meta.dirname, 'agentsview-requirements.txt'),
  );
  const started = performance.now();
  const { status, stderr, error } = spawnSync(join(dirname(python), 'agentsview'), ['sync'], {
    env: { ...scratchEnvironment(home), AGENTSVIEW_TELEMETRY_ENABLED: '0', AGENTSVIEW_NO_DAEMON: '1' },
    encoding: 'utf8',
    maxBuffer: Infinity,
    timeout: AGENTSVIEW_LIMIT_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0 && seconds < AGENTSVIEW_LIMIT_SECONDS) throw error ?? new Error(stderr);
  return { seconds, finished: status === 0 };
}
