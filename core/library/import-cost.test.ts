import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { event, rootWith, turn } from '#testing/codex.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allHits } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { seededText } from '#testing/seeded-text.ts';
import { Database } from './database.ts';
import { Library } from './library.ts';

function historyOf(path) {
  const library = new Library(path);
  onTestFinished(() => library.close());
  return library.history;
}

async function imported(root) {
  const libraryPath = join(scratchFolder(), 'library.sqlite');
  await scratchEngine({ libraryPath }).call('stores.add', { paths: [root] });
  return historyOf(libraryPath);
}

function claudeRoot(lengths) {
  const root = scratchFolder();
  const file = transcriptIn(root);
  file.user('Start');
  for (const [index, length] of lengths.entries()) file.say(`response-${index}`, seededText(index, length));
  return root;
}

const HASHED = 'SELECT count(hash) AS hashed, count(*) AS records FROM records';

test('only the large lines of a transcript take a row, and a place in the index of hashes', async () => {
  const claude = await imported(claudeRoot([10, 5000, 100_000]));
  expect(claude.get(HASHED)).toEqual({ hashed: 2, records: 2 });
  const codex = await imported(rootWith([...turn(1, 'Start'), event('task_complete')]));
  expect(codex.count('SELECT sum(native < 0) + sum(items < 0) FROM parts')).toBe(6);
  expect(codex.all('EXPLAIN QUERY PLAN SELECT key FROM records WHERE hash = ?', 'x')).toMatchObject([
    { detail: expect.stringContaining('records_by_hash') },
  ]);
});

test("an item's text takes no space beside its line, wherever a pack ends", async () => {
  const history = await imported(claudeRoot(Array(20).fill(55_000)));
  // The text is six bits to a character.
  expect(history.count('SELECT sum(length(data)) FROM packs')).toBeLessThan(20 * 55_000 * 0.78);
});

test('a line that is read again adds no record, and one that changed replaces it', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  const saying = (text, unique) => ({
    ref: { nativeId: 'run' },
    checkpoints: line(1, () => ({ parts: [{ key: 'a', unique, items: [say(text)] }] })),
  });
  const history = historyOf(libraryPath);
  await feed(saying('otter', true), saying('otter', true), saying('otter', false));
  expect([
    history.count('SELECT count(*) FROM packs'),
    history.count('SELECT count(*) FROM records'),
  ]).toEqual([1, 0]);
  await feed(saying('heron', true));
  expect((await engine.call('checkpoints.get', { id: 'c0' })).items).toEqual([say('heron')]);
});

test("settling a batch's usage takes two statements, and neither reads the session's other responses", async () => {
  const { feed } = await scriptedEngine();
  const tokens = { input: 1, cacheRead: 0, cacheWrite: 0, output: 1, reasoning: 0 };
  const usage = line(50).map(({ nativeId: key }) => ({
    key,
    usage: tokens,
    checkpoint: null,
    at: 0,
    model: null,
  }));
  const [rows, columns] = [vi.spyOn(Database.prototype, 'all'), vi.spyOn(Database.prototype, 'column')];
  onTestFinished(() => void vi.restoreAllMocks());
  await feed({ ref: { nativeId: 'run' }, usage });

  const ofResponses = ([sql]) => sql.includes('FROM responses');
  expect(rows.mock.calls.filter(ofResponses)).toEqual([]);
  const plans = columns.mock.calls
    .filter(ofResponses)
    .map(([sql, ...parameters]) => columns.mock.contexts[0].all(`EXPLAIN QUERY PLAN ${sql}`, ...parameters))
    .map((plan) => plan.map((step) => step.detail).join());
  expect(plans).toEqual([
    expect.stringContaining('responses_by_key (response=?)'),
    expect.stringContaining('usage_slots_by_session (session=?)'),
  ]);
});

test('a step of a transcript costs a bounded number of statements', async () => {
  const root = scratchFolder();
  const [sessions, steps] = [40, 25];
  for (let session = 0; session < sessions; session++) {
    const sessionId = SESSION.replace('11', String(10 + session));
    const file = transcriptIn(root, { name: `${sessionId}.jsonl`, sessionId });
    file.user('Start');
    for (let step = 0; step < steps; step++) {
      file.call(`response-${session}-${step}`, `call-${step}`);
      file.result(`call-${step}`, 'done');
    }
  }
  const statements = (['get', 'all', 'column', 'run'] as const).map((name) =>
    vi.spyOn(Database.prototype, name),
  );
  onTestFinished(() => void vi.restoreAllMocks());
  await imported(root);
  const count = statements.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
  expect(count / (sessions * steps)).toBeLessThan(10);
});

test('no statement is compiled again when it is used again', async () => {
  const { engine, feed } = await scriptedEngine();
  const checkpoints = line(3, (index) => ({ parts: [{ key: 'a', items: [say(`Otter ${index}`)] }] }));
  async function importAndRead(nativeId) {
    await feed({ ref: { nativeId }, checkpoints });
    await engine.call('checkpoints.list', { sessionId: nativeId });
    await engine.call('context.summary', { id: nativeId });
    return allHits(engine, { text: 'otter' });
  }
  await importAndRead('first');
  // better-sqlite3 builds a function for a statement's rows whenever SQLite has compiled it.
  const compiled = vi.fn(Function);
  vi.stubGlobal('Function', compiled);
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(await importAndRead('second')).toHaveLength(6);
  expect(compiled.mock.calls).toEqual([]);
});
