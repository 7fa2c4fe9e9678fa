import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ROOT } from '../../bin/newer-node.js';
import type { Outcome, ProcessOptions, Running } from './processes.ts';
import { requireScratch, type Scratch } from './scratch.ts';

export const BIN = join(ROOT, 'bin', 'stepback.js');

export type Start = (command: string, args: string[], options?: ProcessOptions) => Running;

export interface Cli {
  /** Runs `stepback --json ARGS`, which must succeed, and gives what it printed, parsed. */
  (...args: string[]): Promise<any>;
  /** Runs `stepback ARGS` to its end, whatever its exit code. */
  run(args: string[], options?: ProcessOptions): Promise<Outcome>;
  /** Starts `stepback ARGS`, for a command that blocks. */
  start(args: string[], options?: ProcessOptions): Running;
  /** The program and its first arguments, for another program that starts it. */
  command: string[];
}

export function createCli(
  scratch: Scratch,
  startProgram: Start,
  [program, ...first] = [process.execPath, BIN],
): Cli {
  const start: Cli['start'] = (args, options) => {
    requireScratch({ ...scratch.env, ...options?.env });
    return startProgram(program, [...first, ...args], options);
  };
  const run: Cli['run'] = (args, options) => start(args, { input: '', ...options }).ended;

  async function json(...args: string[]): Promise<unknown> {
    const { code, stdout, stderr } = await run(['--json', ...args]);
    if (code !== 0) throw new Error(`stepback ${args.join(' ')} exited with ${code}:\n${stderr}${stdout}`);
    return JSON.parse(stdout);
  }
  return Object.assign(json, { run, start, command: [program, ...first] });
}

/** Waits until something is pending, and gives all that is. */
export async function pendingSoon(cli: Cli): Promise<any[]> {
  let pending = [];
  await expect.poll(async () => (pending = await cli('pending')).length).toBeGreaterThan(0);
  return pending;
}
