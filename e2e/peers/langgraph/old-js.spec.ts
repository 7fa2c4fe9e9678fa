import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerTests } from '../../langgraph-agent/answer-tests.ts';
import { JS_AGENT } from '../../langgraph-agent/driver.ts';
import { forkTests } from '../../langgraph-agent/fork-tests.ts';
import { test as base } from '../../langgraph-agent/stepback.ts';
import { langgraphPackages } from '../../support/peers.ts';

// This saver numbers interrupts and answers like other writes, and overwrites them.
const PACKAGES = [
  '@langchain/core@1.1.8',
  '@langchain/langgraph@1.0.7',
  '@langchain/langgraph-checkpoint@1.0.0',
  '@langchain/langgraph-checkpoint-sqlite@1.0.0',
  'langchain@1.2.3',
  'zod@4.6.7',
];

const test = base.extend({
  program: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const installed = await langgraphPackages('langgraph-js-1.0', PACKAGES, { old: true });
      copyFileSync(JS_AGENT, join(installed, 'agent.ts'));
      await provide([process.execPath, join(installed, 'agent.ts')]);
    },
    { scope: 'worker', timeout: 30 * 60_000 },
  ],
});

test.describe('answers', () => answerTests(test, { old: true }));
test.describe('forks', () => forkTests(test, { old: true }));
