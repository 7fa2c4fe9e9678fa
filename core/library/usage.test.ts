import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allRows } from '#testing/library-contents.ts';
import { line, scriptedEngine } from '#testing/scripted-source.ts';

function response(key, output, more = {}) {
  const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output, reasoning: 0 };
  return { key, usage, checkpoint: 'c0', at: null, model: null, ...more };
}

function session(nativeId, usage, parent?) {
  const lineage = parent && { session: { nativeId: parent }, relation: 'fork' };
  return { ref: { nativeId }, checkpoints: line(1), usage, parent: lineage };
}

async function outputs(engine) {
  const sessions = await allRows(engine, 'sessions.list', {});
  return Object.fromEntries(sessions.map(({ nativeId, usage }) => [nativeId, usage?.output ?? null]));
}

test('a shared response belongs to its origin, else to the lineage root, in any order of arrival', async () => {
  const sessions = [
    session('root', [response('a', 1)]),
    session('child', [response('a', 1), response('b', 10)], 'root'),
    session('grandchild', [response('a', 1), response('b', 10), response('c', 100)], 'child'),
    session('copy', [response('c', 100, { origin: { nativeId: 'grandchild' } })]),
    session('silent', []),
  ];
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(sessions, { minLength: sessions.length }), async (arrivals) => {
      const { engine, feed } = await scriptedEngine();
      await feed(...arrivals);
      expect(await outputs(engine)).toEqual({ root: 1, child: 10, grandchild: 100, copy: 0, silent: null });
      expect(await engine.call('usage.report', {})).toMatchObject({ total: { output: 111 }, responses: 3 });
    }),
    { seed: 3, numRuns: 20 },
  );
});

test('a response marked as inherited does not count, even without its ancestor', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(session('fork', [response('a', 1, { inherited: true }), response('b', 10)], 'absent'));
  expect(await outputs(engine)).toEqual({ fork: 10 });
  expect(await engine.call('usage.report', {})).toMatchObject({ total: { output: 10 }, responses: 1 });
});

test('between strangers the lowest id owns it', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(session('x', [response('a', 5)]), session('y', [response('a', 5)]));
  const sessions = (await allRows(engine, 'sessions.list', {})).toSorted((left, right) =>
    left.id < right.id ? -1 : 1,
  );
  expect(sessions.map(({ usage }) => usage.output)).toEqual([5, 0]);
  const [step] = await allRows(engine, 'checkpoints.list', { sessionId: sessions[1].id });
  expect(step).toMatchObject({ usage: null, inherited: true });
});

test('a response can be corrected or taken back, and one outside any step is shown apart', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(
    session('run', [response('a', 1), response('rest', 7, { checkpoint: null })]),
    session('run', [response('a', 4)]),
  );
  expect(await engine.call('sessions.get', { id: 'run' })).toMatchObject({
    usage: { output: 11 },
    usageOutsideSteps: { output: 7 },
  });
  await feed(session('run', [response('rest', 0, { usage: null })]));
  expect(await engine.call('sessions.get', { id: 'run' })).toMatchObject({
    usage: { output: 4 },
    usageOutsideSteps: null,
  });
});

test('days are local, and a response with no time is not given one', async () => {
  const { engine, feed } = await scriptedEngine();
  const [late, early] = [new Date(2026, 2, 4, 23, 59), new Date(2026, 2, 5, 0, 1)].map(Number);
  await feed(
    session('run', [response('a', 1, { at: late }), response('b', 2, { at: early }), response('c', 4)]),
  );
  const { rows } = await engine.call('usage.report', { by: 'day' });
  expect(rows.map(({ key, usage }) => [key, usage.output])).toEqual([
    [null, 4],
    ['2026-03-04', 1],
    ['2026-03-05', 2],
  ]);
});

test('sessions that name each other as parent are counted once, and exported to an end', async () => {
  const { engine, feed } = await scriptedEngine();
  const under = (parent) => ({ parent: { session: { nativeId: parent }, relation: 'subagent' } });
  await feed(
    { ...session('x', [response('a', 5)]), ...under('y') },
    { ...session('y', [response('a', 5)]), ...under('x') },
  );
  expect((await engine.call('usage.report', {})).total.output).toBe(5);
  expect(
    JSON.parse((await Array.fromAsync(await engine.exportChunks('x', 'bundle'))).join('')).sessions,
  ).toHaveLength(1);
});
