import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { allHits } from '#testing/library-contents.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { Database } from '../database.ts';
import { Library } from '../library.ts';
import { ENTRIES_PER_HOUR } from './entries.ts';
import { eraseFromIndex, nextBatchBytes, readEntries, writeEntries } from './indexing.ts';
import { countUnindexed } from './queue.ts';

function saying(nativeId, text, count = 1, more = {}) {
  return {
    ref: { nativeId },
    checkpoints: line(count, () => ({ parts: [{ key: 'a', items: [say(text)] }], ...more })),
  };
}

function openLibrary(path) {
  const library = new Library(path);
  onTestFinished(() => library.close());
  return library;
}

const indexNextBatch = (library) => writeEntries(library, readEntries(library, 0));

const entriesWith = (library, term) =>
  library.history.count('SELECT count(*) FROM search_text WHERE search_text MATCH ?', term);

test('reading a store comes first, and says how much is not searchable yet', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(saying('run', 'otter', 3));
  expect(await engine.call('search.query', { text: 'otter' })).toEqual({
    hits: [],
    next: null,
    unindexed: 3,
  });
  await engine.call('search.finishIndex', {});
  expect(await engine.call('search.query', { text: 'otter' })).toMatchObject({
    hits: { length: 3 },
    unindexed: 0,
  });
});

test('an engine that watches indexes what was left, and what arrives', async () => {
  const { engine, feed } = await scriptedEngine();
  const found = async (text) => (await engine.call('search.query', { text })).hits.length;
  await feed(saying('old', 'otter'));
  await engine.watch();
  await expect.poll(() => found('otter'), { timeout: 20_000 }).toBe(1);
  await feed(saying('new', 'heron'));
  await expect.poll(() => found('heron'), { timeout: 20_000 }).toBe(1);
});

test('replaced, late and dropped items change what is found', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  const counts = async () => {
    await engine.call('search.finishIndex', {});
    return ['otter', 'heron', 'badger'].map((term) => entriesWith(openLibrary(libraryPath), term));
  };
  const update = (more) => feed({ ref: { nativeId: 'run' }, checkpoints: [{ nativeId: 'c0', ...more }] });
  await feed(saying('run', 'otter'));
  expect(await counts()).toEqual([1, 0, 0]);
  await feed(saying('run', 'heron', 1, { at: Date.UTC(2026, 0) }));
  expect(await counts()).toEqual([0, 1, 0]);
  await update({ parts: [{ key: 'b', items: [say('badger')] }] });
  expect(await counts()).toEqual([0, 1, 1]);
  await update({ parts: [{ key: 'b' }], dropOtherParts: true });
  expect(await counts()).toEqual([0, 0, 1]);
});

test('the same update again queues nothing, and an index that is up to date writes nothing', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  await feed(saying('run', 'otter', 3));
  await engine.call('search.finishIndex', {});
  await feed(saying('run', 'otter', 3, { dropOtherParts: true }));
  const library = openLibrary(libraryPath);
  indexNextBatch(library);
  expect([countUnindexed(library), library.history.rowsWritten]).toEqual([0, 0]);
});

test('indexing that stops part-way is taken up by others, who index each step once', async () => {
  const { engine, feed, open, libraryPath } = await scriptedEngine();
  await feed(saying('run', `otter ${'x'.repeat(1_900_000)}`, 12));
  await engine.close();
  const library = openLibrary(libraryPath);
  indexNextBatch(library);
  expect([entriesWith(library, 'otter'), countUnindexed(library)]).toEqual([5, 7]);

  const write = library.history.write.bind(library.history);
  const failing = vi.spyOn(library.history, 'write').mockImplementationOnce((work) =>
    write(() => {
      work();
      throw new Error('killed');
    }),
  );
  expect(() => indexNextBatch(library)).toThrow('killed');
  expect([entriesWith(library, 'otter'), countUnindexed(library)]).toEqual([5, 7]);

  // Another process takes the same batch between this one's read and its write.
  failing.mockImplementationOnce((work) => (indexNextBatch(openLibrary(libraryPath)), write(work)));
  indexNextBatch(library);
  expect([entriesWith(library, 'otter'), countUnindexed(library)]).toEqual([10, 2]);
  expect(await allHits(open(), { text: 'otter' })).toHaveLength(12);
  expect(library.history.column('PRAGMA integrity_check')).toEqual(['ok']);
});

test('the steps of a very busy hour are all found, on their own day only', async () => {
  const { engine, feed } = await scriptedEngine();
  const [lateEvening, nextNight] = [
    new Date(2026, 0, 1, 23, 30).getTime(),
    new Date(2026, 0, 2, 0, 30).getTime(),
  ];
  const busy = ENTRIES_PER_HOUR + 5;
  const checkpoints = line(busy, (index) => ({
    at: lateEvening,
    parts: [{ key: 'a', items: [say(index < busy - 10 ? 'heron' : 'otter')] }],
  }));
  await feed({ ref: { nativeId: 'busy' }, checkpoints }, saying('quiet', 'otter', 2, { at: nextNight }));
  const count = async (day) => (await allHits(engine, { text: 'otter', from: day, to: day })).length;
  expect([await count('2026-01-01'), await count('2026-01-02'), await count(undefined)]).toEqual([10, 2, 12]);
});

test('a page of common hits is read in index order, without sorting them all', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed(saying('run', 'otter', 200));
  await engine.call('search.finishIndex', {});
  const reads = vi.spyOn(Database.prototype, 'all');
  onTestFinished(() => void vi.restoreAllMocks());
  await engine.call('search.query', { text: 'otter', limit: 10 });
  expect(reads.mock.calls.filter(([sql]) => sql.includes('FROM parts'))).toHaveLength(10);
  const [sql, ...parameters] = reads.mock.calls[0];
  const plan = reads.mock.contexts[0]
    .all(`EXPLAIN QUERY PLAN ${sql}`, ...parameters)
    .map((step) => step.detail);
  expect(plan.join('\n')).toMatch(/search_text VIRTUAL TABLE INDEX.*\n.*steps USING INTEGER PRIMARY KEY/);
  expect(plan.join()).not.toContain('TEMP B-TREE');
});

test("erasing takes a session's words out of the index, those it once had too, and leaves the others", async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  await feed(saying('secret', 'aaformerword shared'), saying('other', 'mmstayingword shared'));
  await engine.call('search.finishIndex', {});
  await feed(saying('secret', 'zzcurrentword shared'));
  const [{ sessionId }] = await allHits(engine, { text: 'zzcurrentword' });
  const library = openLibrary(libraryPath);
  const inIndex = () => {
    const blocks = Buffer.concat(library.history.column('SELECT block FROM search_text_data'));
    return ['formerword', 'currentword', 'stayingword'].filter((word) => blocks.includes(word));
  };
  expect(inIndex()).toContain('currentword');
  library.write(() => eraseFromIndex(library, [sessionId]));
  expect(inIndex()).toEqual(['stayingword']);
  expect((await allHits(engine, { text: 'shared' })).map((hit) => hit.session.title)).toEqual(['other']);
});

test('removing the examples leaves none of their words in the library file', async () => {
  const libraryPath = scratchLibrary();
  const engine = scratchEngine({ libraryPath });
  await engine.call('examples.load', {});
  expect((await allHits(engine, { text: 'billing' })).length).toBeGreaterThan(0);
  const library = openLibrary(libraryPath);
  const index = Buffer.concat(library.history.column('SELECT block FROM search_text_data WHERE id > 10'));
  const words = index.toString('latin1').match(/[a-z]{9,}/g);
  const schema = library.history.column('SELECT sql FROM sqlite_schema').join();
  library.history.sqlite.pragma('wal_checkpoint(TRUNCATE)');

  await engine.call('examples.remove', {});
  await engine.close();
  const file = readFileSync(libraryPath);
  expect(words.length).toBeGreaterThan(5);
  expect(words.filter((word) => file.includes(word) && !schema.includes(word))).toEqual([]);
});

test.each([
  ['slow text gets a smaller batch', 8e6, 1600, 1e6],
  ['quick text gets a larger one', 1e6, 50, 4e6],
  ['no batch is over 8 MB', 8e6, 0, 2 ** 23],
  ['a lone live step does not make the next tiny', 200, 5, 2 ** 19],
])('%s', (_name, lastBytes, lastMs, bytes) => {
  expect(nextBatchBytes(lastBytes, lastMs)).toBe(bytes);
});
