import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sessionFiles } from '#testing/codetether.ts';
import { forkWithEdit } from '../../support/edits.ts';
import { test as base, expect } from '../../support/fixtures.ts';
import { freePort } from '../../support/peers.ts';
import { addStore, approve, expectState, openApproval, pairStore, reject } from '../../support/screens.ts';
import { startAgent, TOKEN, type Agent, type Programs } from './agent.ts';
import { installPrograms } from './install.ts';
import * as scenarios from './scenarios.ts';

let programs: Programs;
base.beforeAll(async () => {
  base.setTimeout(90 * 60_000);
  programs = await installPrograms();
});

const test = base.extend<{ agent: Agent }>({
  agent: async ({ scratch }, provide) => {
    const workspace = join(scratch.folder, 'notes');
    const agent = await startAgent(programs, { workspace, home: scratch.home, files: scenarios.FILES });
    await provide(agent);
    await agent.close();
  },
});

function timesRun({ workspace }: Agent): number {
  const path = join(workspace, 'count.txt');
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').length - 1 : 0;
}

const rolesSeen = ({ model }: Agent) =>
  model.seen.at(-1).flatMap(({ role }) => (role === 'system' ? [] : role));

test('what codetether writes is read, each run with its status', async ({ agent, cli }) => {
  await scenarios.finishedRun(agent);
  await scenarios.failedRun(agent);
  await scenarios.runOutOfSteps(agent);
  await scenarios.runToCheckpoint(agent);
  expect(await cli('add', agent.workspace)).toMatchObject({ sessions: 4, problems: [] });
  expect(Object.fromEntries((await cli('sessions')).map(({ title, status }) => [title, status]))).toEqual({
    'Number the notes': 'completed',
    'Say hello': 'failed',
    'Stop without a checkpoint': 'halted',
    'Stop at a checkpoint': 'halted',
  });
});

test('codetether loads our exports of a session and its RunCheckpoint', async ({ agent, cli }) => {
  const id = (await scenarios.runToCheckpoint(agent)).split('\n').at(-1);
  const prompt = await agent.run('host', 'resume-prompt', id);
  await cli('add', agent.workspace);
  const [session, sidecar] = ['json', 'checkpoint.json'].map((end) =>
    join(agent.data, 'sessions', `${id}.${end}`),
  );
  const originals = [session, sidecar].map((path) => readFileSync(path, 'utf8'));
  for (const path of [session, sidecar]) rmSync(path);
  await cli('sync');

  const [lastStep, checkpoint] = (await cli('checkpoints', id)).slice(-2);
  await cli('export', id, '--format', 'native', '-o', session);
  await cli('export', checkpoint.id, '--format', 'native', '-o', sidecar);
  expect([session, sidecar].map((path) => readFileSync(path, 'utf8'))).toEqual(originals);
  // A step's export has no RunCheckpoint in it, so codetether has to read the other file.
  rmSync(session);
  await cli('export', lastStep.id, '--format', 'native', '-o', session);
  expect(await agent.run('host', 'resume-prompt', id)).toBe(prompt);
  expect(prompt).toContain('Summarise every file');
});

for (const store of ['workspace', 'lone file']) {
  test(`the command that a fork of a ${store} gives resumes it at the cut`, async ({
    agent,
    cli,
    scratch,
  }) => {
    await scenarios.finishedRun(agent);
    const [{ path, session }] = sessionFiles(agent.data);
    const [parent, lone] = [readFileSync(path), join(scratch.folder, 'run.json')];
    cpSync(path, lone);
    await cli('add', store === 'workspace' ? agent.workspace : lone);
    const fork = await cli('fork', (await cli('checkpoints', session.id))[1].id);

    agent.model.script('Fork', [{ text: 'Going another way.' }]);
    expect(await agent.shell(fork.resume)).toContain('Going another way.');
    expect(rolesSeen(agent)).toEqual(['user', 'assistant', 'tool', 'tool', 'user']);
    expect(readFileSync(path)).toEqual(parent);
    await cli('add', agent.workspace);
    expect((await cli('checkpoints', fork.sessionId)).at(-1).preview).toBe('Going another way.');
  });
}

test('the command on the halted card continues the run', async ({ agent, app }) => {
  const id = (await scenarios.runToCheckpoint(agent)).split('\n').at(-1);
  await app.call('stores.add', { paths: [agent.workspace] });
  const [card] = (await app.call('sessions.get', { id })).notices;
  agent.model.script('', [{ text: 'Summarised.' }]);
  expect(await agent.shell(card.snippets[0].code)).toContain('Summarised.');
  await expect
    .poll(() => app.call('sessions.get', { id }))
    .toMatchObject({ status: 'completed', notices: [] });
});

for (const [decide, runs, outcome] of [
  [approve, 1, 'runs once'],
  [reject, 0, 'does not run'],
] as const) {
  test(`an agent waits in the real server, and after "${decide.name}" in the window its tool ${outcome}`, async ({
    agent,
    window,
  }) => {
    const port = await freePort();
    await scenarios.askBeforeWriting(agent);
    agent.model.script('Count', [scenarios.countedCall(), { text: 'Finished.' }]);
    agent.start('host', 'serve', String(port), 'Count once');
    await scenarios.untilThreadWaits(agent, await agent.requestId(1));
    await agent.untilListening(port);
    await addStore(window, agent.workspace);
    await pairStore(window, { address: `127.0.0.1:${port}`, token: TOKEN });

    const card = await openApproval(window, 'Count');
    await expect(card).toContainText(scenarios.COUNTED_COMMAND);
    expect(timesRun(agent)).toBe(0);
    await decide(card);
    await expectState(card, 'applied');
    await expect.poll(() => rolesSeen(agent).at(-1)).toBe('tool');
    expect(timesRun(agent)).toBe(runs);
  });

  test(`a call comes back from \`codetether serve\`, and after "${decide.name}" in the window its retry ${outcome}`, async ({
    agent,
    window,
  }) => {
    const port = await freePort();
    await scenarios.askBeforeWriting(agent);
    agent.start('codetether', 'serve', '--port', String(port));
    const id = await scenarios.callReturnsUnapproved(agent, port, 'Count');
    await addStore(window, agent.workspace);

    // It is not paired, so the decision is a line in the log.
    const card = await openApproval(window, 'Count');
    await decide(card);
    await expectState(card, 'delivered');
    expect(timesRun(agent)).toBe(0);
    agent.model.script('', [scenarios.countedCall(await agent.requestId(1)), { text: 'Finished.' }]);
    await agent.post(port, `/api/session/${id}/prompt`, { message: 'Try again' });
    await expectState(card, 'applied');
    expect(timesRun(agent)).toBe(runs);
  });
}

test('the model is sent an edited prompt and result', async ({ agent, cli }) => {
  await scenarios.finishedRun(agent);
  await cli('add', agent.workspace);
  const [{ session }] = sessionFiles(agent.data);
  const values = { '/message': 'Count the pages', '/results/0/text': 'No notes here.' };
  const fork = await forkWithEdit(cli, (await cli('checkpoints', session.id))[1].id, values);
  agent.model.script('Fork', [{ text: 'Going another way.' }]);
  await agent.shell(fork.resume);
  expect(JSON.stringify(agent.model.seen.at(-1))).toMatch(/Count the pages.*No notes here\./);
});
