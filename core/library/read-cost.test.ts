import { expect, onTestFinished, test, vi } from 'vitest';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { Database } from './database.ts';

const STEPS = 5000;
const LARGE_TABLE = /^(SCAN|SEARCH) (sessions|checkpoints|responses|parts|records|packs)\b/;
/** A search that names no more than a session reads on through all of it, unless a limit stops it. */
const UNBOUNDED = /^SCAN|\(session=\?\)/;

/** The rows that `work` fetches, and the parts of its query plans that nothing bounds. */
async function costOf(work) {
  const spies = ['get', 'all', 'column'].map((method) => vi.spyOn(Database.prototype, method as 'all'));
  onTestFinished(() => void vi.restoreAllMocks());
  await work();
  const runs = spies.flatMap(({ mock }) =>
    mock.calls.map((call, index) => ({ call, on: mock.contexts[index], result: mock.results[index].value })),
  );
  vi.restoreAllMocks();
  const unbounded = runs.flatMap(({ call: [sql, ...parameters], on }) => {
    const plan = on.all(`EXPLAIN QUERY PLAN ${sql}`, ...parameters).map(({ detail }) => detail);
    const isStopped = /\bLIMIT\b/.test(sql) && !plan.some((detail) => detail.includes('TEMP B-TREE'));
    return isStopped ? [] : plan.filter((detail) => LARGE_TABLE.test(detail) && UNBOUNDED.test(detail));
  });
  return { rows: runs.flatMap(({ result }) => result ?? []).length, unbounded };
}

test('the session list is read from an index in its order, and its counts from their own table', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(
    ...line(60).map(({ nativeId, order }) => ({
      ref: { nativeId },
      lastActivityAt: order,
      checkpoints: line(1),
    })),
  );
  const cost = await costOf(async () => {
    expect((await engine.call('sessions.list', { limit: 10 })).total).toBe(60);
    await engine.call('sessions.facets', {});
    await engine.call('stores.list', {});
  });
  expect(cost.unbounded).toEqual([]);
  expect(cost.rows).toBeLessThan(30);
});

test('opening a long session reads a page of its steps, and sums for the rest', async () => {
  const { engine, feed } = await scriptedEngine();
  const checkpoints = line(STEPS, (index) => ({ parts: [{ key: 'a', items: [say(`Step ${index}`)] }] }));
  await feed({ ref: { nativeId: 'run' }, checkpoints });
  const all = vi.spyOn(Database.prototype, 'all');
  await engine.call('sessions.strip', { id: 'run', maxBars: 50 });
  expect(all.mock.lastCall[1]).toMatchObject({ from: STEPS, to: STEPS });
  all.mockRestore();

  const cost = await costOf(async () => {
    const { head } = await engine.call('sessions.get', { id: 'run' });
    await engine.call('sessions.strip', { id: 'run', maxBars: 50 });
    await engine.call('sessions.nodePath', { id: 'run' });
    await engine.call('checkpoints.list', { sessionId: 'run', offset: STEPS / 2, limit: 100 });
    await engine.call('checkpoints.get', { id: head.id });
    await engine.call('trouble.counts', { sessionId: 'run' });
  });
  // That index holds only the marked steps.
  expect(cost.unbounded).toEqual([expect.stringContaining('COVERING INDEX checkpoints_in_trouble')]);
  expect(cost.rows).toBeLessThan(200);
});
