import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { libraryContents } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { workerSyncer } from './worker-syncer.ts';

test('a worker thread reads the same library as the main one', async () => {
  const paths = [copyFixture('stepback/runs')];
  const [local, threaded] = [
    scratchEngine(),
    scratchEngine({ syncWorkerUrl: new URL('worker.ts', import.meta.url) }),
  ];
  expect(await threaded.call('stores.add', { paths })).toEqual(await local.call('stores.add', { paths }));
  expect(await libraryContents(threaded)).toEqual(await libraryContents(local));
});

test('a worker that crashes fails its task, and the next task starts another', async () => {
  const script = join(scratchFolder(), 'worker.mjs');
  writeFileSync(
    script,
    `import { parentPort } from 'node:worker_threads';
     parentPort.on('message', ({ id, task }) => {
       if (task.storeId === 'bad') throw new Error('out of memory');
       parentPort.postMessage({ id, result: task.storeId });
     });`,
  );
  const syncer = workerSyncer(pathToFileURL(script), '', () => {});
  await expect(syncer.sync('bad', null)).rejects.toThrow('Reading stores stopped: out of memory');
  expect(await syncer.sync('good', null)).toBe('good');
  await syncer.close();
});
