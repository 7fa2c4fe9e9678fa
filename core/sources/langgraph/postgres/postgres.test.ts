import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { LATER_SOURCES } from '#testing/later-reader.ts';
import { allRows } from '#testing/library-contents.ts';
import { servePostgresDump } from '#testing/postgres-dump.ts';
import { FIXTURES, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { NO_TASK } from '../decode/rows.ts';
import { langgraph } from '../index.ts';
import { TABLES } from './tables.ts';

// What the libraries that wrote the dump say of it.
const { schemas } = JSON.parse(readFileSync(join(FIXTURES, 'langgraph-postgres', 'expected.json'), 'utf8'));
const machine = { home: '', platform: process.platform, env: {} };
const APPROVE = { type: 'approve' } as const;

const { db, url, stop } = await servePostgresDump();
afterAll(stop);
let copies = 0;

/** Some of the dump's threads in a schema of their own, whose name needs quoting. */
async function copyOf(from: string, ...threads: string[]) {
  const name = `Team "${++copies}"; --`;
  const schema = pg.escapeIdentifier(name);
  await db.exec(`CREATE SCHEMA ${schema}`);
  for (const table of TABLES) {
    await db.exec(`CREATE TABLE ${schema}.${table} (LIKE ${from}.${table} INCLUDING ALL)`);
    await db.query(
      `INSERT INTO ${schema}.${table} SELECT * FROM ${from}.${table} WHERE thread_id = ANY($1)`,
      [threads],
    );
  }
  const sql = async (text: string) => (await db.exec(text.replaceAll('$schema', schema))).at(-1).rows;
  const answers = () =>
    sql(`SELECT encode(blob, 'escape') AS list FROM $schema.checkpoint_writes WHERE idx = -4`);
  return { place: `${url}?schema=${encodeURIComponent(name)}`, sql, answers };
}

async function added(place: string, options = {}, engine = scratchEngine({ machine })) {
  expect((await engine.call('stores.add', { paths: [place], ...options })).problems).toEqual([]);
  const { call } = engine;
  const threads = async () =>
    (await allRows(engine, 'sessions.list', {})).map(({ nativeId }) => nativeId).sort();
  const pending = (sessionId?: string) =>
    allRows(engine, 'approvals.list', { sessionId, states: ['pending'] });
  const textsAt = async ({ id }) =>
    (await allRows(engine, 'checkpoints.context', { id })).flatMap((item) => item.text || []);
  const texts = async (id: string) => textsAt((await call('sessions.get', { id })).head);
  return { engine, call, threads, pending, texts, sync: () => call('stores.sync', {}) };
}

test('each schema is a store, with the threads, checkpoints, calls and tokens that the libraries report', async () => {
  const { engine, call, pending, texts, sync } = await added(url);
  const stores = await call('stores.list', {});
  expect(stores.map(({ path }) => path).sort()).toEqual([`${url}?schema=js`, `${url}?schema=public`]);
  const sessions = await allRows(engine, 'sessions.list', {});
  expect(sessions).toHaveLength(12);
  for (const session of sessions) {
    const { head, storeId } = await call('sessions.get', { id: session.id });
    const schema = stores.find(({ id }) => id === storeId).path.split('=')[1];
    const [name, truth] = [`${schema} ${session.nativeId}`, schemas[schema].threads[session.nativeId]];
    const steps = await allRows(engine, 'checkpoints.list', { sessionId: session.id });
    const counts = [...Map.groupBy(steps, ({ namespace }) => namespace)].map(([key, all]) => [
      key,
      all.length,
    ]);
    const approvals = await pending(session.id);
    const calls = approvals.flatMap((approval) => approval.calls);
    expect
      .soft(
        {
          counts: Object.fromEntries(counts),
          head: steps[head.position].nativeId,
          next: steps[head.position].next,
          texts: await texts(session.id),
          interrupts: approvals.length,
          calls: calls.map((each) => ({ name: each.name, args: each.arguments })),
          tokens: session.usage?.output ?? 0,
        },
        name,
      )
      .toEqual({
        counts: truth.checkpoints_by_namespace,
        head: truth.head_checkpoint_id,
        // The library leaves out a task that has finished.
        next: expect.arrayContaining(truth.next),
        texts: truth.messages.flatMap(({ content }) => content || []),
        interrupts: truth.pending_interrupts.length,
        calls: truth.pending_calls,
        tokens: truth.output_tokens_stored,
      });
  }
  expect(await sync()).toMatchObject({ sessions: 0, checkpoints: 0, problems: [] });
});

test.each(['public', 'js'])(
  '%s: of two people who give the same answer, the second is told',
  async (from) => {
    const { place, answers } = await copyOf(from, 'subgraph-pending');
    const [ann, bob] = [await added(place), await added(place)];
    const [{ id }] = await ann.pending();
    expect(await ann.call('approvals.decide', { id, decision: APPROVE })).toMatchObject({
      state: 'delivered',
    });
    await expect(bob.call('approvals.decide', { id, decision: APPROVE })).rejects.toThrow(
      'Someone else answered',
    );
    expect((await answers()).map(({ list }) => JSON.parse(list))).toEqual([[{ decisions: [APPROVE] }]]);

    await bob.sync();
    await ann.call('approvals.withdraw', { id });
    expect(await answers()).toEqual([]);
    await bob.sync();
    await bob.call('approvals.decide', { id, decision: { type: 'reject' } });
    await expect(ann.call('approvals.decide', { id, decision: APPROVE })).rejects.toThrow(
      /Someone else answered.*Their answer stands: .*"reject"/,
    );
    expect(await answers()).toMatchObject([{ list: expect.stringContaining('reject') }]);
  },
);

test('a database and its copy each ask for themselves, and their tokens count once', async () => {
  const [live, copy] = [await copyOf('public', 'hitl-pending'), await copyOf('public', 'hitl-pending')];
  const { engine, call, pending, sync } = await added(live.place);
  const tokens = async () => (await call('usage.report', { by: 'model' })).rows;
  const before = await tokens();
  await added(copy.place, {}, engine);
  const [ofLive, ofCopy] = await pending();
  expect([ofLive.server, ofCopy.server]).toEqual([live.place, copy.place]);
  expect(await tokens()).toEqual(before);
  await call('approvals.decide', { id: ofLive.id, decision: APPROVE });
  expect([(await live.answers()).length, (await copy.answers()).length]).toEqual([1, 0]);
  await live.sql('DELETE FROM $schema.checkpoints');
  await sync();
  expect((await pending()).map(({ id }) => id)).toEqual([ofCopy.id]);
});

test('what waited when a store was removed waits again once it is added, unless the thread has gone', async () => {
  const { place, sql, answers } = await copyOf('public', 'hitl-pending', 'subgraph-pending');
  const { engine, call, pending } = await added(place);
  const [{ id: storeId }] = await call('stores.list', {});
  const [{ id }] = await pending('subgraph-pending');
  await call('stores.remove', { id: storeId });
  expect(await pending()).toEqual([]);
  for (const table of TABLES) await sql(`DELETE FROM $schema.${table} WHERE thread_id = 'hitl-pending'`);
  await added(place, {}, engine);
  expect((await pending()).map((each) => each.id)).toEqual([id]);
  await call('approvals.decide', { id, decision: APPROVE });
  expect(await answers()).toHaveLength(1);
});

test('a question that changes between the look and the write takes no answer', async () => {
  const { place, sql, answers } = await copyOf('js', 'hitl-pending');
  const { call, pending } = await added(place);
  const [{ id }] = await pending();
  const { query } = pg.Client.prototype;
  const spy = vi.spyOn(pg.Client.prototype, 'query').mockImplementation(async function (config) {
    if (config.text.includes('READ COMMITTED'))
      await sql(`UPDATE $schema.checkpoint_writes SET blob = '[{"id":"a","value":"Other?"}]' WHERE idx = -3`);
    return query.call(this, config);
  });
  onTestFinished(() => spy.mockRestore());
  await expect(call('approvals.decide', { id, decision: APPROVE })).rejects.toThrow('no longer asks');
  expect(await answers()).toEqual([]);
});

test("a program's answer that is saved late hides no later question, unless it repeats one", async () => {
  const { place, sql } = await copyOf('js', 'hitl-pending');
  const save = (taskId: string, blob: string) =>
    sql(`INSERT INTO $schema.checkpoint_writes
         SELECT thread_id, checkpoint_ns, checkpoint_id, ${taskId}, -4, '__resume__', 'json', '${blob}'
         FROM $schema.checkpoint_writes WHERE idx = -3
         ON CONFLICT (thread_id, checkpoint_ns, checkpoint_id, task_id, idx) DO UPDATE SET blob = excluded.blob`);
  await save('task_id', '["yes"]');
  await save(`'${NO_TASK}'`, '"yes"');
  const { pending, sync } = await added(place);
  expect(await pending()).toHaveLength(1);
  await save(`'${NO_TASK}'`, '"yes"');
  await sync();
  expect(await pending()).toEqual([]);
});

test('a role that only reads browses, and is told which right it lacks', async () => {
  const { place, sql } = await copyOf('public', 'hitl-pending');
  onTestFinished(() => void db.exec('RESET ROLE'));
  // PGlite has one session, which every connection shares.
  const grant = (right: string) => sql(`RESET ROLE; GRANT ${right} TO viewer; SET ROLE viewer`);
  await sql('CREATE ROLE viewer');
  await grant('USAGE ON SCHEMA $schema');
  const refused = await scratchEngine({ machine }).call('stores.add', { paths: [place] });
  expect(refused.problems[0].message).toContain('The role "viewer" lacks SELECT on');

  await grant('SELECT ON ALL TABLES IN SCHEMA $schema');
  const { call, pending, sync } = await added(place);
  const [{ id, choices, guidance, checkpointId }] = await pending();
  expect([choices, guidance.text]).toEqual([
    [],
    expect.stringMatching(/lacks INSERT on .*checkpoint_writes/),
  ]);
  await expect(call('forks.plan', { checkpointId })).rejects.toThrow(/lacks INSERT on .*checkpoint_blobs/);

  await grant('INSERT ON $schema.checkpoint_writes');
  await sync();
  expect((await pending())[0].guidance.warning).toContain('cannot be withdrawn');

  // The same database under a role that only reads is the same session, and does not take the question away.
  await sql('RESET ROLE; REVOKE INSERT ON $schema.checkpoint_writes FROM viewer; SET ROLE viewer');
  await call('stores.add', { paths: [place.replace('postgres@', 'viewer@')] });
  expect(await pending()).toMatchObject([
    { id, server: place, choices: expect.arrayContaining(['approve']) },
  ]);
  await grant('INSERT ON $schema.checkpoint_writes');
  expect(await call('approvals.decide', { id, decision: APPROVE })).toMatchObject({ state: 'delivered' });
  await expect(call('approvals.withdraw', { id })).rejects.toThrow('lacks DELETE');
});

test.each(['public', 'js'])(
  '%s: a fork has its edit, its parent keeps its own, and both outlive the rows',
  async (from) => {
    const { place, sql } = await copyOf(from, 'branched', 'delta-channel');
    const libraryPath = scratchLibrary();
    const { call, texts, sync, pending } = await added(place, {}, scratchEngine({ machine, libraryPath }));
    const expected = {};
    for (const id of ['branched', 'delta-channel']) {
      const [{ head }, before] = [await call('sessions.get', { id }), await texts(id)];
      const [{ text }] = (await call('forks.editable', { checkpointId: head.id })).results;
      const edit = [{ op: 'replace', path: '/results/0/text', value: 'Nada 日本' }];
      const fork = await call('forks.create', { checkpointId: head.id, edit });
      Object.assign(expected, {
        [id]: before,
        [fork.sessionId]: before.with(before.indexOf(text), 'Nada 日本'),
      });
      await expect(call('forks.plan', { checkpointId: head.id, nativeId: 'branched' })).rejects.toThrow(
        'already has',
      );
    }
    expect(await pending()).toHaveLength(2);

    await sql(TABLES.map((table) => `DELETE FROM $schema.${table};`).join(''));
    await sync();
    expect(await call('sessions.get', { id: 'branched' })).toMatchObject({ kept: true });
    expect(await pending()).toEqual([]);
    const later = await added(place, {}, scratchEngine({ machine, libraryPath, sources: LATER_SOURCES }));
    for (const [id, wanted] of Object.entries(expected)) {
      const found = await later.texts(id);
      expect(found[0]).toContain(' (read anew)');
      expect(found.map((text) => text.replace(' (read anew)', ''))).toEqual(wanted);
    }
  },
);

test.each([
  ['public', 'native'],
  ['js', 'bundle'],
])('%s: a %s export has the thread, and no address', async (from, format) => {
  const { place } = await copyOf(from, 'delta-channel');
  const { call, texts } = await added(place);
  const path = join(scratchFolder(), format === 'native' ? 'run.sqlite' : 'run.json');
  await call('exports.write', { id: 'delta-channel', format, path });
  expect(readFileSync(path, 'latin1')).not.toContain('127.0.0.1');
  expect(await (await added(path)).texts('delta-channel')).toEqual(await texts('delta-channel'));
});

test('a limit of days leaves out old threads, but not those that wait', async () => {
  const { place } = await copyOf('js', 'hitl-pending', 'hitl-resolved');
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-02-01') });
  onTestFinished(() => void vi.useRealTimers());
  const { engine, threads } = await added(place, { days: 7 });
  expect(await threads()).toEqual(['hitl-pending']);
  await added(place, { days: 70 }, engine);
  expect(await threads()).toEqual(['hitl-pending', 'hitl-resolved']);
});

test('waiting threads come first, a change reads one thread, and rest costs one query', async () => {
  const { place, sql } = await copyOf('js', 'hitl-pending', 'hitl-resolved', 'branched');
  const reader = langgraph.open(place, { secret: null, machine, days: null });
  const spy = vi.spyOn(pg.Client.prototype, 'query');
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void (reader.close(), spy.mockRestore(), vi.useRealTimers()));
  const cursors = new Map();
  async function poll() {
    spy.mockClear();
    const units = [];
    for await (const { unit, cursor } of reader.read({
      cursors,
      changed: [],
      progress() {},
      kept: () => null,
    })) {
      cursors.set(unit, cursor);
      units.push(unit);
    }
    return units;
  }
  expect(await poll()).toEqual(['hitl-pending', 'branched', 'hitl-resolved']);
  expect(await poll()).toEqual([]);
  expect(spy).toHaveBeenCalledOnce();
  await sql(`UPDATE $schema.checkpoint_writes SET blob = blob WHERE thread_id = 'hitl-pending' AND idx = -3`);
  expect(await poll()).toEqual(['hitl-pending']);
  expect(spy.mock.calls.flatMap(([{ values = [] }]) => values.flat())).not.toContain('branched');
  await sql(`DELETE FROM $schema.checkpoint_writes WHERE thread_id = 'hitl-pending' AND idx = -3`);
  expect(await poll()).toEqual(['hitl-pending']);
});

test('a server that never answers is given up on', async () => {
  const silent = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const paths = [`postgres://ann:hunter2@127.0.0.1:${silent.address().port}/runs?connect_timeout=0.1`];
  const report = await scratchEngine({ machine }).call('stores.add', { paths });
  expect(report.problems).toMatchObject([
    { code: 'unreachable', message: expect.stringContaining('in time') },
  ]);
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test('large values are fetched as they are read, and an encrypted one is reported', async () => {
  const { place, sql } = await copyOf('js', 'delta-channel', 'branched');
  for (const table of ['checkpoint_blobs', 'checkpoint_writes'])
    await sql(`UPDATE $schema.${table} SET blob = blob || repeat(' ', 20000)::bytea`);
  const { texts, sync } = await added(place);
  for (const id of ['delta-channel', 'branched'])
    expect(await texts(id)).toEqual(schemas.js.threads[id].messages.flatMap(({ content }) => content || []));
  await sql(`UPDATE $schema.checkpoint_blobs SET type = 'json+aes' WHERE thread_id = 'branched' AND type = 'json';
             UPDATE $schema.checkpoints SET type = type WHERE thread_id = 'branched'`);
  expect((await sync()).problems[0].message).toContain('it is encrypted');
});
