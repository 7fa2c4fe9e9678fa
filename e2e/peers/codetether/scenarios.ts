// Runs that the peer suite checks and that record.ts keeps as fixtures.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Agent } from './agent.ts';
import type { Reply } from './scripted-model.ts';

export const FILES = { 'notes.txt': 'one\ntwo\n' };

/** Each run of it leaves one more line. */
export const COUNTED_COMMAND = 'echo ran >> count.txt';

/** By default an approved command still runs in a read-only sandbox, and could leave no trace. */
export async function askBeforeWriting(agent: Agent): Promise<void> {
  await agent.run('codetether', 'config', '--set', 'sandbox_mode=workspace-write');
  await agent.run('codetether', 'config', '--set', 'approval_policy=on-request');
}

export function countedCall(approvalId?: string): Reply {
  return { calls: [['bash', { command: COUNTED_COMMAND, approval_id: approvalId }]] };
}

export async function finishedRun(agent: Agent): Promise<void> {
  const patch = '--- a/notes.txt\n+++ b/notes.txt\n@@ -1,1 +1,1 @@\n-one\n+1\n';
  agent.model.script('Number the notes', [
    {
      text: 'Looking first.',
      calls: [
        ['read', { path: 'notes.txt' }],
        ['glob', { pattern: '*.txt' }],
      ],
    },
    { calls: [['edit', { path: 'notes.txt', old_string: 'two', new_string: '2' }]] },
    { calls: [['apply_patch', { patch }]] },
    { calls: [['bash', { command: 'cat notes.txt; exit 3' }]] },
    { text: 'The first line is a digit now.' },
  ]);
  await agent.run('codetether', 'run', '--access-mode', 'full', 'Use digits in the notes');
}

export async function failedRun(agent: Agent): Promise<void> {
  agent.model.script('Ask a broken model', [{ error: 'The model is not loaded.' }]);
  await expect(agent.run('codetether', 'run', 'Say hello')).rejects.toThrow('The model is not loaded.');
}

const TWO_STEPS: Reply[] = [
  { text: 'Reading the notes.', calls: [['read', { path: 'notes.txt' }]] },
  { text: 'Next, the missing file.', calls: [['read', { path: 'error.txt' }]] },
];

/** The binary stops at its budget too, but writes no RunCheckpoint. */
export async function runOutOfSteps(agent: Agent): Promise<void> {
  agent.model.script('Stop without a checkpoint', TWO_STEPS);
  await agent.run('codetether', 'run', '--max-steps', '2', 'Summarise the notes');
}

/** Gives the session's id. */
export function runToCheckpoint(agent: Agent): Promise<string> {
  agent.model.script('Stop at a checkpoint', TWO_STEPS);
  return agent.run('host', 'budget', 'new', '2', 'Summarise every file');
}

/** A prompt to the real server, whose call comes back asking for approval. Gives the session's id. */
export async function callReturnsUnapproved(agent: Agent, port: number, title: string): Promise<string> {
  agent.model.script(title, [countedCall(), { text: 'That needs your approval.' }]);
  const { id } = await (await agent.post(port, '/api/session', { title })).json();
  expect((await agent.post(port, `/api/session/${id}/prompt`, { message: 'Count once' })).ok).toBe(true);
  return id;
}

/** Waits until a run's thread log shows that it is waiting. */
export async function untilThreadWaits(agent: Agent, requestId: string): Promise<void> {
  const threads = join(agent.data, 'threads');
  const logs = (): string[] => readdirSync(threads).map((name) => readFileSync(join(threads, name), 'utf8'));
  await expect.poll(() => logs().join()).toContain(requestId);
}
