import { join } from 'node:path';
import { Command, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { allRows } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';

const THREAD = { configurable: { thread_id: 'main' } };
const TO_HEAD =
  'DELETE FROM writes; DELETE FROM checkpoints WHERE checkpoint_id < (SELECT max(checkpoint_id) FROM checkpoints)';
const say = (content: string) => ({ messages: [{ role: 'user', content }] });

/** A graph that waits at its gate. Each sync is a new process's, with nothing decoded in memory. */
async function gated(interruptBefore: 'pay'[] = []) {
  const path = join(scratchFolder(), 'checkpoints.sqlite');
  const checkpointer = SqliteSaver.fromConnString(path);
  onTestFinished(() => void checkpointer.db.close());
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('gate', () => (interrupt('Pay?'), {}))
    .addNode('pay', () => ({ messages: [{ role: 'assistant', content: 'paid' }] }))
    .addEdge(START, 'gate')
    .addEdge('gate', 'pay')
    .compile({ checkpointer, interruptBefore });
  await graph.invoke(say('one'), THREAD);
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [path] });
  const { libraryPath } = await engine.call('app.info', {});
  async function synced() {
    expect((await scratchEngine({ libraryPath }).call('stores.sync', {})).problems).toEqual([]);
    const rows = await allRows(engine, 'checkpoints.list', { sessionId: 'main' });
    const steps = await Promise.all(rows.map(({ id }) => engine.call('checkpoints.get', { id })));
    return steps.map(({ id, node, items, forkObstacle }) => ({ id, node, items, forkObstacle }));
  }
  const run = (input) => graph.invoke(input, THREAD);
  return { engine, db: checkpointer.db, run, answer: () => run(new Command({ resume: 'yes' })), synced };
}

test.each(['DELETE FROM writes', "DELETE FROM writes WHERE channel IN ('__interrupt__', '__resume__')"])(
  'an answer and its gate outlast %s',
  async (sql) => {
    const { engine, db, answer, synced } = await gated();
    await answer();
    const before = await synced();
    db.exec(sql);
    expect(await synced()).toEqual(before);
    const checkpointId = before.find(({ node }) => node === 'gate').id;
    await expect(engine.call('forks.create', { checkpointId })).rejects.toThrow('after an approval');
  },
);

test('a gate counts though it was answered and pruned between two syncs', async () => {
  const { db, answer, synced } = await gated();
  await answer();
  db.exec('DELETE FROM writes');
  expect((await synced()).find(({ node }) => node === 'gate').forkObstacle).not.toBeNull();
});

test.each([
  ['at the end', [], say('two')],
  ['just after the gate', ['pay' as const], null],
])('a head %s stays as it was when all before it is pruned', async (_name, breakpoints, input) => {
  const { db, run, answer, synced } = await gated(breakpoints);
  await answer();
  const before = await synced();
  db.exec(TO_HEAD);
  await synced();
  await run(input);
  expect((await synced()).slice(0, before.length)).toEqual(before);
});

test('an answer that was taken back at the head stays gone when the thread moves on', async () => {
  const { engine, db, run, synced } = await gated();
  db.exec(`INSERT INTO writes SELECT thread_id, checkpoint_ns, checkpoint_id, task_id, -4, '__resume__', 'json', '["yes"]'
           FROM writes WHERE channel = '__interrupt__'`);
  const { id } = (await synced()).at(-1);
  const records = async () => JSON.stringify(await engine.call('checkpoints.raw', { id }));
  expect(await records()).toContain('__resume__');
  db.exec("DELETE FROM writes WHERE channel = '__resume__'");
  await run(say('two'));
  await synced();
  expect(await records()).not.toContain('__resume__');
});

test('a write that is edited in the store is read as it is there', async () => {
  const { db, answer, synced } = await gated();
  await answer();
  await synced();
  db.exec("UPDATE writes SET value = replace(value, 'yes', 'gone') WHERE channel = '__resume__'");
  expect((await synced()).find(({ node }) => node === 'gate').items).toMatchObject([{ text: 'gone' }]);
});
