import { copyFileSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, runNpm } from '../../../scripts/lib/run.js';
import { answerTests } from '../../langgraph-agent/answer-tests.ts';
import { JS_AGENT } from '../../langgraph-agent/driver.ts';
import { forkTests } from '../../langgraph-agent/fork-tests.ts';
import { test as base } from '../../langgraph-agent/stepback.ts';
import { installOnce, ROOT } from '../../support/peers.ts';

// This saver numbers interrupts and answers like other writes, and overwrites them.
const MANIFEST = JSON.stringify({
  private: true,
  type: 'module',
  dependencies: {
    '@langchain/core': '1.1.8',
    '@langchain/langgraph': '1.0.7',
    '@langchain/langgraph-checkpoint': '1.0.0',
    '@langchain/langgraph-checkpoint-sqlite': '1.0.0',
    langchain: '1.2.3',
    zod: '4.6.7',
  },
  // The version that the saver asks for would have to be compiled.
  overrides: { 'better-sqlite3': readJson(ROOT, 'package.json').dependencies['better-sqlite3'] },
});

const test = base.extend({
  program: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const installed = await installOnce('langgraph-js-1.0', MANIFEST, async (folder: string) => {
        mkdirSync(folder);
        writeFileSync(join(folder, 'package.json'), MANIFEST);
        // npm ignores overrides in a folder that it reaches through a link.
        await runNpm(['install', '--ignore-scripts', '--prefix', realpathSync(folder)], { cwd: folder });
      });
      copyFileSync(JS_AGENT, join(installed, 'agent.ts'));
      await provide([process.execPath, join(installed, 'agent.ts')]);
    },
    { scope: 'worker', timeout: 30 * 60_000 },
  ],
});

test.describe('answers', () => answerTests(test, { old: true }));
test.describe('forks', () => forkTests(test, { old: true }));
