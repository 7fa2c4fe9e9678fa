import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { openRun } from './run.ts';

const user = (content) => ({ role: 'user', content });

function setUp() {
  const library = scratchLibrary();
  const open = (id = 'run', more = {}) => openRun({ id, library, ...more });
  const journal = () => join(`${library}.runs`, readdirSync(`${library}.runs`)[0]);
  return { open, journal, engine: scratchEngine({ libraryPath: library }) };
}

test('records steps, state and usage, and continues a fork without counting it twice', async () => {
  const { open, engine } = setUp();
  const run = open('../../nightly', { title: 'Nightly' });
  expect(run.load()).toBeNull();
  run.checkpoint({ messages: [{ ...user('Go'), mine: 1 }], state: { round: 1 } });
  const point = run.checkpoint({
    messages: [{ role: 'assistant', content: 'One' }],
    usage: { input: 10, output: 2 },
  });
  run.checkpoint({ messages: [user('More')], state: { round: 2 } });
  run.finish('failed', 'Out of time');
  expect(await engine.call('stores.sync', {})).toEqual({ sessions: 1, checkpoints: 3, problems: [] });
  expect(await engine.call('sessions.get', { id: run.id })).toMatchObject({
    source: 'stepback',
    title: 'Nightly',
    status: 'failed',
    notices: [{ text: 'Out of time' }],
  });

  const fork = open((await engine.call('forks.create', { checkpointId: point })).nativeId);
  expect(fork.load()).toEqual({
    id: point,
    state: { round: 1 },
    messages: [
      { ...user('Go'), mine: 1 },
      { role: 'assistant', content: 'One' },
    ],
  });
  fork.checkpoint({ usage: { input: 5, output: 1 } });
  await engine.call('stores.sync', {});
  expect(await engine.call('sessions.get', { id: fork.id })).toMatchObject({
    relation: 'fork',
    usage: { input: 5 },
  });
  expect((await engine.call('usage.report', {})).total).toMatchObject({ input: 15, output: 3 });
});

test('loading an earlier checkpoint starts a branch', () => {
  const run = setUp().open();
  const first = run.checkpoint({ messages: [user('a')] });
  run.checkpoint({ messages: [user('b')] });
  run.load(first);
  run.checkpoint({ messages: [user('c')] });
  expect(run.load().messages).toEqual([user('a'), user('c')]);
  expect(() => run.load('other')).toThrow('"other" is missing');
});

test('a line that a kill cut short costs only that step, and damage further back is an error', async () => {
  const { open, journal, engine } = setUp();
  open().checkpoint({ messages: [user('a')] });
  appendFileSync(journal(), '{"type":"checkpoint","id":"cut');
  open().checkpoint({ messages: [user('b')] });
  expect(open().load().messages).toEqual([user('a'), user('b')]);
  expect(await engine.call('stores.sync', {})).toMatchObject({
    checkpoints: 2,
    problems: [{ message: expect.stringMatching(/^Line 3 /) }],
  });
  writeFileSync(journal(), readFileSync(journal(), 'utf8').replace('"content":"a"', ''.padEnd(3, '!')));
  expect(() => open()).toThrow('missing or damaged');
});

test('a command that cannot be run is a rejection', async () => {
  const run = setUp().open('run', { command: [join(scratchFolder(), 'absent')] });
  expect(await run.ask({ name: 'deploy', arguments: {} })).toMatchObject({
    decision: 'reject',
    reason: expect.stringContaining('ENOENT'),
  });
});

test('loads an edited fork', async () => {
  const { open, engine } = setUp();
  const run = open();
  run.checkpoint({ messages: [user('Go')], state: { round: 1, mine: true } });
  const result = { role: 'tool', toolCallId: 'a', content: 'ENOENT', outcome: 'error' };
  const checkpointId = run.checkpoint({ messages: [result] });
  await engine.call('stores.sync', {});
  const values = {
    '/message': 'Stop',
    '/results/0/text': 'Found',
    '/results/0/failed': false,
    '/state/round': 9,
  };
  const edit = Object.entries(values).map(([path, value]) => ({ op: 'replace', path, value }));
  expect(open((await engine.call('forks.create', { checkpointId, edit })).nativeId).load()).toMatchObject({
    state: { round: 9, mine: true },
    messages: [user('Stop'), { ...result, content: 'Found', outcome: 'ok' }],
  });
});

test('a result is named after the call in an earlier step', async () => {
  const { open, engine } = setUp();
  const run = open();
  run.checkpoint({
    messages: [{ role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'deploy', arguments: {} }] }],
  });
  const id = run.checkpoint({ messages: [{ role: 'tool', toolCallId: 'a', content: 'Done' }] });
  await engine.call('stores.sync', {});
  expect((await engine.call('checkpoints.get', { id })).tools).toMatchObject([
    { name: 'deploy', outcome: 'ok' },
  ]);
});
