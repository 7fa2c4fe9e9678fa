import { join } from 'node:path';
import { answerTests } from '../../langgraph-agent/answer-tests.ts';
import { editTests } from '../../langgraph-agent/edit-tests.ts';
import { forkTests } from '../../langgraph-agent/fork-tests.ts';
import { helperTests } from '../../langgraph-agent/helper-tests.ts';
import { test as base } from '../../langgraph-agent/stepback.ts';
import { pythonEnvironment } from '../../support/peers.ts';

const test = base.extend({
  program: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const python = await pythonEnvironment(
        'langgraph-python',
        join(import.meta.dirname, 'requirements.txt'),
      );
      await provide([python, join(import.meta.dirname, 'agent.py')]);
    },
    { scope: 'worker', timeout: 30 * 60_000 },
  ],
});

test.describe('answers', () => answerTests(test, { python: true }));
test.describe('forks', () => forkTests(test, { python: true }));
test.describe('edits', () => editTests(test, { python: true }));
test.describe('helper', () => helperTests(test));
