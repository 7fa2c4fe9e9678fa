import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Database } from '#core/library/database.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allRows } from '#testing/library-contents.ts';
import { copyFixture } from '#testing/scratch.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { ask, result, run, session } from '#testing/scripted-steps.ts';
import { align } from './align.ts';

const runs = { left: 'a', right: 'b' };
const forkOf = (nativeId, checkpoint) => ({
  parent: { session: { nativeId }, relation: 'fork', checkpoint },
});

async function compared(...sessions) {
  const { engine, feed } = await scriptedEngine();
  await feed(...sessions);
  const matches = async (input = runs) =>
    (await allRows(engine, 'compare.steps', input)).map(({ match }) => match);
  return { engine, feed, matches };
}

test('an alignment keeps every row of both lists, in order', () => {
  const list = fc.array(
    fc.nat(9).map((value) => ({ value })),
    { maxLength: 30 },
  );
  fc.assert(
    fc.property(list, list, (left, right) => {
      const pairs = align(left, right, [({ value }) => `${value}`, ({ value }) => `${value % 2}`]);
      expect(pairs.flatMap(([was]) => was ?? [])).toEqual(left);
      expect(pairs.flatMap(([, is]) => is ?? [])).toEqual(right);
      for (const [was, is] of pairs) if (was && is) expect(was.value % 2).toBe(is.value % 2);
    }),
    { seed: 1 },
  );
});

test('lists too different for the exact search still keep their shared start', () => {
  const left = Array.from({ length: 4000 }, (_, index) => `${index}`);
  const right = [...left.slice(0, 10), ...left.slice(10).reverse()];
  const pairs = align(left, right, [(row) => row]);
  expect(pairs.slice(0, 10)).toEqual(left.slice(0, 10).map((row) => [row, row]));
  expect(pairs.flatMap(([, is]) => is ?? [])).toEqual(right);
});

test('runs diverge at the first step that says something else, whatever their ids', async () => {
  const { engine, matches } = await compared(
    session(
      'a',
      [
        { items: [ask('Build it')], at: 0 },
        { items: [run('1', 'make')], at: 1000, usage: { input: 10 } },
        { items: [result('1', 'no rule', 'error')], at: 3000 },
        { items: [run('2', 'ls')], at: 4000, usage: { input: 20 } },
        { items: [say('Done')], at: 9000, usage: { input: 30 } },
      ],
      { status: 'failed' },
    ),
    session(
      'b',
      [
        [ask('Build it')],
        { items: [run('x', 'make')], usage: { input: 10 } },
        [result('x', 'built')],
        { items: [say('Done')], usage: { input: 5 } },
      ],
      { status: 'completed' },
    ),
  );
  expect(await matches()).toEqual(['same', 'same', 'changed', 'left', 'same']);
  expect(await engine.call('compare.summary', runs)).toMatchObject({
    differences: 2,
    divergence: { index: 2, left: { preview: 'no rule' }, right: { preview: 'built' } },
    left: {
      session: { status: 'failed' },
      lastWords: 'Done',
      whole: {
        steps: 5,
        usage: { input: 60 },
        durationMs: 9000,
        tools: [{ name: 'bash', calls: 2, failed: 1 }],
      },
      sinceDivergence: { steps: 3, usage: { input: 50 }, durationMs: 8000, calls: 1, failedCalls: 1 },
    },
    right: { whole: { durationMs: null }, sinceDivergence: { steps: 2, usage: { input: 5 }, calls: 0 } },
  });
  const next = (index, backwards = false) =>
    engine.call('compare.nextDifference', { ...runs, index, backwards });
  expect([await next(2), await next(3), await next(2, true)]).toEqual([3, 2, 3]);
});

test('a different state is a divergence, the order of its keys is not, and a new step is seen', async () => {
  const steps = (...states) => states.map((state) => ({ body: { state } }));
  const { matches, feed } = await compared(
    session('a', steps({ x: 1, y: 2 }, { x: 1 })),
    session('b', steps({ y: 2, x: 1 }, { x: 2 })),
  );
  expect(await matches()).toEqual(['same', 'state']);
  await feed({ ref: { nativeId: 'b' }, checkpoints: [{ nativeId: 'c2', parent: 'c1', order: 2 }] });
  expect(await matches()).toEqual(['same', 'state', 'right']);
});

test.each([
  ['unchanged', 'no rule', ['same', 'same', 'same', 'changed']],
  ['edited', 'built', ['same', 'same', 'changed', 'changed']],
])(
  'a fork that starts with its whole conversation, %s, lines up with its parent',
  async (_name, text, expected) => {
    const opening = [ask('Build it'), run('1', 'make')];
    const { matches } = await compared(
      session('a', [[opening[0]], [opening[1]], [result('1', 'no rule')], [say('Sorry')]]),
      session('b', [[...opening, result('1', text)], [say('Done')]], forkOf('a', 'c2')),
    );
    expect(await matches()).toEqual(expected);
  },
);

test('the wait until a fork was resumed is not its time', async () => {
  const shared = [
    { items: [ask('Hi')], at: 0 },
    { items: [say('One')], at: 10 },
  ];
  const resumed = [
    { items: [say('Two')], at: 60_010, durationMs: 60_000 },
    { items: [say('Three')], at: 60_015 },
  ];
  const { engine } = await compared(
    session('a', shared),
    session('b', [...shared, ...resumed], forkOf('a', 'c1')),
  );
  expect((await engine.call('compare.summary', runs)).right.whole.durationMs).toBe(15);
});

test('two branches of one session are compared by their last steps', async () => {
  const { engine, matches } = await compared(
    session('a', [[ask('Hi')], [say('One')], { items: [say('Two')], parent: 'c0' }]),
  );
  expect(await matches({ left: 'c1', right: 'a' })).toEqual(['same', 'changed']);
  const { left, right } = await engine.call('compare.summary', { left: 'c1', right: 'a' });
  expect([left.isHead, right.isHead]).toEqual([false, true]);
});

test('any member gives the whole family, and a cycle ends', async () => {
  const steps = [[ask('Hi')], [say('One')]];
  const { engine, matches } = await compared(
    session('a', steps),
    session('b', steps, { ...forkOf('a', 'c1'), startedAt: 1 }),
    session('c', steps, { ...forkOf('a', 'c0'), startedAt: 2 }),
    session('d', steps, forkOf('b', 'c0')),
    session('x', steps, forkOf('y', 'c1')),
    session('y', steps, forkOf('x', 'c1')),
  );
  const family = async (id) =>
    (await allRows(engine, 'compare.family', { id })).map(({ nativeId, depth, fromStep }) => [
      nativeId,
      depth,
      fromStep,
    ]);
  expect(await family('d')).toEqual([
    ['a', 0, null],
    ['b', 1, 1],
    ['d', 2, 0],
    ['c', 1, 0],
  ]);
  expect(await family('x')).toHaveLength(2);
  expect(await matches({ left: 'x', right: 'y' })).toEqual(['same', 'same']);
});

test("forks save nothing by lacking the side file that has their parent's tokens for a compaction", async () => {
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [copyFixture('claude-code/root')] });
  const { id, head } = await engine.call('sessions.get', { id: 'b200a62a-651f-478d-bc4d-967b4bfdfc55' });
  const forkAt = async (checkpointId) => (await engine.call('forks.create', { checkpointId })).sessionId;
  const fork = await forkAt(head.id);
  const forkOfFork = await forkAt((await engine.call('sessions.get', { id: fork })).head.id);
  for (const right of [fork, forkOfFork]) {
    const summary = await engine.call('compare.summary', { left: id, right });
    expect([summary.differences, summary.right.whole]).toEqual([0, summary.left.whole]);
  }
});

test('two runs within one session read its steps once', async () => {
  const { engine, feed } = await scriptedEngine();
  const step = (index) => ({ parts: [{ key: 'a', items: [say(`Step ${index}`)] }] });
  await feed({ ref: { nativeId: 'run' }, checkpoints: line(300, step) });
  const queries = vi.spyOn(Database.prototype, 'all');
  onTestFinished(() => queries.mockRestore());

  expect(await engine.call('compare.summary', { left: 'c289', right: 'run' })).toMatchObject({
    differences: 10,
  });
  const rows = queries.mock.results.flatMap(({ value }) => value);
  // A few are also looked up by their ids.
  const steps = rows.filter((row) => 'stateDigest' in row).length;
  expect(steps).toBeGreaterThanOrEqual(300);
  expect(steps).toBeLessThan(310);
});
