import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect } from '@playwright/test';

export interface ProcessOptions {
  cwd?: string;
  /** Added to the scratch environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Written to standard input, which is then closed. Without it, standard input stays open. */
  input?: string;
  /** The command is a line for the system's shell. */
  shell?: boolean;
}

export interface Outcome {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** Both streams so far. */
  output(): string;
  /** Waits for the pattern on either stream, and fails if the program ends without printing it. */
  waitFor(pattern: RegExp, timeout?: number): Promise<RegExpMatchArray>;
  ended: Promise<Outcome>;
  /** Ends the program and all that it started. */
  stop(): Promise<Outcome>;
}

const GRACE_MS = 5000;
const HAS_GROUPS = process.platform !== 'win32';

export function startProcess(command: string, args: string[], options: ProcessOptions): Running {
  const { cwd, env, input, shell } = options;
  // Only a shell can start a batch file.
  const child = command.endsWith('.cmd')
    ? spawn([command, ...args].map((word) => `"${word}"`).join(' '), { cwd, env, shell: true })
    : spawn(command, args, { cwd, env, shell, detached: HAS_GROUPS });
  const text = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (text.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (text.stderr += chunk));
  child.on('error', (error) => (text.stderr += error.message));
  // A program need not read its input.
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);

  let closed = false;
  const ended = new Promise<Outcome>((resolve) => {
    child.on('close', (code, signal) => {
      closed = true;
      resolve({ code, signal, ...text });
    });
  });
  const output = (): string => text.stdout + text.stderr;

  function signalGroup(signal: NodeJS.Signals): void {
    if (!child.pid || closed) return;
    try {
      if (HAS_GROUPS) process.kill(-child.pid, signal);
      else spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    } catch {
      // It has just ended.
    }
  }

  return {
    child,
    output,
    ended,
    async waitFor(pattern, timeout = 120_000) {
      await expect
        .poll(() => (closed || pattern.test(output()) ? 'done' : output()), { timeout, intervals: [25] })
        .toBe('done');
      const match = output().match(pattern);
      if (!match) throw new Error(`${command} ended without printing ${pattern}:\n${output()}`);
      return match;
    },
    stop() {
      signalGroup('SIGTERM');
      const timer = setTimeout(() => {
        signalGroup('SIGKILL');
        // A daemon that left the group may still hold the pipes.
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
      }, GRACE_MS);
      return ended.finally(() => clearTimeout(timer));
    },
  };
}

/** A loopback port that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
