import { join } from 'node:path';
import * as sdk from '@openai/agents-core';
import { agentProgram, call } from '#testing/openai-agents.ts';
import { expect, test } from './support/fixtures.ts';
import { addStore, callOf, editAndApprove, expectState, openApproval, reject } from './support/screens.ts';

test('the OpenAI Agents SDK runs the call that was edited in the window, and not the rejected one', async ({
  window,
  scratch,
}) => {
  sdk.setTracingDisabled(true);
  const program = agentProgram(sdk);
  const path = join(scratch.folder, 'run.json');
  await program.start(path, [
    [call('outer', 'ask_clerk', { input: 'Mail the report and remove the draft.' })],
    [call('c1', 'send_email', { to: 'dana' }), call('c2', 'delete_file', { path: 'draft' })],
  ]);
  await addStore(window, path);

  const card = await openApproval(window, 'send_email');
  await editAndApprove(callOf(card, 1), { to: 'lee' });
  await reject(callOf(card, 2), 'Keep the draft.');
  await expectState(card, 'delivered');
  await program.resume(path);
  expect(program.ran).toEqual([['send_email', { to: 'lee' }]]);
  await expectState(card, 'applied');
});
