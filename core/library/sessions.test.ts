import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { line, scriptedEngine } from '#testing/scripted-source.ts';

const named = (nativeId, facts = {}) => ({ ref: { nativeId }, ...facts });
const listed = async (engine, query = {}) =>
  (await engine.call('sessions.list', query)).rows.map(({ nativeId }) => nativeId);

test('the list sorts, pages, and filters by words that are only ever text', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(
    named('a', {
      title: 'Été: fix 100% of the build',
      lastActivityAt: 1,
      status: 'failed',
      checkpoints: line(3),
    }),
    named('b', { title: "don't deploy", lastActivityAt: 2, branch: 'main', checkpoints: line(1) }),
    named('c'),
  );
  expect(await listed(engine)).toEqual(['b', 'a', 'c']);
  expect(await listed(engine, { sort: 'checkpointCount', descending: false, offset: 1, limit: 1 })).toEqual([
    'b',
  ]);
  expect(await listed(engine, { status: 'failed' })).toEqual(['a']);
  expect(await listed(engine, { branch: 'main' })).toEqual(['b']);
  expect(await listed(engine, { text: 'BUILD été' })).toEqual(['a']);
  expect(await listed(engine, { text: '%' })).toEqual(['a']);
  expect(await listed(engine, { text: "'" })).toEqual(['b']);
});

test('running needs recent activity', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(
    named('fresh', { status: 'running', lastActivityAt: Date.now() }),
    named('stale', { status: 'running', lastActivityAt: 1 }),
  );
  expect(await listed(engine, { status: 'running' })).toEqual(['fresh']);
  expect(await listed(engine, { status: 'idle' })).toEqual(['stale']);
});

test('a subagent is listed until its parent arrives, and then hangs from the call that started it', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(
    named('child', { parent: { session: { nativeId: 'parent' }, relation: 'subagent', callId: 'k' } }),
  );
  expect(await listed(engine)).toEqual(['child']);

  const items = [{ kind: 'tool-call', callId: 'k', name: 'Agent', arguments: {} }];
  await feed(
    named('parent', {
      checkpoints: line(2, (index) => (index === 1 ? { parts: [{ key: 'a', items }] } : {})),
    }),
  );
  expect(await listed(engine)).toEqual(['parent']);
  const { id } = await engine.call('checkpoints.get', { id: 'c1' });
  expect((await engine.call('sessions.get', { id: 'parent' })).children).toMatchObject([
    { nativeId: 'child', parentCheckpointId: id },
  ]);
});

test('a native id that two sessions share is refused, with their ids', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed({ ref: { nativeId: '1', scope: 'x' } }, { ref: { nativeId: '1', scope: 'y' } });
  const { rows } = await engine.call('sessions.list', {});
  await expect(engine.call('sessions.get', { id: '1' })).rejects.toThrow(rows[1].id);
});

test('a worktree belongs to its repository, and a run from before a checkout gets no branch', async () => {
  const root = scratchFolder();
  const [repository, worktree] = [join(root, 'app'), join(root, 'app-fix')];
  mkdirSync(join(repository, 'src'), { recursive: true });
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words], {
      cwd: repository,
      stdio: 'pipe',
    });
  git('init', '-b', 'trunk');
  git('commit', '--allow-empty', '-m', 'Start');
  git('worktree', 'add', '-b', 'fix', worktree);

  const { engine, feed } = await scriptedEngine();
  const lastActivityAt = Date.now() + 1000;
  await feed(
    named('main', { cwd: join(repository, 'src'), lastActivityAt }),
    named('linked', { cwd: worktree, lastActivityAt }),
    named('old', { cwd: repository, lastActivityAt: 1 }),
    named('gone', { cwd: '/no/such/folder' }),
  );
  const place = (id) => engine.call('sessions.get', { id });
  expect(await place('main')).toMatchObject({ project: repository, worktree: null, branch: 'trunk' });
  expect(await place('linked')).toMatchObject({ project: repository, worktree, branch: 'fix' });
  expect(await place('old')).toMatchObject({ project: repository, branch: null });
  expect(await place('gone')).toMatchObject({ project: '/no/such/folder' });
});
