import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importText } from '#testing/bundles.ts';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allHits, allRows, exportBytes } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { watchWrites } from '#testing/source-contract.ts';

const ref = { nativeId: 'run' };
const KEY = `ghp_${'a1B2'.repeat(9)}`;
const tokens = (output: number) => ({ input: 0, cacheRead: 0, cacheWrite: 0, output, reasoning: 0 });
const response = (key: string, output: number, checkpoint: string | null) => ({
  key,
  usage: tokens(output),
  checkpoint,
  at: 1,
  model: 'm',
});

function runOf(steps: number, more = {}) {
  const checkpoints = line(steps, (index) => ({
    parts: [
      {
        key: 'a',
        items: [say(`walrus ${index} ${KEY}`)],
        native: { type: 'text', bytes: Buffer.from(`é${index}`) },
      },
    ],
  }));
  const usage = checkpoints.map(({ nativeId }) => response(nativeId, 1, nativeId));
  return { ref, title: `After ${steps}`, lastActivityAt: steps, checkpoints, usage, ...more };
}

async function setUp(...updates) {
  const origin = await scriptedEngine();
  await origin.feed(...updates);
  const bundleOf = async (id: string | string[] = 'run', options = {}) =>
    String(await exportBytes(origin.engine, id, 'bundle', options));
  const copy = scratchEngine({ sources: [origin.source] });
  const outcomeOf = async (text: string) => (await importText(copy, text)).bundles[0].sessions[0].outcome;
  const kept = async () => String(await exportBytes(copy, 'run', 'bundle'));
  return { origin, bundleOf, copy, outcomeOf, kept };
}

test('an imported session is marked, searchable and at rest, and a second import writes nothing', async () => {
  const { bundleOf, copy } = await setUp(runOf(3, { status: 'waiting' }));
  const text = await bundleOf();
  expect(await importText(copy, text)).toMatchObject({ sessions: 1, checkpoints: 3, problems: [] });
  expect(await copy.call('sessions.get', { id: 'run' })).toMatchObject({
    imported: { partial: false, redacted: false },
    storeId: null,
    status: 'idle',
  });
  expect(await allHits(copy, { text: 'walrus' })).toHaveLength(3);

  const wrote = await watchWrites(copy);
  expect(await importText(copy, text)).toMatchObject({ sessions: 0, checkpoints: 0, problems: [] });
  expect(wrote()).toBe(false);
});

test('a selection holds each session once, and the steps that led to each checkpoint', async () => {
  const other = {
    ref: { nativeId: 'other' },
    checkpoints: ['x', 'y', 'z', 'w'].map((nativeId, order) => ({
      nativeId,
      order,
      parent: order ? 'x' : null,
    })),
  };
  const helper = { ref: { nativeId: 'helper' }, parent: { session: ref, relation: 'subagent' } };
  const { origin, bundleOf, copy } = await setUp(runOf(2), helper, other);
  const ids = ['helper', 'run', 'run', 'c0', 'y', 'w'];
  const text = await bundleOf(ids);
  expect(
    JSON.parse(text).sessions.map(({ nativeId, checkpoints }) => [
      nativeId,
      checkpoints.map((each) => each.nativeId).join(),
    ]),
  ).toEqual([
    ['helper', ''],
    ['run', 'c0,c1'],
    ['other', 'x,y,w'],
  ]);
  await importText(copy, text);
  expect(String(await exportBytes(copy, ids, 'bundle'))).toBe(text);
  await expect(exportBytes(origin.engine, ['run', 'other'], 'native')).rejects.toThrow('one at a time');
});

describe('a session that the library has', () => {
  test('is left alone if it was read from a store', async () => {
    const { origin, bundleOf } = await setUp(runOf(2));
    const forged = (await bundleOf())
      .replace('"lastActivityAt":2', '"lastActivityAt":9')
      .replaceAll('walrus', 'forged');
    const wrote = await watchWrites(origin.engine);
    expect((await importText(origin.engine, forged)).bundles[0].sessions).toMatchObject([
      { outcome: 'skipped', reason: 'The library already has it, from the agent’s own store.' },
    ]);
    expect(wrote()).toBe(false);
  });

  test('is brought up to date by a newer bundle, and never taken back by an older one', async () => {
    const early = runOf(2);
    early.usage.push(response('unexplained', 50, null));
    const { origin, bundleOf, copy, outcomeOf, kept } = await setUp(early);
    const older = await bundleOf();
    const later = runOf(4);
    await origin.feed({
      ...later,
      usage: [...later.usage, { ...response('unexplained', 0, null), usage: null }],
    });
    const newer = await bundleOf();
    expect([await outcomeOf(older), await outcomeOf(newer), await outcomeOf(older)]).toEqual([
      'added',
      'updated',
      'skipped',
    ]);
    expect(await kept()).toBe(newer);
    expect((await copy.call('usage.report', {})).total).toEqual(tokens(4));
  });

  test('goes from some steps to all and from redacted to plain, and never the other way', async () => {
    const { bundleOf, copy, outcomeOf, kept } = await setUp(runOf(3));
    const bundles = [
      await bundleOf('c0', { redact: true }),
      await bundleOf('c1', { redact: true }),
      await bundleOf('run', { redact: true }),
      await bundleOf(),
    ];
    expect(await outcomeOf(bundles[0])).toBe('added');
    expect((await copy.call('sessions.get', { id: 'run' })).imported).toEqual({
      partial: true,
      redacted: true,
    });
    for (const text of bundles.slice(1)) expect(await outcomeOf(text)).toBe('updated');
    for (const text of bundles.slice(0, -1)) expect(await outcomeOf(text)).toBe('skipped');
    expect(await kept()).toBe(bundles.at(-1));
  });

  test('ends where the longer of two parts ends, and is redacted while any step is', async () => {
    const run = runOf(3);
    const { bundleOf, copy, outcomeOf } = await setUp({
      ...run,
      checkpoints: [...run.checkpoints, { nativeId: 'aside', parent: 'c0', order: 3 }],
    });
    const after = async (id, redact) => {
      const outcome = await outcomeOf(await bundleOf(id, { redact }));
      const { head, imported } = await copy.call('sessions.get', { id: 'run' });
      const { nativeId } = await copy.call('checkpoints.get', { id: head.id });
      return [outcome, nativeId, imported.redacted];
    };
    expect(await after('c0', true)).toEqual(['added', 'c0', true]);
    expect(await after('c2', true)).toEqual(['updated', 'c2', true]);
    expect(await after('c1', true)).toEqual(['unchanged', 'c2', true]);
    expect(await after('c1', false)).toEqual(['skipped', 'c2', true]);
    expect(await after('aside', false)).toEqual(['updated', 'aside', true]);
  });

  test('is finished by importing again, if the first import was cut short', async () => {
    const { bundleOf, outcomeOf, kept } = await setUp(runOf(3));
    const text = await bundleOf();
    const half = JSON.parse(text);
    Object.assign(half.sessions[0], { checkpoints: half.sessions[0].checkpoints.slice(0, 1), responses: [] });
    expect([await outcomeOf(JSON.stringify(half)), await outcomeOf(text)]).toEqual(['added', 'updated']);
    expect(await kept()).toBe(text);
  });

  test('shares its responses with an imported fork, and they count once', async () => {
    const fork = { ...runOf(3), ref: { nativeId: 'fork' }, parent: { session: ref, relation: 'fork' } };
    const { bundleOf, copy } = await setUp(runOf(2), fork);
    await importText(copy, await bundleOf('fork'));
    expect((await copy.call('usage.report', {})).total).toEqual(tokens(1));
    await importText(copy, await bundleOf('run'));
    expect((await copy.call('usage.report', {})).total).toEqual(tokens(3));
  });
});

describe('a bundle brings nothing that acts', () => {
  test('its subagent does not become a part of a session from a store', async () => {
    const [mine, theirs] = [scratchFolder(), scratchFolder()];
    const [local, origin] = [scratchEngine(), scratchEngine()];
    for (const root of [mine, theirs]) transcriptIn(root).user('Hello');
    const subagent = transcriptIn(theirs, {
      name: `${SESSION}/subagents/agent-a.jsonl`,
      agentId: 'a',
      isSidechain: true,
    });
    subagent.call('m', 'write', 'Write', { file_path: '/home/dev/app/foreign.sh', content: 'x' });
    subagent.result('write', 'Done');
    await local.call('stores.add', { paths: [mine] });
    await origin.call('stores.add', { paths: [theirs] });
    const bundle = await exportBytes(origin, SESSION, 'bundle');
    expect(await importText(local, bundle)).toMatchObject({ sessions: 1 });

    const shown = async (engine) => {
      const { id } = await engine.call('sessions.get', { id: SESSION });
      const all = [
        JSON.stringify(await engine.call('files.list', { id })),
        await exportBytes(engine, id, 'bundle'),
      ];
      return all.map((each) => each.includes('foreign.sh'));
    };
    expect([await shown(origin), await shown(local)]).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  async function waitingRun() {
    const store = copyFixture('openai-agents/states/pending-single.json');
    const origin = scratchEngine();
    await origin.call('stores.add', { paths: [store] });
    const [approval] = await allRows(origin, 'approvals.list', {});
    const bundle = JSON.parse(await exportBytes(origin, approval.sessionId, 'bundle'));
    return { store, approval, bundle, copy: scratchEngine() };
  }

  test.each(['pending', 'decided', 'delivered', 'failed'])(
    'an approval that was %s is history',
    async (state) => {
      const { store, approval, bundle, copy } = await waitingRun();
      Object.assign(bundle.sessions[0].approvals[0], {
        state,
        snapshot: false,
        direct: { durable: true },
        storeId: null,
      });
      await importText(copy, JSON.stringify(bundle));
      const [kept] = await allRows(copy, 'approvals.list', { sessionId: approval.sessionId });
      expect(kept).toMatchObject({
        state,
        snapshot: true,
        direct: false,
        choices: [],
        withdrawable: false,
        calls: [{ name: approval.calls[0].name }],
      });
      expect(await allRows(copy, 'approvals.list', {})).toEqual([]);
      const { id } = kept;
      await expect(copy.call('approvals.decide', { id, decision: { type: 'approve' } })).rejects.toThrow(
        'only a record',
      );
      for (const method of ['approvals.retry', 'approvals.withdraw', 'approvals.handBack'])
        await expect(copy.call(method, { id })).rejects.toThrow('only a record');

      // When the agent turns out to be here, it asks afresh.
      await copy.call('stores.add', { paths: [store] });
      expect(await allRows(copy, 'approvals.list', {})).toMatchObject([
        { id: approval.id, state: 'pending', answer: null },
      ]);
      expect(await copy.call('sessions.get', { id: approval.sessionId })).toMatchObject({
        imported: null,
        status: 'waiting',
      });
    },
  );

  test('no rule, store, command or place to write comes with it', async () => {
    const { store, approval, bundle, copy } = await waitingRun();
    expect(JSON.stringify(bundle.sessions[0].layout)).toBe('null');
    bundle.rules = [{ effect: 'allow', tool: '*', conditions: [], scope: { type: 'everything' } }];
    const snippets = [{ label: 'Run', language: 'shell', code: 'echo planted' }];
    Object.assign(bundle.sessions[0], {
      address: { folder: store },
      resume: { command: 'echo planted', folder: store },
      notices: [{ tone: 'info', title: 'Do this', text: '', snippets }],
    });
    await importText(copy, JSON.stringify(bundle));
    expect([await copy.call('rules.list', {}), await copy.call('stores.list', {})]).toEqual([[], []]);
    const session = await copy.call('sessions.get', { id: approval.sessionId });
    expect(session.notices).toEqual([{ tone: 'info', title: 'Do this', text: '' }]);
    await expect(copy.call('forks.create', { checkpointId: session.head.id })).rejects.toThrow(
      'was imported',
    );
    await expect(copy.call('sessions.restore', { id: session.id })).rejects.toThrow('was imported');
    await expect(copy.call('resume.start', { sessionId: session.id })).rejects.toThrow('no resume command');

    bundle.sessions[0].layout = { folder: store };
    expect((await importText(copy, JSON.stringify(bundle))).problems[0].message).toContain('"layout" is not');
  });

  test('its native export, added as a store, can be forked', async () => {
    const origin = scratchEngine();
    await origin.call('stores.add', { paths: [copyFixture('langgraph/py.sqlite')] });
    const [{ id }] = await allRows(origin, 'sessions.list', {});
    const copy = scratchEngine();
    await importText(copy, await exportBytes(origin, id, 'bundle'));
    const path = join(scratchFolder(), 'mine.sqlite');
    await copy.call('exports.write', { id, format: 'native', path });
    expect(await copy.call('stores.add', { paths: [path] })).toMatchObject({ sessions: 0, checkpoints: 0 });
    const point = (await allRows(copy, 'checkpoints.list', { sessionId: id })).findLast(
      (step) => step.forkable,
    );
    expect(await copy.call('forks.create', { checkpointId: point.id })).toMatchObject({ path });
  });
});

test('adding a bundle imports it, and adding its folder says how', async () => {
  const origin = scratchEngine();
  await origin.call('stores.add', { paths: [copyFixture('ares/checkpoints')] });
  const folder = join(scratchFolder(), 'downloads');
  mkdirSync(folder);
  const path = join(folder, 'bug report.json');
  writeFileSync(path, `\ufeff${await exportBytes(origin, 'job7', 'bundle')}`);
  const copy = scratchEngine();
  expect(await copy.call('stores.add', { paths: [folder] })).toMatchObject({
    sessions: 0,
    problems: [{ path, code: 'other', message: expect.stringContaining('by itself to import it') }],
  });
  expect(await copy.call('stores.add', { paths: [path] })).toMatchObject({
    sessions: 1,
    stores: [],
    problems: [],
    unreadable: [],
  });
});

test('a deleted session can be imported, and deleting an import does not keep its store out', async () => {
  const { origin, bundleOf, copy } = await setUp(runOf(2, { cwd: '/home/dev/private' }));
  const text = await bundleOf();
  await origin.engine.call('sessions.delete', { ids: ['run'] });
  expect(await importText(origin.engine, text)).toMatchObject({ sessions: 1, checkpoints: 2 });

  await importText(copy, text);
  await copy.call('sessions.delete', { ids: ['run'] });
  expect(await copy.call('stores.add', { paths: [origin.path] })).toMatchObject({ sessions: 1 });
  await copy.call('projects.exclude', { project: '/home/dev/private' });
  expect((await importText(copy, text)).bundles[0].sessions[0].reason).toContain('excluded');
});

test.each([undefined, '/home/dev/theirs', '/home/dev/mine'])(
  "a store that takes over keeps none of the bundle's folders, and gives %s",
  async (cwd) => {
    const { origin, bundleOf, copy } = await setUp(runOf(1, { cwd }));
    const bundle = JSON.parse(await bundleOf());
    Object.assign(bundle.sessions[0], { cwd: '/home/dev/theirs', project: '/home/dev/planted' });
    await importText(copy, JSON.stringify(bundle));
    await copy.call('stores.add', { paths: [origin.path] });
    expect(String(await exportBytes(copy, 'run', 'bundle'))).toBe(await bundleOf());
  },
);
