// Runs that exercise what each release can do to a thread. Each gives its threads' ids by name.
import { expect } from '@playwright/test';
import { startAppServer } from './app-server.ts';
import type { Codex } from './launcher.ts';
import { call, callWithText, say, shell, think, type ModelServer } from './model-server.ts';

const ADD = '*** Begin Patch\n*** Add File: notes.md\n+# Notes\n+one\n*** End Patch\n';
const UPDATE = '*** Begin Patch\n*** Update File: notes.md\n@@\n # Notes\n-one\n+two\n*** End Patch\n';

/** A thread that is reverted twice and forked, a subagent, code mode, and an interrupted turn. */
export async function playPaginated(codex: Codex, model: ModelServer): Promise<Record<string, string>> {
  const server = await startAppServer(codex);
  const begin = async (more = {}): Promise<string> =>
    (await server.call('thread/start', { cwd: codex.project, ...more })).thread.id;

  const reverted = await begin();
  model.reply([think('Write it.'), callWithText('apply_patch', ADD)], say('Written.'), say('Undone answer.'));
  await server.turn(reverted, 'Start the notes');
  await server.call('thread/revert', {
    threadId: reverted,
    beforeTurnId: await server.turn(reverted, 'Undone'),
  });
  model.reply(say('Kept answer.'), say('Also undone answer.'), say('Last answer.'));
  await server.turn(reverted, 'Kept');
  await server.call('thread/revert', {
    threadId: reverted,
    beforeTurnId: await server.turn(reverted, 'Also undone'),
  });
  await server.turn(reverted, 'Last');

  const fork = (await server.call('thread/fork', { threadId: reverted })).thread.id;
  model.reply(say('Forked answer.'));
  await server.turn(fork, 'In the fork');

  const scripted = await begin({ model: 'gpt-6.1-sol' });
  const script = `await tools.apply_patch(${JSON.stringify(UPDATE)});\ntext((await tools.exec_command({ cmd: "cat notes.md; exit 3" })).output);`;
  const task = { task_name: 'check', message: 'Check the notes', fork_turns: 'none' };
  model.reply(callWithText('exec', script), callWithText('exec', 'throw new Error("no")'));
  model.reply(call('spawn_agent', task, 'collaboration'));
  model.reply(call('wait_agent', { timeout_ms: 60_000 }, 'collaboration'), say('Checked.'));
  model.replyToSubagent(
    callWithText('exec', 'await tools.exec_command({ cmd: "sleep 1" })'),
    say('They are fine.'),
  );
  await server.turn(scripted, 'Update the notes');

  const interrupted = await begin();
  model.reply(shell('sleep 1; echo late', { yield_time_ms: 250 }), shell('sleep 2'), 'hang');
  const asked = model.requests.length;
  const { turn } = await server.call('turn/start', {
    threadId: interrupted,
    input: [{ type: 'text', text: 'Take your time' }],
  });
  await expect.poll(() => model.requests.length).toBe(asked + 3);
  await server.call('turn/interrupt', { threadId: interrupted, turnId: turn.id });
  await server.call('thread/name/set', { threadId: interrupted, name: 'Slow work' });
  await server.call('thread/archive', { threadId: interrupted });
  await server.stop();
  return { reverted, fork, scripted, interrupted };
}

/** A thread with a patch, a rollback, a subagent and a compaction, and a fork of it. */
export async function playLegacy(codex: Codex, model: ModelServer): Promise<Record<string, string>> {
  const server = await startAppServer(codex);
  const main = (await server.call('thread/start', { cwd: codex.project })).thread.id;
  model.reply([callWithText('apply_patch', ADD)], [shell('cat notes.md'), shell('cat missing.md')]);
  model.reply(say('Written.'), say('Undone answer.'));
  await server.turn(main, 'Start the notes');
  await server.turn(main, 'Undone');
  await server.call('thread/rollback', { threadId: main, numTurns: 1 });

  model.reply(call('spawn_agent', { message: 'Check the notes', fork_context: true }), say('Asked.'));
  const asking = server.turn(main, 'Have them checked');
  // A report that came during the parent's turn would make it ask the model once more.
  model.replyToSubagent(asking.then(() => say('They are fine.')));
  await asking;
  await expect.poll(() => model.requests.length).toBe(7);
  await server.next('turn/completed');

  model.reply(say('The notes are written and checked.'), say('Last answer.'), say('Forked answer.'));
  await server.call('thread/compact/start', { threadId: main });
  await server.next('turn/completed');
  await server.turn(main, 'Last');
  const fork = (await server.call('thread/fork', { threadId: main })).thread.id;
  await server.turn(fork, 'In the fork');
  await server.stop();
  return { main, fork };
}
