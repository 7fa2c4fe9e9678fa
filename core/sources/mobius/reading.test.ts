import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { addStore, editJson, fieldValues, readExactJson } from '#testing/folder-store.ts';
import { allRows, exportBytes } from '#testing/library-contents.ts';
import { copyFixture, FIXTURES, scratchFolder } from '#testing/scratch.ts';
import { mobius } from './index.ts';
import { recordedDatabase, VERSIONS } from '#testing/mobius-database.ts';

const loadedByMobius = (version) => join(FIXTURES, 'mobius', version, 'checkpoint.json');
const native = async (engine, id) => (await exportBytes(engine, id, 'native')).toString();
const ONE_CALL = { input: 600, cacheRead: 400, cacheWrite: 0, output: 50, reasoning: 0 };

describe.each(VERSIONS)('a database of %s', (version) => {
  test('steps get their items, time and tokens from the journals', async () => {
    const db = recordedDatabase(version);
    const steps = await (await db.add()).steps(db.id);
    expect(steps.slice(0, 4)).toMatchObject([
      { kind: 'prompt', origin: 'rebuilt', usage: null, items: [{ text: 'What does log.txt say?' }] },
      {
        kind: 'response',
        model: 'qwen3-coder',
        usage: { ...ONE_CALL, reasoning: 25 },
        items: [
          { kind: 'reasoning', text: 'The log should say.' },
          { text: 'I will read it.' },
          { name: 'read_file', action: { type: 'read', path: 'log.txt' } },
        ],
      },
      { kind: 'tools', items: [{ name: 'read_file', outcome: 'ok', durationMs: expect.any(Number) }] },
      { usage: ONE_CALL, items: [{ text: 'It says start.' }, { name: 'Turn ended' }] },
    ]);
    // The scripted model took a second and a half over this one.
    expect(steps.find(({ preview }) => preview === 'Added one line.').durationMs).toBeGreaterThan(1500);
    expect(steps.flatMap(({ tools }) => tools).filter(({ outcome }) => outcome === 'denied')).toHaveLength(1);
    expect(steps.filter(({ error }) => error?.includes('The model is overloaded.'))).toHaveLength(1);
    const times = steps.map(({ at }) => Math.floor(at / 1000));
    expect(times).toEqual(times.toSorted((left, right) => left - right));
  });

  test('usage is total_usage, and the compaction is the part that no step explains', async () => {
    const db = recordedDatabase(version);
    const { usage, usageOutsideSteps } = await (await db.add()).session(db.id);
    const total = db.checkpoint().total_usage;
    expect(usage.input + usage.cacheRead + usage.output).toBe(total.total_tokens);
    expect(usage.cacheRead).toBe(total.cached_input_tokens);
    expect(usageOutsideSteps).toEqual(ONE_CALL);
  });

  test('every key of the checkpoint is a field of the session and of its last step', async () => {
    const db = recordedDatabase(version);
    const { session, steps } = await db.add();
    const {
      context,
      total_usage: _total,
      last_usage: _last,
      ...rest
    } = readExactJson(loadedByMobius(version));
    for (const shown of [await session(db.id), (await steps(db.id)).at(-1)]) {
      expect(fieldValues(shown)).toMatchObject({
        ...rest,
        context: `${context.length} items`,
        total_usage: { reasoning: 25 },
        last_usage: ONE_CALL,
      });
    }
  });

  test('the queue, the compaction, the fork and the subagent are in their places', async () => {
    const db = recordedDatabase(version);
    const { engine, session, steps, sessions } = await db.add();
    const [main, all] = [await session(db.id), await steps(db.id)];
    expect(main).toMatchObject({ title: 'Keep the log', status: 'waiting', project: '/tmp/log-keeper' });
    expect(main.notices).toMatchObject([{ title: '1 queued message', fields: [{ value: ['Then stop.'] }] }]);

    expect(all.filter(({ kind }) => kind === 'compaction')).toHaveLength(1);
    const context = await allRows(engine, 'checkpoints.context', { id: all.at(-1).id });
    expect(context[0].text).toContain('One line was added to log.txt.');
    expect(JSON.stringify(context)).not.toContain('It says start.');

    const child = (relation) => main.children.find((each) => each.relation === relation);
    expect(child('fork')).toMatchObject({ parentCheckpointId: all[3].id, usage: ONE_CALL });
    const spawn = all.find(({ tools }) => tools.some(({ name, called }) => called && name === 'spawn_agent'));
    expect(child('subagent')).toMatchObject({
      title: 'count',
      status: 'completed',
      parentCheckpointId: spawn.id,
    });
    expect(await sessions()).toHaveLength(2);
  });

  test('the export is, byte for byte, what mobius loads from the database', async () => {
    const db = recordedDatabase(version);
    const { engine, steps } = await db.add();
    for (const id of [db.id, (await steps(db.id)).at(-1).id]) {
      expect(await native(engine, id)).toBe(readFileSync(loadedByMobius(version), 'utf8'));
    }
  });

  test('unknown keys, key order, number spelling and large integers survive', async () => {
    const db = recordedDatabase(version);
    const extra = '{"zz": {"sequence":1,"b":1.0,"a":1E3},\n "big":18446744073709551615,"2":"\\u00e9",';
    db.setText(db.row().latest_checkpoint_json.replace('{', extra));
    const { engine, session } = await db.add();
    expect(await native(engine, db.id)).toBe(
      readFileSync(loadedByMobius(version), 'utf8').replace('{', extra),
    );
    expect(JSON.stringify(fieldValues(await session(db.id)).big)).toBe('18446744073709551615');
  });
});

describe('a database that changes', () => {
  test('each checkpoint that was seen is kept, through a rename, a new reading and deletion', async () => {
    const db = recordedDatabase();
    const { engine, sync, steps, session } = await db.add();
    const texts = [db.row().latest_checkpoint_json];
    const reply = { type: 'message', role: 'assistant', content: 'Stopped.' };
    for (const items of [[], [reply]]) {
      db.save({ pending_messages: [] }, items);
      texts.push(db.row().latest_checkpoint_json);
      expect(await sync()).toMatchObject({ checkpoints: 1, problems: [] });
    }
    const kept = async () => {
      const stored = (await steps(db.id)).filter(({ origin }) => origin === 'stored');
      return Promise.all(
        stored.map(async (step) => [fieldValues(step).sequence, await native(engine, step.id)]),
      );
    };
    const expected = texts.map((text, index) => [46 + index, text]);
    expect(await kept()).toEqual(expected);

    await engine.call('stores.remove', { id: (await session(db.id)).storeId });
    await engine.call('stores.add', { paths: [db.path] });
    expect(await kept()).toEqual(expected);

    db.sql('DELETE FROM sessions');
    await sync();
    expect(await session(db.id)).toMatchObject({ kept: true, pendingCount: 0 });
    expect(await kept()).toEqual(expected);
  });

  test('a new title changes no step', async () => {
    const db = recordedDatabase();
    const { sync, steps, session } = await db.add();
    const before = await steps(db.id);
    db.sql(`UPDATE middleware_state SET value_json = replace(value_json, 'Keep the log', 'Renamed')`);
    await sync();
    expect((await session(db.id)).title).toBe('Renamed');
    expect(await steps(db.id)).toEqual(before);
  });

  test('a failed turn gives the status and its reason', async () => {
    const db = recordedDatabase();
    db.save({ active_execution: null, pending_approval: null, pending_tools: [], pending_messages: [] });
    expect(await (await db.add()).session(db.id)).toMatchObject({
      status: 'failed',
      notices: [{ tone: 'error', text: expect.stringContaining('The model is overloaded.') }],
    });
  });
});

describe('checkpoint files', () => {
  test('a lone file is a session whose approval is a snapshot, and exports as it is', async () => {
    const path = copyFixture('mobius/0.16.46/checkpoint.json');
    const text = `\uFEFF${readFileSync(path, 'utf8').replace('{', '{\r\n "big": 9007199254740993, "f": 2.50,')}\r\n`;
    writeFileSync(path, text);
    const { engine, sessions, steps } = await addStore(path);
    const [{ id, usage, status }] = await sessions();
    expect(status).toBe('idle');
    expect(usage).toMatchObject({ input: 56_400, cacheRead: 3600, output: 500 });
    const [step] = await steps(id);
    expect(Object.keys(fieldValues(step)).toSorted()).toEqual(
      Object.keys(JSON.parse(text.slice(1))).toSorted(),
    );
    expect(await native(engine, step.id)).toBe(text);
    expect(await allRows(engine, 'approvals.list', {})).toEqual([]);
    expect(await allRows(engine, 'approvals.list', { sessionId: id })).toMatchObject([
      { snapshot: true, choices: [] },
    ]);
  });

  test('a file that is overwritten makes a timeline', async () => {
    const path = copyFixture('mobius/0.16.46/checkpoint.json');
    const { sessions, steps, sync } = await addStore(path);
    editJson(path, (checkpoint) => {
      checkpoint.sequence++;
      checkpoint.context.push({ role: 'assistant', content: 'Stopped.' });
    });
    await sync();
    expect(await steps((await sessions())[0].id)).toMatchObject([
      { nativeId: '46' },
      { nativeId: '47', items: [{ text: 'Stopped.' }] },
    ]);
  });

  test('a file adds no tokens to those of the database that it came from', async () => {
    const { engine } = await recordedDatabase().add();
    const { total } = await engine.call('usage.report', {});
    await addStore(copyFixture('mobius/0.15.19/checkpoint.json'), engine);
    expect((await engine.call('usage.report', {})).total).toEqual(total);
  });

  test('usage of all zeros is not recorded', async () => {
    const path = copyFixture('mobius/0.16.46/checkpoint.json');
    editJson(path, (checkpoint) => (checkpoint.total_usage = { input_tokens: 0, output_tokens: 0 }));
    const { sessions, session } = await addStore(path);
    const detail = await session((await sessions())[0].id);
    expect([detail.usage, fieldValues(detail).total_usage]).toEqual([null, 'not recorded']);
  });
});

test('a state folder is discovered, and nothing else in it is read', async () => {
  const home = scratchFolder();
  const folders = [join(home, 'elsewhere'), join(home, '.mobius', 'gateway')];
  const machine = { home, platform: process.platform, env: { MOBIUS_GATEWAY_STATE_DIR: folders[0] } };
  expect(mobius.discover(machine)).toEqual([]);
  for (const folder of folders) {
    mkdirSync(folder, { recursive: true });
    cpSync(join(FIXTURES, 'mobius/0.15.19'), folder, { recursive: true });
    writeFileSync(join(folder, 'gateway.toml'), '');
  }
  expect(mobius.discover(machine)).toEqual(folders);
  for (const path of [folders[1], dirname(folders[1]), join(folders[1], 'checkpoints.sqlite3')]) {
    expect((await addStore(path)).report).toMatchObject({ sessions: 3, stores: [{ path: folders[1] }] });
  }
});

test('the example fills every field, and has a compaction, a fork and a subagent', async () => {
  const engine = scratchEngine();
  await engine.call('examples.load', {});
  const listed = await allRows(engine, 'sessions.list', { source: 'mobius', subagents: true });
  expect(listed.map(({ relation }) => relation).toSorted()).toEqual(['fork', null, 'subagent']);
  const sessions = await Promise.all(listed.map(({ id }) => engine.call('sessions.get', { id })));
  const filled = sessions
    .flatMap(({ fields }) => fields)
    .filter(({ value }) => value && JSON.stringify(value) !== '[]')
    .map(({ name }) => name);
  expect(new Set(filled)).toEqual(new Set(Object.keys(readExactJson(loadedByMobius('0.15.19')))));
});

test("the example's approval is shown with its step, and stays out of the inbox", async () => {
  const engine = scratchEngine();
  await engine.call('examples.load', {});
  expect(await allRows(engine, 'approvals.list', {})).toEqual([]);
  const sessions = await allRows(engine, 'sessions.list', { source: 'mobius' });
  expect(sessions.map(({ status }) => status)).not.toContain('waiting');
  const shown = await Promise.all(
    sessions.map(({ id }) => allRows(engine, 'approvals.list', { sessionId: id })),
  );
  expect(shown.flat()).toMatchObject([{ snapshot: true, choices: [] }]);
});

describe('what mobius adds', () => {
  test.each(VERSIONS)('a subagent’s report is not the user’s, and no record is raw: %s', async (version) => {
    const db = recordedDatabase(version);
    const items = (await (await db.add()).steps(db.id)).flatMap((step) => step.items);
    expect(items.filter(({ injectedKind }) => injectedKind === 'agent-report')).toMatchObject([
      { injected: true, author: 'Agent /root/count', text: 'Two lines.' },
    ]);
    expect(items.filter(({ kind, data }) => kind === 'event' && data !== undefined)).toEqual([]);
  });

  test('a response is priced by its provider and its searches, beside mobius’s own figure', async () => {
    const db = recordedDatabase();
    const search = { type: 'web_search_call', action: { type: 'search', query: 'carts' } };
    db.emit({ type: 'model_changed', model: 'gpt-5' });
    db.save({}, [search, { role: 'assistant', content: 'Found.' }]);
    db.emit({
      type: 'model_step_completed',
      outcome: { status: 'completed', tool_call_ids: [], usage: { input_tokens: 100_000 } },
      diagnostics: { provider: 'openai_socket::gpt-5::default', estimated_cost_microusd: 130_000 },
    });
    const { engine, steps } = await db.add();
    const found = (await steps(db.id)).find(({ preview }) => preview === 'Found.');
    expect(found.items[0]).toMatchObject({ name: 'Web search', text: 'carts' });
    expect(await engine.call('usage.report', {})).toMatchObject({
      cost: expect.closeTo(0.135),
      recorded: { cost: expect.closeTo(0.13) },
    });
  });
});

test('a row that takes a kept one’s sequence after a restore leaves that as a revision', async () => {
  const db = recordedDatabase();
  const backup = readFileSync(db.path);
  db.save({}, [{ role: 'user', content: 'Before the restore' }]);
  db.save({}, [{ role: 'user', content: 'And more' }]);
  const store = await db.add();
  const { id } = (await store.steps(db.id)).at(-2);
  writeFileSync(db.path, backup);
  db.save({}, [{ role: 'user', content: 'After the restore' }]);
  await store.engine.call('stores.sync', {});
  const { rows } = await store.engine.call('checkpoints.raw', { id });
  expect(rows.filter(({ key }) => key.startsWith('transcript_delta/'))).toMatchObject([
    { text: expect.stringContaining('After the restore'), replacedAt: null },
    { text: expect.stringContaining('Before the restore'), replacedAt: expect.any(Number) },
  ]);
});
