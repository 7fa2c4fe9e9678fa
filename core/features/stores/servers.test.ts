import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkCaller, checkRequest } from '#core/host/request.ts';
import { usualFileChanges } from '#core/sources/kit/usual-tools.ts';
import { remoteEngine, STORE_URL } from '#testing/remote-source.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { line, scriptedEngine } from '#testing/scripted-source.ts';

const rule = (effect) => ({ effect, tool: 'shell', conditions: [], scope: { type: 'everything' } });
const approve = { type: 'approve' };

function filesWith(folder, text) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(folder, entry.name)).includes(text))
    .map(({ name }) => name);
}

/** Gives the function that lets seconds pass. */
function fakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  return async (seconds) => {
    for (let tenth = 0; tenth <= seconds * 10; tenth++) {
      await setImmediate();
      await vi.advanceTimersByTimeAsync(tenth && 100);
    }
  };
}

describe('a password', () => {
  test('is in the secrets file only, until the store is removed', async () => {
    const { engine, server, libraryPath, store, approval } = remoteEngine();
    const folder = dirname(libraryPath);
    server.ask('a');
    const report = await engine.call('stores.add', { paths: ['made-up://me:s3cr3t%2Fpass@host/db'] });
    await engine.call('approvals.decide', { id: (await approval('a')).id, decision: approve });
    await engine.call('library.backup', { path: join(folder, 'backup.sqlite') });
    const session = await engine.call('sessions.get', { id: 'a' });
    const bundle = await Array.fromAsync(await engine.exportChunks(session.id, 'bundle'), (chunk) =>
      String(Buffer.from(chunk)),
    );

    expect(report).toMatchObject({ sessions: 1, problems: [], stores: [{ path: STORE_URL }] });
    expect(
      JSON.stringify([report, await store(), session, bundle, await engine.call('audit.list', {})]),
    ).not.toContain('s3cr3t');
    expect(filesWith(folder, 's3cr3t')).toEqual(['library.sqlite.secrets']);
    await engine.call('stores.remove', { id: STORE_URL });
    expect(filesWith(folder, 's3cr3t')).toEqual([]);
  });

  test.each([
    ['made-up://me:hunter2@host/db', 'refused'],
    ['made-up://host/db?password=hunter2', 'refused'],
    ['made-up://me:hunter2', 'other'],
    ['made-up://me:hunter2@[host/db', 'other'],
    ['made-up://me:12/hunter2@host/db', 'other'],
    ['made-up://me:hunter2#x@host/db', 'other'],
    ['mysql://me:hunter2@host/db', 'other'],
    ['other://hunter2@host/hunter2?key=hunter2', 'other'],
    ['made-up:/me:hunter2@host/db', 'other'],
    ['jdbc:made-up://host/db?password=hunter2', 'other'],
    [' made-up://me:hunter2@host/db', 'other'],
    ['me:hunter2@host/db', 'other'],
    ['host=db password=hunter2', 'other'],
  ])('is in no message about %s', async (typed, code) => {
    const { engine } = remoteEngine();
    const report = await engine.call('stores.add', { paths: [typed] });
    expect(report).toMatchObject({ stores: [], problems: [{ code }], unreadable: [report.problems[0].path] });
    const errors = await Promise.all([
      engine.call('stores.remove', { id: typed }).catch(String),
      engine.call('bundles.import', { paths: [typed] }).catch(String),
    ]);
    expect(JSON.stringify([report, errors])).not.toContain('hunter2');
  });

  test('is replaced only by one that works, and other processes take it up', async () => {
    const { engine, server, open, add, store } = remoteEngine();
    await add({ days: 7 });
    server.password = 'another';
    expect((await add({ credential: undefined })).problems).toMatchObject([{ code: 'refused' }]);
    expect((await add({ credential: 'mistyped' })).unreadable).toHaveLength(1);
    expect(server.opened.map(({ secret }) => secret)).not.toContain('mistyped');
    await open().call('stores.add', { paths: [STORE_URL], credential: 'another' });
    await engine.call('stores.sync', {});
    expect(await store()).toMatchObject({ problems: [], server: { days: 7, hasCredential: true } });
  });

  test('is not quoted from a damaged secrets file', async () => {
    const { engine, libraryPath, add } = remoteEngine();
    await add();
    writeFileSync(`${libraryPath}.secrets`, '{"a":hunter2}');
    await engine.call('stores.sync', {});
    const error = await engine.call('stores.list', {}).catch(String);
    expect(error).toContain('.secrets: This file is damaged');
    expect(error).not.toContain('hunter2');
  });

  test('is not sent to two servers', async () => {
    const { server, add } = remoteEngine();
    await expect(add({ paths: [STORE_URL, 'made-up://other'] })).rejects.toThrow('exactly one URL');
    expect(server.calls).toEqual([]);
  });
});

test('a plain serve adds a path, and no URL', () => {
  const adding = (...paths) => checkRequest('stores.add', JSON.stringify({ paths }));
  expect(() => checkCaller(adding('/runs'), 'browser')).not.toThrow();
  expect(() => checkCaller(adding('/runs', STORE_URL), 'browser')).toThrow('--full-access');
  expect(() => checkCaller(adding(STORE_URL), 'full-access')).not.toThrow();
});

test('the reader is opened afresh when the limit moves, and removing the store forgets its settings', async () => {
  const { engine, server, add, store } = remoteEngine();
  await add({ days: 7 });
  for (const change of [{ allowRules: true }, { days: 30 }, { days: null }, { days: 2 }]) {
    await engine.call('stores.configure', { id: STORE_URL, ...change });
    await engine.call('stores.sync', {});
  }
  expect(server.opened.map(({ days }) => days)).toEqual([7, 30, null, 2]);
  await engine.call('stores.remove', { id: STORE_URL });
  await add();
  expect((await store()).server).toMatchObject({ days: null, allowRules: false });
});

test('allow rules decide only once they are enabled, and deny rules always', async () => {
  const { engine, server, add, store, approval } = remoteEngine();
  const asks = async (id) => (server.ask(id), await engine.call('stores.sync', {}), approval(id));
  await add();
  await engine.call('rules.save', { rule: rule('allow') });
  expect(await asks('off')).toMatchObject({ state: 'pending', ruleWithheldBy: (await store()).id });
  expect(await engine.call('rules.dryRun', { rule: rule('allow') })).toMatchObject({ total: 1, withheld: 1 });
  expect(await engine.call('rules.dryRun', { rule: rule('deny') })).toMatchObject({ total: 1, withheld: 0 });

  const askedAt = Date.now();
  await vi.waitUntil(() => Date.now() > askedAt, { interval: 1 });
  server.ask('before, and not yet read', undefined, askedAt);
  await engine.call('stores.configure', { id: STORE_URL, allowRules: true });
  await asks('on');
  expect(await approval('off')).toMatchObject({ state: 'pending', ruleWithheldBy: null });
  await engine.call('stores.configure', { id: STORE_URL, allowRules: false });
  await engine.call('rules.save', { rule: rule('deny') });
  await asks('denied');
  expect(Object.fromEntries(server.answers)).toEqual({ on: 'approve', denied: 'reject' });
});

describe('a server that is down', () => {
  test('loses nothing, and the decision can be retried', async () => {
    const { engine, server, add, store, approval } = remoteEngine();
    server.ask('a');
    await add();
    server.state = 'down';
    await engine.call('stores.sync', {});
    expect((await store()).problems).toEqual([
      { path: STORE_URL, code: 'unreachable', message: 'The server is down.' },
    ]);
    expect(await engine.call('sessions.get', { id: 'a' })).toMatchObject({ kept: false, status: 'waiting' });

    const { id } = await approval('a');
    expect(await engine.call('approvals.decide', { id, decision: approve })).toMatchObject({
      state: 'failed',
      detail: 'The server is down.',
    });
    server.state = 'up';
    await engine.call('stores.sync', {});
    expect((await store()).problems).toEqual([]);
    expect((await engine.call('approvals.retry', { id })).state).toBe('delivered');
  });

  test('may hold an answer whose reply was lost, and no other takes its place', async () => {
    const { engine, server, add, approval } = remoteEngine();
    server.ask('a');
    await add();
    server.losesReply = true;
    const { id } = await approval('a');
    const reject = () => engine.call('approvals.decide', { id, decision: { type: 'reject' } });
    expect((await engine.call('approvals.decide', { id, decision: approve })).state).toBe('failed');
    await expect(reject()).rejects.toThrow('may have reached the server');
    await expect(engine.call('approvals.withdraw', { id })).rejects.toThrow('The server is down.');
    server.state = 'up';
    await expect(reject()).rejects.toThrow('already been decided and delivered');
    expect(server.answers.get('a')).toBe('approve');
  });

  test('is asked less and less often, and every second once it is back', async () => {
    const { engine, server, add } = remoteEngine();
    await add();
    const pass = fakeClock();
    server.state = 'down';
    server.calls.length = 0;
    await engine.watch();
    await pass(30);
    expect(server.calls).toHaveLength(5);
    server.state = 'up';
    await engine.call('stores.sync', {});
    server.calls.length = 0;
    await pass(3.5);
    expect(server.calls).toHaveLength(3);
  });
});

test('at rest a poll is one read, which writes nothing and wakes nobody', async () => {
  const { engine, server, libraryPath, add, approval } = remoteEngine();
  server.ask('a');
  await add();
  await engine.call('approvals.decide', { id: (await approval('a')).id, decision: approve });
  await engine.call('search.finishIndex', {});
  const pass = fakeClock();
  await engine.watch();
  await pass(1.5);

  const logs = () => ['-wal', '.approvals-wal'].map((ending) => readFileSync(libraryPath + ending, 'base64'));
  const [before, events] = [logs(), []];
  engine.subscribe((event) => events.push(event));
  server.calls.length = 0;
  await pass(3);
  expect(server.calls).toEqual(['read', 'read', 'read']);
  expect(events).toEqual([]);
  expect(logs()).toEqual(before);

  server.ask('b');
  await pass(1);
  vi.useRealTimers();
  await vi.waitFor(() => expect(server.calls).toContain('confirm'));
  expect((await approval('b')).state).toBe('pending');
});

test('a silent server holds up no other store, no index, no removal and no closing', async () => {
  const { source, path, batches } = await scriptedEngine();
  const { engine, server, open, add } = remoteEngine({}, [source]);
  server.ask('a');
  await add();
  server.state = 'silent';
  const other = open();
  await Promise.all([engine.watch(), other.watch()]);
  await vi.waitFor(() => expect(server.calls.filter((call) => call === 'read')).toHaveLength(3));

  batches.push({ sessions: [{ ref: { nativeId: 'here' }, checkpoints: line(1) }] });
  expect((await engine.call('stores.add', { paths: [path] })).sessions).toBeGreaterThan(0);
  await engine.call('stores.sync', { local: true });
  await engine.call('search.finishIndex', {});
  await other.close();
  await engine.call('stores.remove', { id: STORE_URL });
  expect(await engine.call('stores.list', {})).toMatchObject([{ path }]);
});

describe('no address and no file is reached for a run', () => {
  const forking = (places) => ({
    async prepareFork({ store }) {
      places.push(store.path);
      return {
        plan: { path: store.path, pathIsChoosable: false, nativeId: 'f', warnings: [] },
        write: async () => ({ ref: { nativeId: 'f' }, path: 'made-up://elsewhere', resume: { text: '' } }),
      };
    },
  });
  const firstStep = async (engine) => (await engine.call('checkpoints.list', { sessionId: 'a' })).rows[0].id;

  test('by a fork, or once the store is removed', async () => {
    const places = [];
    const { engine, server, add } = remoteEngine(forking(places));
    server.ask('a');
    await add();
    const checkpointId = await firstStep(engine);
    expect((await engine.call('forks.plan', { checkpointId, path: STORE_URL })).path).toBe(STORE_URL);
    await expect(engine.call('forks.plan', { checkpointId, path: 'made-up://elsewhere' })).rejects.toThrow(
      'another URL',
    );
    await expect(engine.call('forks.create', { checkpointId })).rejects.toThrow('could not be read back');
    await engine.call('stores.remove', { id: STORE_URL });
    await expect(engine.call('forks.plan', { checkpointId })).rejects.toThrow('does not connect');
    expect(places).toEqual([STORE_URL, STORE_URL]);
    expect(server.calls.filter((call) => call === 'find')).toHaveLength(1);
  });

  test('by a bundle', async () => {
    const [theirs, places, folder] = [remoteEngine(), [], scratchFolder()];
    theirs.server.ask('a');
    await theirs.add();
    const path = join(folder, 'a.stepback.json');
    await theirs.engine.call('exports.write', { id: 'a', format: 'bundle', path });

    const { engine, server, approval } = remoteEngine(forking(places));
    await engine.call('stores.add', { paths: [path] });
    await engine.call('forks.plan', { checkpointId: await firstStep(engine), folder });
    await expect(engine.call('sessions.restore', { id: 'a' })).rejects.toThrow('imported');
    await expect(
      engine.call('approvals.decide', { id: (await approval('a')).id, decision: approve }),
    ).rejects.toThrow('only a record');
    expect([places, server.calls, await engine.call('stores.list', {})]).toEqual([[folder], [], []]);
  });

  test('by the preview of a call, which runs on another machine', async () => {
    const { engine, server, add, approval } = remoteEngine({ fileChanges: usualFileChanges });
    const path = join(scratchFolder(), 'notes.txt');
    writeFileSync(path, 'only here');
    server.ask('a', { name: 'write_file', arguments: { path, content: 'new' } });
    await add();
    const { id } = await approval('a');
    const previews = [
      await engine.call('approvals.preview', { id }),
      await engine.call('approvals.previewOutside', { id, call: 1, file: 1 }).catch(String),
    ];
    expect(JSON.stringify(previews[0])).toContain('not on this computer');
    expect(JSON.stringify(previews)).not.toContain('only here');
  });
});
