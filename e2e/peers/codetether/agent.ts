import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { startScriptedModel, type ScriptedModel } from './scripted-model.ts';

export const TOKEN = 'peer-test-token';

export interface Programs {
  codetether: string;
  /** Built from host.rs. */
  host: string;
}

/** The real programs in a workspace of their own, on a scripted model. */
export interface Agent {
  workspace: string;
  data: string;
  model: ScriptedModel;
  /** Runs a program to its end, and gives its standard output. */
  run(program: keyof Programs, ...args: string[]): Promise<string>;
  /** Runs a shell command that may name `codetether`. */
  shell(command: string): Promise<string>;
  start(program: keyof Programs, ...args: string[]): void;
  untilListening(port: number): Promise<void>;
  /** Asks a server that `start` began, once it listens. */
  post(port: number, path: string, body: object): Promise<Response>;
  /** Waits until the approval log has this many requests, and gives the last one's id. */
  requestId(count: number): Promise<string>;
  /** Ends what `start` began. */
  stop(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Nothing is inherited. Without their variables the vault, the S3 sinks, Kubernetes and every other provider
 * are off, as is crash reporting in an empty home. Only `tui` and `spawn` look for peers.
 */
function environment(programs: Programs, home: string, modelUrl: string): Record<string, string> {
  return {
    PATH: [dirname(programs.codetether), dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
    HOME: home,
    RUST_LOG: 'error',
    GLM5_BASE_URL: modelUrl,
    // Any other request, such as for the catalogue of models, ends at the scripted server.
    ALL_PROXY: new URL(modelUrl).origin,
    NO_PROXY: '127.0.0.1',
    CODETETHER_DEFAULT_MODEL: 'glm5/glm-5-fp8',
    CODETETHER_COGNITION_ENABLED: 'false',
    CODETETHER_GRPC_PORT: '0',
    CODETETHER_AUTH_TOKEN: TOKEN,
    // The server checks the token against its built-in policy, and asks no policy service.
    OPA_ENABLED: 'false',
    CODETETHER_STATIC_TOKEN_ADMIN: 'true',
  };
}

function untilListening(port: number): Promise<void> {
  return expect(() => fetch(`http://127.0.0.1:${port}/health`)).toPass({ timeout: 60_000 });
}

export async function startAgent(
  programs: Programs,
  { workspace, home, files }: { workspace: string; home: string; files: Record<string, string> },
): Promise<Agent> {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), text);
  }
  const model = await startScriptedModel();
  const options = { cwd: workspace, env: environment(programs, home, model.url) };
  execFileSync('git', ['init', '--quiet', '--initial-branch=main'], options);
  const data = join(workspace, '.codetether-agent');
  const started: ChildProcess[] = [];

  const execute = async (file: string, args: string[]): Promise<string> =>
    (await promisify(execFile)(file, args, { ...options, timeout: 120_000 })).stdout.trim();

  function requestIds(): string[] {
    const log = readFileSync(join(data, 'approvals', 'approvals.jsonl'), 'utf8');
    return [...log.matchAll(/"request":\{"id":"([^"]+)".*\n/g)].map(([, id]) => id);
  }

  async function stop(): Promise<void> {
    await Promise.all(started.splice(0).map((child) => child.kill() && once(child, 'exit')));
  }

  return {
    workspace,
    data,
    model,
    run: (program, ...args) => execute(programs[program], args),
    shell: (command) => execute('/bin/sh', ['-c', command]),
    start(program, ...args) {
      started.push(spawn(programs[program], args, { ...options, stdio: ['ignore', 'ignore', 'inherit'] }));
    },
    untilListening,
    async post(port, path, body) {
      await untilListening(port);
      return fetch(`http://127.0.0.1:${port}${path}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
    },
    async requestId(count) {
      await expect(() => expect(requestIds()).toHaveLength(count)).toPass({ timeout: 60_000 });
      return requestIds()[count - 1];
    },
    stop,
    async close() {
      await stop();
      model.close();
    },
  };
}
