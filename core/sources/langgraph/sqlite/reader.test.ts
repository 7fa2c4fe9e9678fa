import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { v6 as uuidV6 } from 'uuid';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { allRows } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { watchWrites } from '#testing/source-contract.ts';
import { langgraph } from '../index.ts';

const grow = (thread: string) =>
  `UPDATE checkpoints SET metadata = metadata || ' ' WHERE thread_id = '${thread}'`;

function commit(path: string, sql: string) {
  new Database(path).exec(sql).close();
}

/** Moves the clock on, so that the files' last change lies behind any tick of the file system's clock. */
function passTime(ms = 10_000) {
  const now = vi.spyOn(Date, 'now').mockImplementation(() => new Date().getTime() + ms);
  onTestFinished(() => now.mockRestore());
  return now;
}

/** The JS sample, with 1,000 more threads of one checkpoint. */
function largeStore() {
  const path = join(scratchFolder(), 'store', 'checkpoints.sqlite');
  mkdirSync(dirname(path));
  copyFileSync(copyFixture('langgraph/js.sqlite'), path);
  commit(
    path,
    `PRAGMA journal_mode = WAL;
     WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 1000)
     INSERT INTO checkpoints SELECT 'copy-' || n, '', checkpoint_id, NULL, type, '{"channel_values":{}}', '{}'
     FROM copies, (SELECT * FROM checkpoints LIMIT 1)`,
  );
  return path;
}

/** Each pass has a new reader, as a new process has. `onBatch` ends it by returning true. */
function follow(path: string) {
  const cursors = new Map();
  const prepare = vi.spyOn(Database.prototype, 'prepare');
  onTestFinished(() => prepare.mockRestore());
  return async (onBatch = (_batch): boolean | void => {}) => {
    const reader = langgraph.open(path);
    const threads = [];
    prepare.mockClear();
    for await (const batch of reader.read({ cursors, changed: null, progress() {}, kept: () => null })) {
      if (batch.cursor === null) cursors.delete(batch.unit);
      else cursors.set(batch.unit, batch.cursor);
      if (batch.sessions || batch.problems) threads.push(batch.unit);
      if (onBatch(batch)) break;
    }
    reader.close();
    return { threads, statements: prepare.mock.calls.length };
  };
}

const NOT_OPENED = { threads: [], statements: 0 };

async function readAtRest(path = largeStore()) {
  passTime();
  const pass = follow(path);
  await pass();
  expect(await pass()).toEqual(NOT_OPENED);
  return { path, pass };
}

test('a large file that has not changed is not opened, and one that has is', async () => {
  const { path, pass } = await readAtRest();
  commit(path, grow('copy-7'));
  expect((await pass()).threads).toEqual(['copy-7']);
  expect(await pass()).toEqual(NOT_OPENED);
});

test('a file that has only just changed is opened again', async () => {
  const path = largeStore();
  passTime().mockReturnValue(statSync(path).ctimeMs + 1999);
  const pass = follow(path);
  await pass();
  expect((await pass()).statements).toBeGreaterThan(0);
});

test('commits that are only in the -wal are read, also through a link to the file', async () => {
  const [file, link] = [largeStore(), join(scratchFolder(), 'link.sqlite')];
  symlinkSync(file, link);
  const { pass } = await readAtRest(link);
  const writer = new Database(file);
  onTestFinished(() => void writer.close());
  for (const thread of ['copy-1', 'copy-2']) {
    writer.exec(grow(thread));
    expect((await pass()).threads).toEqual([thread]);
  }
});

test('a copy of the same size and time that is put over the file is read', async () => {
  const [path, copy] = [largeStore(), join(scratchFolder(), 'copy.sqlite')];
  copyFileSync(path, copy);
  commit(copy, grow('copy-3'));
  expect(statSync(copy).size).toBe(statSync(path).size);
  utimesSync(path, 1000, 1000);
  const { pass } = await readAtRest(path);
  writeFileSync(path, readFileSync(copy));
  utimesSync(path, 1000, 1000);
  expect((await pass()).threads).toEqual(['copy-3']);
});

test('a commit during a pass is read by the next', async () => {
  const { path, pass } = await readAtRest();
  commit(path, grow('copy-1'));
  await pass(({ unit }) => void (unit === 'copy-1' && commit(path, grow('copy-2'))));
  commit(path, 'PRAGMA wal_checkpoint(TRUNCATE)');
  expect((await pass()).threads).toEqual(['copy-2']);
});

test('a pass that is killed is taken up, also when the earlier file has come back', async () => {
  const { path, pass } = await readAtRest();
  const [folder, aside] = [dirname(path), `${dirname(path)}-aside`];
  const killed = async () => (await pass(({ sessions }) => sessions !== undefined)).threads;
  renameSync(folder, aside);
  mkdirSync(folder);
  copyFileSync(join(aside, 'checkpoints.sqlite'), path);
  commit(path, [grow('copy-1'), grow('copy-2'), grow('copy-3')].join(';'));
  const read = [...(await killed()), ...(await killed())];
  expect(new Set(read).size).toBe(2);

  renameSync(folder, `${folder}-other`);
  renameSync(aside, folder);
  expect((await pass()).threads).toEqual(read);
});

test('a subgraph without its root graph is reported once it is too old to get one', async () => {
  const path = largeStore();
  commit(
    path,
    `INSERT INTO checkpoints VALUES ('stranded', 'inner:1', '${uuidV6()}', NULL, 'json', '{}', '{}')`,
  );
  passTime();
  const pass = follow(path);
  await pass();
  passTime(120_000);
  expect((await pass()).threads).toEqual(['stranded']);
});

test('questions still wait, and a deleted session stays out, while the file is not opened', async () => {
  const path = largeStore();
  passTime();
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [path] });
  await engine.call('sessions.delete', { ids: ['copy-7'] });
  const pending = (each) => allRows(each, 'approvals.list', { states: ['pending'] });
  const waiting = await pending(engine);
  expect(waiting.length).toBeGreaterThan(0);

  const later = scratchEngine({ libraryPath: (await engine.call('app.info', {})).libraryPath });
  const wrote = await watchWrites(engine);
  const prepare = vi.spyOn(Database.prototype, 'prepare');
  onTestFinished(() => prepare.mockRestore());
  expect(await later.call('stores.sync', {})).toEqual({ sessions: 0, checkpoints: 0, problems: [] });
  expect(prepare.mock.calls.filter(([sql]) => sql.includes('thread_id'))).toEqual([]);
  expect([wrote(), await pending(later)]).toEqual([false, waiting]);

  // The reader that left the file unopened goes on to follow it.
  commit(path, `${grow('copy-7')}; UPDATE checkpoints SET thread_id = 'renamed' WHERE thread_id = 'copy-8'`);
  expect(await later.call('stores.sync', {})).toMatchObject({ sessions: 1 });
  await expect(later.call('sessions.get', { id: 'copy-7' })).rejects.toMatchObject({ code: 'not-found' });
});
