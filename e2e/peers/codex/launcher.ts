// Runs the real `codex` from npm in a scratch HOME, against the scripted model server.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Start } from '../../support/cli.ts';
import { npmPackages } from '../../support/peers.ts';
import type { ProcessOptions, Running } from '../../support/processes.ts';
import type { Scratch } from '../../support/scratch.ts';
import type { ModelServer } from './model-server.ts';

/** One release for each dialect of rollout file. `batched` writes a response's items after its count. */
export const RELEASES = {
  paginated: '0.177.3',
  legacy: '0.130.0',
  batched: '0.58.0',
  first: '0.29.0',
} as const;
export type Dialect = keyof typeof RELEASES;

export interface Codex {
  /** `CODEX_HOME`. */
  root: string;
  /** The folder that it works in. Its name needs quoting. */
  project: string;
  /** Has `codex` on its PATH. */
  env: Record<string, string>;
  start(args: string[], options?: ProcessOptions): Running;
  /** Runs `codex exec ARGS` to its end, and gives the thread's id. */
  exec(...args: string[]): Promise<string>;
}

/** Gives the folder that holds the program. */
async function installCodex(dialect: Dialect): Promise<string> {
  const version = RELEASES[dialect];
  const release = { old: dialect !== 'paginated' };
  const folder = await npmPackages(`codex-${version}`, [`@openai/codex@${version}`], release);
  return join(folder, 'node_modules', '.bin');
}

function settings(model: ModelServer, overrides: Record<string, string | boolean>): string {
  const values = {
    model: 'gpt-5.5',
    model_provider: 'scripted',
    // Its sandbox cannot start in most containers, and the commands are the test's own.
    sandbox_mode: 'danger-full-access',
    approval_policy: 'never',
    check_for_update_on_startup: false,
    'analytics.enabled': false,
    'features.plugins': false,
    'features.shell_snapshot': false,
    'model_providers.scripted.name': 'Scripted',
    'model_providers.scripted.base_url': model.url,
    'model_providers.scripted.wire_api': 'responses',
    ...overrides,
  };
  return Object.entries(values)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('');
}

/** `overrides` are lines of `config.toml`, by their dotted keys. */
export async function setUpCodex(
  { scratch, start, model }: { scratch: Scratch; start: Start; model: ModelServer },
  dialect: Dialect = 'paginated',
  overrides: Record<string, string | boolean> = {},
): Promise<Codex> {
  const programs = await installCodex(dialect);
  const [root, project] = [join(scratch.home, '.codex'), join(scratch.folder, "dev's $project")];
  for (const folder of [root, project]) mkdirSync(folder, { recursive: true });
  // Codex works only in a repository, unless it is told otherwise.
  await start('git', ['init', '--initial-branch=main', project], { input: '' }).ended;
  writeFileSync(join(root, 'config.toml'), settings(model, overrides));

  const env = { PATH: [programs, dirname(process.execPath), scratch.env.PATH].join(delimiter) };
  const startCodex: Codex['start'] = (args, options) =>
    start(join(programs, 'codex'), args, { cwd: project, ...options, env: { ...env, ...options?.env } });

  return {
    root,
    project,
    env,
    start: startCodex,
    async exec(...args) {
      const running = startCodex(['exec', '--json', ...args], { input: '' });
      const { code, stdout } = await running.ended;
      const threadId = /"thread_id":"([^"]+)"/.exec(stdout)?.[1];
      if (code !== 0 || !threadId) throw new Error(`codex exec ${args.join(' ')}:\n${running.output()}`);
      return threadId;
    },
  };
}
