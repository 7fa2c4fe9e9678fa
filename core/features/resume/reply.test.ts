import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkCaller, checkRequest } from '#core/host/request.ts';
import { importText } from '#testing/bundles.ts';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { event, message, rootWith, THREAD, turn } from '#testing/codex.ts';
import { scratchEngine } from '#testing/engine.ts';
import { fakeAgent } from '#testing/fake-agent.ts';
import { addStore } from '#testing/folder-store.ts';
import { exportBytes } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';

const POLL = { timeout: 60_000 };
const AWKWARD = '--version; $(x) `y` "é" {cwd}\n  second line';

function replier(engine, sessionId) {
  const plan = (fork?) => engine.call('resume.planReply', { sessionId, fork });
  const send = (text, accept?) => engine.call('resume.reply', { sessionId, text, accept });
  const run = async () => (await engine.call('resume.get', { sessionId })).run;
  const ended = () => expect.poll(run, POLL).toMatchObject({ state: 'ended' });
  const acceptAndSend = async (text) => send(text, (await plan()).route.toAccept ?? undefined);
  return { sessionId, plan, send, run, ended, acceptAndSend };
}

async function setUp({ name = 'claude', actor = 'test' } = {}) {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  const [root, bin] = [join(home, `.${name}`), join(home, 'bin')];
  let path = root;
  if (name === 'claude') {
    const transcript = transcriptIn(root, { cwd });
    transcript.user('Hello');
    transcript.say('m1', 'Shall I go on?');
    path = transcript.path;
  } else {
    renameSync(
      rootWith([...turn(1, 'Hello'), message('assistant', 'Hi'), event('task_complete')], { cwd }),
      root,
    );
  }
  const env: Record<string, string> = { PATH: bin };
  const options = {
    libraryPath: join(home, 'library.sqlite'),
    machine: { home, env, platform: process.platform },
    actor,
  };
  const { engine, sessions, report } = await addStore(root, scratchEngine(options));
  const [{ id }] = await sessions();
  const storeId = report.stores[0].id;
  const agent = fakeAgent(join(bin, name));
  return { home, cwd, root, bin, path, env, options, engine, storeId, ...agent, ...replier(engine, id) };
}

test('a built-in command is accepted once, and again when it changes', async () => {
  const { home, env, options, sessionId, plan, send, ended, starts, acceptAndSend } = await setUp();
  await expect(send('Go')).rejects.toThrow('have not accepted');
  await expect(send('Go', 'another')).rejects.toThrow('have not accepted');
  expect(starts()).toEqual([]);
  await acceptAndSend('Go');
  await ended();
  expect((await plan()).route.toAccept).toBeNull();
  await send('Again');
  await ended();
  expect(starts().map(({ input }) => input)).toEqual(['Go', 'Again']);

  fakeAgent(join(home, 'other', 'claude'));
  env.PATH = join(home, 'other');
  await expect(replier(scratchEngine(options), sessionId).send('Go')).rejects.toThrow(/not accepted.*other/);
});

test.each([
  ['claude', () => ['--resume', SESSION, '--print']],
  ['codex', (cwd) => ['exec', `--cd=${cwd}`, 'resume', THREAD, '-']],
])('%s gets the text as typed, and no flag but these', async (name, args) => {
  const { cwd, acceptAndSend, ended, starts } = await setUp({ name });
  mkdirSync(join(cwd, '.git'));
  await acceptAndSend(AWKWARD);
  await ended();
  expect(starts()).toEqual([{ args: args(cwd), input: AWKWARD, cwd }]);
});

test('a plain folder is named first, and a fork with the files is planned as its parent runs', async () => {
  const { cwd, home, plan } = await setUp({ name: 'codex' });
  const fork = { nativeId: THREAD, cwd: join(home, 'not-yet'), pathIsChoosable: false };
  const { route } = await plan();
  expect([route.launch.words, route.warnings[0]]).toEqual([
    expect.arrayContaining(['--skip-git-repo-check']),
    expect.stringContaining('no git repository'),
  ]);
  expect((await plan(fork)).route.toAccept).toBe(route.toAccept);
  mkdirSync(join(cwd, '.git'));
  expect((await plan(fork)).route.launch.words).not.toContain('--skip-git-repo-check');
});

test("a store's command gets the text as one argument, and never as a flag", async () => {
  const { engine, storeId, bin, send, ended, starts } = await setUp();
  const set = (rest) =>
    engine.call('resume.set', { storeId, command: `"${bin}/claude" ${rest}`, folder: '{cwd}' });
  await set('{prompt}');
  await expect(send(AWKWARD)).rejects.toThrow('option');
  for (const rest of ['-- {prompt}', '--say={prompt}']) {
    await set(rest);
    await send(AWKWARD);
    await ended();
  }
  expect(starts().map(({ args }) => args)).toEqual([['--', AWKWARD], [`--say=${AWKWARD}`]]);
});

test.each([
  'sh -c {prompt}',
  'ash -c {prompt}',
  '/bin/mksh -c {prompt}',
  'PowerShell.exe -Command {prompt}',
  'env bash -lc {prompt}',
  `sh -c 'agent {prompt}'`,
  'node -e "say({prompt})"',
  '{prompt}',
])('%s is refused', async (command) => {
  const { engine, storeId } = await setUp();
  await expect(engine.call('resume.set', { storeId, command })).rejects.toThrow(/\{prompt\}|placeholder/);
});

test('one reply runs at a time, whichever engine sends it, until it is stopped', async () => {
  const { engine, options, sessionId, plan, send, run, ended, starts } = await setUp();
  const other = replier(scratchEngine(options), sessionId);
  const { toAccept } = (await plan()).route;
  const outcomes = await Promise.allSettled([
    send('hang', toAccept),
    send('hang', toAccept),
    other.send('hang', toAccept),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  expect(await other.plan()).toEqual({
    route: null,
    forkHelps: true,
    obstacle: expect.stringContaining('still running'),
  });
  await expect.poll(starts, POLL).toHaveLength(1);
  await engine.call('resume.stop', { sessionId });
  await ended();
  expect(await run()).toMatchObject({ stopped: true, signal: 'SIGINT' });
  await other.send('Now me');
  await other.ended();
  expect(starts().map(({ input }) => input)).toEqual(['hang', 'Now me']);
});

test('a program or folder that is not there is named, and an empty reply refused', async () => {
  const { bin, cwd, plan, send } = await setUp();
  await expect(send(' \n')).rejects.toThrow('empty');
  rmSync(join(bin, 'claude'));
  await expect(send('Go')).rejects.toThrow('"claude" is not on your shell’s PATH');
  rmSync(cwd, { recursive: true });
  expect((await plan()).obstacle).toContain('is not there');
});

test("the window takes the program and its variables from the user's shell", async () => {
  const { home, bin, env, acceptAndSend, ended, starts } = await setUp({ actor: 'window' });
  writeFileSync(join(home, '.bash_profile'), `echo Welcome\nexport PATH='${bin}' AGENT_KEY='a=b\nc'`);
  Object.assign(env, { SHELL: '/bin/bash', PATH: '/nowhere', HOME: home });
  await acceptAndSend('Go');
  await ended();
  expect(starts()).toMatchObject([{ key: 'a=b\nc' }]);
});

test('a session that a terminal has open takes no reply, though its fork does', async () => {
  const { root, cwd, plan, send } = await setUp();
  const { toAccept } = (await plan()).route;
  mkdirSync(join(root, 'sessions'));
  writeFileSync(
    join(root, 'sessions', '1.json'),
    JSON.stringify({ pid: process.pid, sessionId: SESSION, status: 'idle' }),
  );
  await expect(send('Go', toAccept)).rejects.toThrow('is open in Claude Code');
  expect((await plan({ nativeId: THREAD, cwd, pathIsChoosable: false })).route.toAccept).toBe(toAccept);
  rmSync(join(root, 'sessions', '1.json'));
  expect((await plan()).obstacle).toBeNull();
});

test('an imported session, a subagent and one that was just deleted take none', async () => {
  const { engine, sessionId, path, acceptAndSend, starts } = await setUp();
  const other = scratchEngine();
  await importText(other, await exportBytes(engine, sessionId, 'bundle'));
  const [imported] = (await other.call('sessions.list', {})).rows;
  await expect(replier(other, imported.id).send('Go')).rejects.toThrow('was imported');
  expect(await other.call('resume.guidance', { sessionId: imported.id })).toBeNull();

  await addStore(copyFixture('claude-code/root'), other);
  const { rows } = await other.call('sessions.list', { subagents: true });
  await expect(
    replier(other, rows.find(({ relation }) => relation === 'subagent').id).send('Go'),
  ).rejects.toThrow('subagent');

  rmSync(path);
  await expect(acceptAndSend('Go')).rejects.toThrow('no longer has');
  expect(starts()).toEqual([]);
});

test.each([
  'ares/checkpoints',
  'claude-code/root',
  'codetether/runs',
  'codex/paginated',
  'enact/runs',
  'langgraph/js.sqlite',
  'mobius/0.16.46/checkpoints.sqlite3',
  'mobius/0.16.46/checkpoint.json',
  'openai-agents/states',
  'stepback/runs',
])('a fork in %s keeps its resume line', async (fixture) => {
  const { engine, sessions, steps } = await addStore(copyFixture(fixture));
  let step;
  for (const { id } of await sessions()) step ??= (await steps(id)).findLast(({ forkable }) => forkable);
  const { sessionId, guidance } = await engine.call('forks.create', { checkpointId: step.id });
  const { snippets } = await engine.call('resume.guidance', { sessionId });
  // Codex's line also names the folder, in case the thread has moved.
  const codeOf = (each) => each.map(({ code }) => code.replace(/ --cd \S+/, ''));
  expect(snippets).not.toEqual([]);
  expect(codeOf(snippets)).toEqual(codeOf(guidance.snippets));
});

test.each([
  ['resume.reply', { sessionId: 's', text: 'Go' }],
  ['resume.planReply', { sessionId: 's' }],
])('%s needs full access', (method, input) => {
  const request = checkRequest(method, JSON.stringify(input));
  expect(() => checkCaller(request, 'browser')).toThrow('--full-access');
  expect(() => checkCaller(request, 'full-access')).not.toThrow();
});
