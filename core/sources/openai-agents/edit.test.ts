import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import * as sdk from '@openai/agents-core';
import { expect, test } from 'vitest';
import { addStore, editJson } from '#testing/folder-store.ts';
import { agentProgram, call } from '#testing/openai-agents.ts';
import { scratchFolder } from '#testing/scratch.ts';

const replace = (path, value) => ({ op: 'replace', path, value });
const [LOOKUP, MAIL] = [call('c0', 'lookup'), call('c1', 'send_email')];

async function paused(script, change?) {
  const folder = scratchFolder();
  const program = agentProgram(sdk);
  await program.start(join(folder, 'run.json'), script, { context: { user: 'dana' } });
  if (change) editJson(join(folder, 'run.json'), change);
  const { engine, session } = await addStore(folder);
  const checkpointId = (await session('run')).head.id;
  return { folder, program, engine, fork: (...edit) => engine.call('forks.create', { checkpointId, edit }) };
}

test.each([
  ['an earlier turn', [[LOOKUP], [MAIL]]],
  ['the paused turn', [[LOOKUP, MAIL]]],
])('the SDK sends an edited prompt and a result of %s, and has the edited context', async (_, script) => {
  const { program, engine, fork } = await paused(script);
  const { sessionId, path } = await fork(
    replace('/message', 'Tell Lee.'),
    replace('/results/0/text', 'Lee has left.'),
    replace('/state/user', 'lee'),
  );
  const [{ id }] = (await engine.call('approvals.list', { sessionId, states: ['pending'] })).rows;
  await engine.call('approvals.decide', { id, decision: { type: 'approve' } });
  const { runContext, finalOutput } = await program.resume(path);

  expect([finalOutput, runContext.context]).toEqual(['Done.', { user: 'lee' }]);
  expect(program.lastInput()).toMatch(/Tell Lee\..*Lee has left\..*send_email ok/);
  expect(program.lastInput()).not.toMatch(/Tell Dana|lookup ok/);
  expect(program.ran.map(([tool]) => tool)).toEqual(['lookup', 'send_email']);
});

test('a history that the provider keeps cannot be edited', async () => {
  const { folder, fork } = await paused([[LOOKUP], [MAIL]], (state) => (state.conversationId = 'conv_1'));
  await expect(fork(replace('/results/0/text', 'x'))).rejects.toThrow('would not reach the model');
  expect(readdirSync(folder)).toEqual(['run.json']);
});

test('the snippet that a fork shows continues it, and runs an approved call only once', async () => {
  const { program, engine, fork } = await paused([[MAIL]]);
  const { sessionId, resume } = await fork(replace('/message', 'Tell Lee.'));
  const [{ id }] = (await engine.call('approvals.list', { sessionId, states: ['pending'] })).rows;
  await engine.call('approvals.decide', { id, decision: { type: 'approve' } });
  const runner = new sdk.Runner({ tracingDisabled: true });
  const names = {
    run: runner.run.bind(runner),
    RunState: sdk.RunState,
    agent: program.agent,
    readFileSync,
    writeFileSync,
  };
  const code = `(async () => { ${resume.slice(resume.indexOf('const result'))}\nreturn result; })()`;
  const result = await runInNewContext(code, names);
  await expect(runInNewContext(code, names)).rejects.toThrow('terminal state');
  expect([result.finalOutput, program.ran]).toEqual(['Done.', [['send_email', {}]]]);
});
