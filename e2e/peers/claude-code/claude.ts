// The real `claude` from npm, in a scratch HOME, talking only to the scripted model server.
import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test as base } from '../../support/fixtures.ts';
import { npmPackages } from '../../support/peers.ts';
import type { ProcessOptions, Running } from '../../support/processes.ts';
import { startModelServer, type ModelServer } from './model-server.ts';

export { expect } from '@playwright/test';

const VERSION = '2.1.358';

export interface Claude {
  /** Its configuration folder, which is the store. */
  root: string;
  /** Where it works. The name needs quoting in a shell. */
  project: string;
  /** Puts `claude` on the path and points it at the model server. */
  env: Record<string, string>;
  start(args: string[], options?: ProcessOptions): Running;
  /** Runs `claude -p PROMPT ARGS` to its end, and gives the session's id. */
  ask(prompt: string, ...args: string[]): Promise<string>;
}

export const test = base.extend<{ model: ModelServer; claude: Claude }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  model: async ({}, provide) => {
    const model = await startModelServer();
    await provide(model);
    await model.close();
  },

  claude: async ({ scratch, model, start, run }, provide) => {
    const installed = await npmPackages('claude-code', [`@anthropic-ai/claude-code@${VERSION}`]);
    const programs = join(installed, 'node_modules', '.bin');
    const project = join(scratch.folder, "Zoë's $project");
    mkdirSync(project);
    const env = {
      PATH: programs + delimiter + scratch.env.PATH,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'not-a-key',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      NO_PROXY: '127.0.0.1',
    };
    const program = join(programs, 'claude');
    await provide({
      root: join(scratch.home, '.claude'),
      project,
      env,
      start: (args, options) =>
        start(program, args, { cwd: project, ...options, env: { ...env, ...options?.env } }),
      async ask(prompt, ...args) {
        const printed = await run(program, ['-p', prompt, '--output-format', 'json', ...args], {
          cwd: project,
          env,
        });
        return JSON.parse(printed).session_id;
      },
    });
  },
});
