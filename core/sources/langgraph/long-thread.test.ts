import { statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { openLongThread, STEP_BYTES } from '#testing/langgraph-thread.ts';
import { exportBytes, libraryContents } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { watchWrites } from '#testing/source-contract.ts';
import { langgraph } from './index.ts';

async function threadOf(steps: number) {
  const path = join(scratchFolder(), 'checkpoints.sqlite');
  const thread = openLongThread(path);
  onTestFinished(() => thread.close());
  await thread.grow(steps);
  return { path, thread };
}

function sizeOf(path: string): number {
  const db = new Database(path, { readonly: true });
  const bytes = db
    .prepare('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size')
    .pluck()
    .get();
  db.close();
  return bytes;
}

const rowsOf = (db) =>
  ['checkpoints', 'writes'].map((table) => db.prepare(`SELECT * FROM ${table} ORDER BY 3, 4, 5`).raw().all());

test('the library grows with the steps and not with their square, and a second sync writes nothing', async () => {
  const steps = 150;
  const { path } = await threadOf(steps);
  const engine = scratchEngine();
  const { libraryPath } = await engine.call('app.info', {});
  const empty = sizeOf(libraryPath);
  expect(await engine.call('stores.add', { paths: [path] })).toMatchObject({ checkpoints: steps + 2 });

  expect(statSync(path).size / steps).toBeGreaterThan(50 * STEP_BYTES);
  // 1,000 steps at this rate are 1% of their store.
  expect((sizeOf(libraryPath) - empty) / steps).toBeLessThan(6 * STEP_BYTES);

  const wrote = await watchWrites(engine);
  for (const each of [engine, scratchEngine({ libraryPath })])
    expect(await each.call('stores.sync', {})).toEqual({ sessions: 0, checkpoints: 0, problems: [] });
  expect(wrote()).toBe(false);
});

test('every row comes back byte for byte from its differences', async () => {
  const { path } = await threadOf(30);
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [path] });
  const [store, exported] = [new Database(path), new Database(await exportBytes(engine, 'long', 'native'))];
  onTestFinished(() => [store, exported].forEach((db) => db.close()));
  expect(JSON.stringify(rowsOf(exported))).toBe(JSON.stringify(rowsOf(store)));
});

test('a new turn is read with the old head and nothing older', async () => {
  const { path, thread } = await threadOf(30);
  const reader = langgraph.open(path);
  onTestFinished(() => reader.close());
  const cursors = new Map();
  async function checkpointsRead() {
    const batches = await Array.fromAsync(
      reader.read({ cursors, changed: [path], progress() {}, kept: () => null }),
    );
    for (const { unit, cursor } of batches) cursors.set(unit, cursor);
    return batches.flatMap(({ sessions }) => sessions).flatMap(({ checkpoints }) => checkpoints).length;
  }
  expect(await checkpointsRead()).toBe(32);
  await thread.grow(1);
  expect(await checkpointsRead()).toBe(4);
  expect(await checkpointsRead()).toBe(0);
});

test('a new reader opens only the threads that have changed', async () => {
  const { path } = await threadOf(1);
  const db = new Database(path);
  onTestFinished(() => void db.close());
  for (let copy = 0; copy < 50; copy++)
    db.prepare(
      `INSERT INTO checkpoints SELECT ?, checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, checkpoint, metadata
       FROM checkpoints WHERE thread_id = 'long'`,
    ).run(`copy-${copy}`);
  const cursors = new Map();
  const prepare = vi.spyOn(Database.prototype, 'prepare');
  onTestFinished(() => prepare.mockRestore());
  async function work() {
    const reader = langgraph.open(path);
    const opened = new Set();
    prepare.mockClear();
    const progress = (done) => Number.isInteger(done) && opened.add(done);
    for await (const { unit, cursor } of reader.read({ cursors, changed: null, progress }))
      cursors.set(unit, cursor);
    reader.close();
    expect(prepare.mock.calls.length).toBeLessThan(20);
    return opened.size;
  }
  expect([await work(), await work()]).toEqual([51, 0]);
  db.exec(`UPDATE checkpoints SET metadata = '{}' WHERE thread_id = 'copy-7'`);
  expect([await work(), await work()]).toEqual([1, 0]);
});

test('a thread read turn by turn equals one read at once', async () => {
  const { path, thread } = await threadOf(3);
  const [following, late] = [scratchEngine(), scratchEngine()];
  await following.call('stores.add', { paths: [path] });
  for (const steps of [1, 20, 2]) {
    await thread.grow(steps);
    await following.call('stores.sync', {});
  }
  await late.call('stores.add', { paths: [path] });
  expect(await libraryContents(following)).toEqual(await libraryContents(late));
});

test('a step parses what it adds, and each of its values only once', async () => {
  const steps = 40;
  const { path } = await threadOf(steps);
  const reader = langgraph.open(path);
  onTestFinished(() => reader.close());
  const parse = vi.spyOn(JSON, 'parse');
  onTestFinished(() => parse.mockRestore());
  await Array.fromAsync(reader.read({ cursors: new Map(), changed: null, progress() {}, kept: () => null }));
  const texts = parse.mock.calls.map(([text]) => text);
  // Its message is in its body and in one write. It also has its metadata, and the write that leads on.
  expect(texts.length).toBeLessThanOrEqual(4 * (steps + 2));
  expect(texts.join('').length / steps).toBeLessThan(3 * STEP_BYTES);
});
