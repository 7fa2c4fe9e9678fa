import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CommitQueue } from './commit-queue.ts';

/** Each commit waits for `outcome`, which is given the batches' units. */
function queueWith(outcome) {
  const groups = [];
  const queue = new CommitQueue(async (batches) => {
    const units = batches.map(({ unit }) => unit).join('');
    const accepted = await outcome(units);
    if (accepted) groups.push(units);
    return accepted;
  });
  const add = (units) => Promise.all([...units].map((unit) => queue.add({ unit })));
  return { queue, groups, add };
}

test('a lone batch is committed at once, and those that arrive meanwhile share a transaction', async () => {
  const { queue, groups, add } = queueWith(() => true);
  await add('abcd');
  expect([await queue.finish(), groups]).toEqual([true, ['a', 'bcd']]);
});

test('a batch that cannot be written costs none before it, and none after it is written', async () => {
  const { queue, groups, add } = queueWith(
    (units) => !units.includes('d') || Promise.reject(new Error('bad')),
  );
  await add('abcde');
  await expect(queue.finish()).rejects.toThrow('bad');
  expect([await add('f'), groups]).toEqual([[false], ['a', 'b', 'c']]);
});

test('nothing is committed after a refusal', async () => {
  const { queue, groups, add } = queueWith((units) => units !== 'a');
  await add('abc');
  expect([await queue.finish(), groups]).toEqual([false, []]);
});

test('a reader that is far ahead waits for the commit', async () => {
  const commit = Promise.withResolvers();
  const { queue, add } = queueWith(() => commit.promise);
  await add('a');
  const native = { type: 'bytes', bytes: new Uint8Array(2 ** 25) };
  const added = queue.add({
    unit: 'b',
    sessions: [{ ref: { nativeId: 'run' }, parts: [{ key: 'k', native }] }],
  });
  expect(await Promise.race([added, setImmediate('waits')])).toBe('waits');
  commit.resolve(true);
  expect([await added, await queue.finish()]).toEqual([true, true]);
});

test('many small batches take few transactions, and none waits for a reader that has stalled', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { groups, add } = queueWith(() => true);
  for (const unit of 'abcdef') await add(unit).then(() => setImmediate());
  expect(groups).toEqual(['a']);
  await vi.runOnlyPendingTimersAsync();
  expect(groups).toEqual(['a', 'bcdef']);
});
