import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { expectRoundTrips, importText } from '#testing/bundles.ts';
import { scratchEngine } from '#testing/engine.ts';
import { LANGUAGES, replayingServer } from '#testing/langgraph-server.ts';
import { LATER_SOURCES } from '#testing/later-reader.ts';
import { allRows, exportBytes } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { watchWrites } from '#testing/source-contract.ts';
import { langgraph } from '../index.ts';
import { remote } from './address.ts';

async function added(language, names?, input = {}) {
  const server = await replayingServer(language, names);
  const engine = scratchEngine();
  const add = () => engine.call('stores.add', { paths: [server.url], ...input });
  const session = (name?) => engine.call('sessions.get', { id: server.idOf(name) });
  const steps = async () => allRows(engine, 'checkpoints.list', { sessionId: (await session()).id });
  return { server, engine, add, session, steps };
}

/** Passes of one reader, as the engine makes them, with no library behind it. */
function passesOf(url, days = null) {
  const reader = langgraph.open(url, { secret: null, days, machine: null });
  const cursors = new Map();
  return async (changed = []) => {
    const batches = await Array.fromAsync(reader.read({ cursors, changed, progress() {}, kept: () => null }));
    for (const { unit, cursor } of batches) if (cursor) cursors.set(unit, cursor);
    return batches.flatMap(({ sessions = [] }) => sessions);
  };
}

describe.each(LANGUAGES)('%s', (language) => {
  test('a thread is read with its subgraph, question, tokens and graph, and followed', async () => {
    const { server, engine, add, session, steps } = await added(language);
    expect(await add()).toMatchObject({ problems: [], sessions: 1, checkpoints: 5 });
    expect(await session()).toMatchObject({ status: 'waiting', usage: { input: 100, output: 10 } });
    const [approval] = (await engine.call('approvals.list', {})).rows;
    expect(approval).toMatchObject({
      checkpointId: (await steps()).at(-1).id,
      calls: [{ name: 'send_email', choices: ['approve', 'edit', 'reject', 'respond'] }],
      guidance: { text: expect.stringContaining('cannot be withdrawn') },
      absence: null,
    });

    server.finish();
    await engine.call('stores.sync', {});
    expect(await session()).toMatchObject({
      status: 'completed',
      pendingCount: 0,
      usage: { input: 200, output: 20 },
    });
    const read = await steps();
    expect(read).toHaveLength(server.threads.get(server.idOf()).states.length);
    expect(read.map(({ preview }) => preview)).toContain('Answered: approve');
    expect(read.filter(({ forkable }) => forkable).map(({ namespace }) => namespace)).toEqual(['', '', '']);
    const wrote = await watchWrites(engine);
    await engine.call('stores.sync', {});
    expect(wrote()).toBe(false);
  });

  test('an answered question is not asked again, and a failure names its node', async () => {
    const { server, engine, add, session } = await added(language, ['parallel', 'strict']);
    for (const name of ['parallel', 'strict']) server.finish(name);
    await add();
    expect((await engine.call('approvals.list', {})).rows).toMatchObject([{ question: 'Budget?' }]);
    expect(await session('strict')).toMatchObject({
      status: 'failed',
      notices: [{ text: expect.stringMatching(/^count: .*Error.*Not a number/) }],
    });
  });

  test('exports hold the states as they were sent, and need no server', async () => {
    const { server, engine, add, session, steps } = await added(language);
    server.finish();
    await add();
    const { states } = server.threads.get(server.idOf());
    server.intercept = ({ response }) => response.destroy();
    const exported = async (id) => JSON.parse(String(await exportBytes(engine, id, 'native')));
    const { id } = await session();
    expect(new Set((await exported(id)).history)).toEqual(new Set(states));
    expect((await exported((await steps())[0].id)).history).toHaveLength(1);
    await expectRoundTrips(engine);

    const other = scratchEngine();
    await importText(other, await exportBytes(engine, id, 'bundle'));
    const graph = await other.call('graph.get', { id });
    expect(graph.nodes.map((node) => node.id)).toContain('mailer:tools');
    expect(graph).toEqual(await engine.call('graph.get', { id }));
    const fork = { checkpointId: (await steps())[0].id, folder: scratchFolder() };
    await expect(other.call('forks.plan', fork)).rejects.toThrow('only a server that has its graph');
  });

  test('a deleted thread stays, and is read again from its kept states', async () => {
    const { server, engine, add, session } = await added(language);
    await add();
    server.threads.clear();
    await engine.call('stores.sync', {});
    const before = await session();
    expect(before).toMatchObject({ kept: true, pendingCount: 0 });
    const { libraryPath } = await engine.call('app.info', {});
    await engine.close();

    const later = scratchEngine({ libraryPath, sources: LATER_SOURCES });
    expect((await later.call('stores.sync', {})).problems).toEqual([]);
    const { kept, usage, checkpointCount, fields } = before;
    expect(await later.call('sessions.get', { id: before.id })).toMatchObject({
      kept,
      usage,
      checkpointCount,
      fields,
    });
    expect(String(await exportBytes(later, before.id, 'markdown'))).toContain('(read anew)');
  });

  test('a long history is paged, and only its new end is fetched afterwards', async () => {
    const { server, engine, add, session, steps } = await added(language, ['strict']);
    const moment = server.threads.get(server.idOf());
    const grow = (count) => {
      for (let index = 0; index < count; index++) {
        const [head] = moment.states;
        const id = `2${String(moment.states.length).padStart(7, '0')}${head.checkpoint.checkpoint_id.slice(8)}`;
        const checkpoint = { ...head.checkpoint, checkpoint_id: id };
        moment.states.unshift({ ...head, tasks: [], checkpoint, parent_checkpoint: head.checkpoint });
      }
      moment.thread.status = 'busy';
    };
    grow(48);
    expect(await add()).toMatchObject({ problems: [], checkpoints: 50 });
    grow(2);
    server.requests.length = 0;
    await engine.call('stores.sync', {});
    expect(await session()).toMatchObject({ checkpointCount: 52 });
    const pages = server.requests.filter(({ route }) => route.endsWith('/history'));
    expect(pages.reduce((sum, { body }) => sum + body.limit, 0)).toBeLessThan(6);

    // A restart can lose the newest steps.
    moment.states.splice(0, 2);
    await engine.call('stores.sync', {});
    expect((await session()).head.id).toBe((await steps())[49].id);
  });
});

test('at rest a pass is one small request, and a deletion is noticed within a minute', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const server = await replayingServer('javascript', ['subgraph', 'parallel']);
  const pass = passesOf(server.url);
  expect(await pass(null)).toHaveLength(2);
  server.requests.length = 0;
  server.threads.delete(server.idOf('parallel'));
  expect(await pass()).toEqual([]);
  expect(server.requests).toMatchObject([
    { body: { limit: 10, select: ['thread_id', 'updated_at', 'status'] } },
  ]);

  server.finish();
  expect(await pass()).toMatchObject([{ status: 'completed' }]);
  vi.advanceTimersByTime(61_000);
  expect(await pass()).toMatchObject([{ ref: { nativeId: server.idOf('parallel') }, missing: true }]);
});

test('waiting threads come first, and are read however old they are', async () => {
  const server = await replayingServer('python', ['subgraph', 'parallel', 'strict']);
  const age = (name, days) =>
    (server.threads.get(server.idOf(name)).thread.updated_at = new Date(
      Date.now() - days * 86_400_000,
    ).toISOString());
  for (const name of ['subgraph', 'strict']) server.finish(name);
  for (const [name, days] of Object.entries({ subgraph: 1, strict: 9, parallel: 30 })) age(name, days);
  const read = async (days) => (await passesOf(server.url, days)(null)).map(({ ref }) => ref.nativeId);
  expect(await read(7)).toEqual(['parallel', 'subgraph'].map(server.idOf));
  expect(await read(null)).toEqual(['parallel', 'subgraph', 'strict'].map(server.idOf));
});

describe('a credential', () => {
  test.each([
    ['lsv2_key_0123', 'x-api-key', 'lsv2_key_0123'],
    ['Bearer token-0123', 'authorization', 'Bearer token-0123'],
    ['Authorization: token-0123', 'authorization', 'token-0123'],
  ])('%s is sent, and kept out of what is read', async (credential, header, value) => {
    const { server, engine, add, session } = await added('javascript', undefined, { credential });
    const token = value.split(' ').at(-1);
    server.threads.get(server.idOf()).states[0].metadata.langgraph_auth_user = { token };
    server.intercept = ({ headers, response }) => headers[header] !== value && response.writeHead(401).end();
    expect((await engine.call('stores.add', { paths: [server.url] })).problems).toMatchObject([
      { code: 'refused' },
    ]);
    expect(await add()).toMatchObject({ problems: [], sessions: 1 });
    expect(String(await exportBytes(engine, (await session()).id, 'native'))).not.toContain(token);
  });

  test('in the URL is refused if it has a bare %', async () => {
    const { url } = await replayingServer('python');
    await expect(remote.find(url.replace('//', '//me:50%off@'), null)).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringContaining('%25'),
    });
  });

  test('in the URL is sent as basic authorization', async () => {
    const { server, engine } = await added('python');
    const { stores } = await engine.call('stores.add', {
      paths: [`${server.url.replace('//', '//me:p%40ss@')}/?a=1`],
    });
    expect(stores).toMatchObject([{ path: server.url }]);
    expect(server.requests.at(-1).headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
  });
});

describe('bad input', () => {
  test('a redirect is not followed', async () => {
    const { server, add } = await added('python');
    const other = await replayingServer('python');
    server.intercept = ({ response }) =>
      response.writeHead(307, { location: `${other.url}/threads/search` }).end();
    expect((await add()).problems[0].message).toContain(`redirects to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  test.each([
    [200, '<html>', 'it is not JSON'],
    [200, '[{"thread_id": "..", "updated_at": "", "status": ""}]', '"[0].thread_id" is wrong'],
    [200, '['.repeat(300), 'nested deeper'],
    [404, '{"detail": "Not Found"}', 'HTTP 404: Not Found'],
  ])('an answer of %i that is not a list of threads adds nothing (%#)', async (status, text, cause) => {
    const { server, add } = await added('python');
    server.intercept = ({ response }) => response.writeHead(status).end(text);
    expect(await add()).toMatchObject({
      stores: [],
      problems: [{ message: expect.stringContaining(cause) }],
    });
  });

  test('an endless answer is cut off', async () => {
    const { server, add } = await added('python');
    const blanks = Buffer.alloc(2 ** 20, ' ');
    server.intercept = ({ response }) =>
      new Readable({
        read() {
          this.push(blanks);
        },
      }).pipe(response);
    expect((await add()).problems).toMatchObject([{ message: expect.stringContaining('limit of 256 MiB') }]);
  });

  test('an id stays one part of a path', async () => {
    const { server, add } = await added('python');
    const moment = server.threads.get(server.idOf());
    moment.thread.thread_id = '../a b?c#d';
    server.threads.clear();
    server.threads.set(moment.thread.thread_id, moment);
    expect(await add()).toMatchObject({ problems: [], sessions: 1 });
    expect(server.requests.map(({ route }) => route)).toContain('GET /threads/..%2Fa%20b%3Fc%23d');
  });

  test('a thread that the server cannot give is a problem of its own, until it can', async () => {
    const { server, engine, add } = await added('python', ['subgraph', 'parallel']);
    server.intercept = ({ route, response }) =>
      route.endsWith(`${server.idOf()}/history`) && response.writeHead(500).end('No such graph.');
    expect(await add()).toMatchObject({
      sessions: 1,
      problems: [{ message: expect.stringContaining('No such graph.') }],
    });
    server.intercept = null;
    expect(await engine.call('stores.sync', {})).toMatchObject({ sessions: 1, problems: [] });
  });

  test('a server that is down loses no approval', async () => {
    const { server, engine, add, session } = await added('python');
    await add();
    server.intercept = ({ response }) => response.destroy();
    expect((await engine.call('stores.sync', {})).problems).toMatchObject([{ code: 'unreachable' }]);
    expect(await session()).toMatchObject({ kept: false, pendingCount: 1 });
  });

  test("a project's folder says how to add its server", async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, '.langgraph_api'));
    writeFileSync(join(folder, 'langgraph.json'), '{"graphs": {"agent": "./agent.py:graph"}}');
    for (const path of [folder, join(folder, '.langgraph_api'), join(folder, 'langgraph.json')]) {
      const { stores, problems } = await scratchEngine().call('stores.add', { paths: [path] });
      expect([stores, problems[0].message]).toEqual([[], expect.stringContaining('"langgraph dev"')]);
    }
  });
});

test('the other addresses that a dev server prints lead to it, or say which to add', async () => {
  const { server, engine } = await added('python');
  const add = (url) => engine.call('stores.add', { paths: [url] });
  const problem = async (url) => (await add(url)).problems[0].message;
  expect(await problem(`${server.url}/studio/?baseUrl=${server.url}`)).toMatch(`shows: ${server.url}`);
  expect(await problem(server.url.replace('http', 'https'))).toContain('does not speak HTTPS');
  expect(await problem(server.url.replace('http://', ''))).toContain('http://');
  expect((await add(`${server.url}/docs`)).stores).toMatchObject([{ path: server.url }]);
});
