import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cancelFlagOf, cancellable } from '#core/ipc/cancel.ts';
import { Thread } from '#core/ipc/thread.ts';
import { ContentStore } from '#core/library/content/content-store.ts';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { scratchEngine } from '#testing/engine.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { openLiveEngine } from './live-engine.ts';

const workerUrl = new URL('worker.ts', import.meta.url);
const HUGE = '12345678901234567890';

async function scene() {
  const root = scratchFolder();
  const file = transcriptIn(root);
  file.user('Start');
  for (let step = 0; step < 50; step++) {
    file.call(`r${step}`, `c${step}`, 'Bash', { command: 'otter', id: JSON.rawJSON(HUGE) });
    file.result(`c${step}`, 'done');
  }
  const libraryPath = scratchLibrary();
  const local = scratchEngine({ libraryPath });
  await local.call('stores.add', { paths: [root] });
  await local.call('search.finishIndex', {});
  onTestFinished(() => void vi.restoreAllMocks());
  return { local, threaded: scratchEngine({ libraryPath, workerUrl }), libraryPath, file };
}

test('heavy calls give the same answers from one other thread, and read nothing in the one that decides', async () => {
  const { local, threaded, file } = await scene();
  const reads = vi.spyOn(ContentStore.prototype, 'get');
  const calls = vi.spyOn(Thread.prototype, 'call');
  const ask = async (engine) => [
    await engine.call('context.items', { id: SESSION }),
    await engine.call('changes.get', { to: SESSION }),
    await engine.call('compare.summary', { left: SESSION, right: SESSION }),
    await engine.call('exports.preview', { id: SESSION, format: 'native' }),
    await engine.call('search.query', { text: 'otter' }),
  ];
  const answers = JSON.stringify(await ask(threaded));
  expect([reads.mock.calls.length, new Set(calls.mock.contexts).size]).toEqual([0, 1]);
  expect(answers).toContain(`"id":${HUGE}`);
  expect(answers).toContain(`"bytes":${statSync(file.path).size}`);
  expect(answers).toBe(JSON.stringify(await ask(local)));
  await expect(threaded.call('context.summary', { id: 'none' })).rejects.toMatchObject({ code: 'not-found' });
});

test('a fork that a thread writes is told of, and is there when its call ends', async () => {
  const { threaded } = await scene();
  const events = [];
  threaded.subscribe((event) => events.push(event));
  const { rows } = await threaded.call('checkpoints.list', { sessionId: SESSION });
  const { sessionId } = await threaded.call('forks.create', { checkpointId: rows[3].id });
  expect((await threaded.call('checkpoints.list', { sessionId })).total).toBe(4);
  expect(events).toContainEqual({ type: 'changed', sessionIds: expect.arrayContaining([sessionId]) });
});

test('leaving a view cancels its read, but never a write, and closing waits for the write', async () => {
  const { threaded, file } = await scene();
  const left = AbortSignal.abort();
  await expect(threaded.call('context.summary', { id: SESSION }, left)).rejects.toThrow('cancelled');
  expect(await threaded.call('context.summary', { id: SESSION })).toMatchObject({ items: 101 });

  const path = join(scratchFolder(), 'run.jsonl');
  const calls = vi.spyOn(Thread.prototype, 'call');
  const written = threaded.call('exports.write', { id: SESSION, format: 'native', path }, left);
  await vi.waitFor(() => expect(calls).toHaveBeenCalled(), { interval: 1 });
  await threaded.close();
  expect(readFileSync(path)).toEqual(readFileSync(file.path));
  expect(await written).toMatchObject({ path });
});

test('a query that is cancelled half way stops there, and leaves no half answer behind', async () => {
  const { local } = await scene();
  const view = new AbortController();
  const { get } = ContentStore.prototype;
  let count = 0;
  vi.spyOn(ContentStore.prototype, 'get').mockImplementation(function (key) {
    if (++count === 10) view.abort();
    return get.call(this, key);
  });
  const summary = () => local.call('context.summary', { id: SESSION });
  await expect(cancellable(cancelFlagOf(view.signal), summary)).rejects.toThrow('cancelled');
  expect(count).toBeLessThan(15);
  expect(await summary()).toMatchObject({ items: 101 });
});

test('a thread makes no empty library where the open one was deleted', async () => {
  const { threaded, libraryPath } = await scene();
  rmSync(libraryPath);
  await expect(threaded.call('search.query', { text: 'otter' })).rejects.toThrow('was deleted');
  expect(statSync(libraryPath, { throwIfNoEntry: false })).toBeUndefined();
});

test('a slow query is logged without its input', async () => {
  const libraryPath = scratchLibrary();
  const engine = openLiveEngine({ libraryPath, examplesPath: '', actor: 'test', workerUrl }, () => {});
  await engine.watch();
  const warnings = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => (vi.restoreAllMocks(), engine.close()));
  await engine.call('sessions.list', {});
  const slow = engine.call('search.query', { text: 'private' });
  clock.mockReturnValue(1500);
  await slow;
  expect(warnings.mock.calls).toEqual([['Slow query: search.query, 1500 ms']]);
});
