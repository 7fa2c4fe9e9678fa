import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Thread } from '#core/ipc/thread.ts';
import { ContentStore } from '#core/library/content/content-store.ts';
import { sourceNamed } from '#core/sources/lookup.ts';
import { SOURCES } from '#core/sources/registry.ts';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allHits, exportBytes, libraryContents } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { seededText } from '#testing/seeded-text.ts';
import { workerSyncer } from './worker-syncer.ts';

const workerUrl = new URL('../host/worker.ts', import.meta.url);

/** As a command's engine, it reads in this thread, so that a spy sees what it hands to the one that writes. */
async function addedByCommand(root: string) {
  const engine = scratchEngine({ writerUrl: workerUrl });
  await engine.call('stores.add', { paths: [root] });
  return engine;
}

test('a worker thread reads the same library as the main one', async () => {
  const paths = [copyFixture('stepback/runs')];
  const [local, threaded] = [scratchEngine(), scratchEngine({ workerUrl })];
  const looks = vi.spyOn(sourceNamed(SOURCES, 'stepback'), 'detect');
  onTestFinished(() => looks.mockRestore());
  const report = await threaded.call('stores.add', { paths });
  // Finding a folder's stores opens its files, so the thread that decides does none of it.
  expect(looks).not.toHaveBeenCalled();
  expect(report).toEqual(await local.call('stores.add', { paths }));
  expect(await libraryContents(threaded)).toEqual(await libraryContents(local));
});

test('a large import is written in a thread of its own, to the same library', async () => {
  const root = scratchFolder();
  for (let session = 0; session < 4; session++) {
    const sessionId = SESSION.replace('1', String(session));
    const file = transcriptIn(root, { name: `${sessionId}.jsonl`, sessionId });
    file.user('Start');
    for (let step = 0; step < 50; step++)
      file.say(`r${session}-${step}`, `otter ${seededText(step, 50_000)}`);
  }
  const local = scratchEngine();
  const calls = vi.spyOn(Thread.prototype, 'call');
  onTestFinished(() => calls.mockRestore());
  await local.call('stores.add', { paths: [root] });
  const threaded = await addedByCommand(root);
  expect(await allHits(threaded, { text: 'otter' })).toEqual(await allHits(local, { text: 'otter' }));
  expect(calls.mock.calls.map(([method]) => method)).toEqual(expect.arrayContaining(['commit', 'index']));
  const exported = await exportBytes(threaded, SESSION, 'native');
  expect(exported.equals(readFileSync(transcriptIn(root).path))).toBe(true);
});

test('huge lines are not copied to a thread, and a result is written with its call', async () => {
  const root = scratchFolder();
  const file = transcriptIn(root);
  file.user('Start');
  for (let step = 0; step < 4; step++) {
    file.call(`r${step}`, `c${step}`);
    file.result(`c${step}`, `otter ${seededText(step, 3_000_000)}`);
  }
  const calls = vi.spyOn(Thread.prototype, 'call');
  const rereads = vi.spyOn(ContentStore.prototype, 'getJson');
  onTestFinished(() => void vi.restoreAllMocks());
  const engine = await addedByCommand(root);
  expect(rereads.mock.results.filter(({ value }) => JSON.stringify(value).length > 1e6)).toHaveLength(0);
  expect(await allHits(engine, { text: 'otter' })).toHaveLength(4);
  expect(calls.mock.calls).toHaveLength(0);
});

test('a small import starts no thread', async () => {
  const calls = vi.spyOn(Thread.prototype, 'call');
  onTestFinished(() => calls.mockRestore());
  const engine = await addedByCommand(copyFixture('stepback/runs'));
  await engine.call('search.finishIndex', {});
  expect([(await engine.call('sessions.list', {})).total > 0, calls.mock.calls]).toEqual([true, []]);
});

test('a worker that crashes fails its task, and the next task starts another', async () => {
  const script = join(scratchFolder(), 'worker.mjs');
  writeFileSync(
    script,
    `import { parentPort } from 'node:worker_threads';
     parentPort.on('message', ({ i, a: [storeId] }) => {
       if (storeId === 'bad') throw new Error('out of memory');
       parentPort.postMessage({ t: 's', i, r: storeId });
     });`,
  );
  const syncer = workerSyncer(pathToFileURL(script), '', () => {});
  await expect(syncer.sync('bad', null)).rejects.toThrow('Reading stores stopped: out of memory');
  expect(await syncer.sync('good', null)).toBe('good');
  await syncer.close();
});
