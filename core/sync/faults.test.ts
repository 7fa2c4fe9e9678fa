import { chmodSync, cpSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Library } from '#core/library/library.ts';
import { scratchEngine } from '#testing/engine.ts';
import { filesIn, JSON_STORES, meaningOf, SQLITE_STORES } from '#testing/every-store.ts';
import { addStore } from '#testing/folder-store.ts';
import { allRows } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { seededText } from '#testing/seeded-text.ts';

const messagesOf = async (engine) =>
  (await engine.call('stores.list', {})).flatMap(({ problems }) => problems.map(({ message }) => message));

test.each([...JSON_STORES, ...SQLITE_STORES])(
  '%s: a store that goes is named, keeps its history, and is read when it is back',
  async (fixture) => {
    const store = copyFixture(fixture);
    const { engine } = await addStore(store);
    await engine.watch();
    const clean = await meaningOf(engine);
    const steps = (sessions) => sessions.map((session) => session.steps);
    const aside = join(scratchFolder(), 'aside');

    async function outage(leave, comeBack) {
      leave();
      await expect.poll(() => messagesOf(engine)).toContain('No such file or folder.');
      expect(steps(await meaningOf(engine))).toEqual(steps(clean));
      comeBack();
      await expect.poll(() => messagesOf(engine)).toEqual([]);
      await expect.poll(() => meaningOf(engine)).toEqual(clean);
    }
    await outage(
      () => renameSync(store, aside),
      () => renameSync(aside, store),
    );
    // With the folder around it.
    cpSync(dirname(store), aside, { recursive: true, preserveTimestamps: true });
    await outage(
      () => rmSync(dirname(store), { recursive: true }),
      () => renameSync(aside, dirname(store)),
    );
  },
);

test.each(['langgraph/js.sqlite', 'mobius/0.16.46/checkpoints.sqlite3', 'codetether/sqlite'])(
  '%s: a locked database is named, and is read once it is unlocked, which raises no file event',
  async (fixture) => {
    const store = copyFixture(fixture);
    const first = await addStore(store);
    const { libraryPath } = await first.engine.call('app.info', {});
    const clean = await meaningOf(first.engine);
    await first.engine.close();
    const owner = new Database(filesIn(store, /\.sqlite3?$/)[0]);
    owner.pragma('journal_mode = DELETE');
    owner.exec('BEGIN EXCLUSIVE');

    const engine = scratchEngine({ libraryPath });
    await engine.watch();
    await expect
      .poll(() => messagesOf(engine))
      .toEqual([expect.stringContaining('locked by another program')]);
    owner.close();
    await expect.poll(() => messagesOf(engine)).toEqual([]);
    expect(await meaningOf(engine)).toEqual(clean);
  },
);

test('a full disk is named, and reading goes on by itself once there is room, and then stops trying', async () => {
  const { engine, batches, libraryPath } = await scriptedEngine();
  const write = vi.spyOn(Library.prototype, 'write');
  onTestFinished(() => vi.restoreAllMocks());
  batches.push({ sessions: [{ ref: { nativeId: 'first' } }] });
  await engine.watch();
  await engine.call('stores.sync', {});
  // The limit is the connection's, so it is set on the engine's own.
  const { sqlite } = write.mock.contexts[0].history;
  sqlite.pragma('max_page_count = 1');

  const checkpoints = line(50, (index) => ({
    parts: [{ key: 'text', items: [say(seededText(index, 4000))] }],
  }));
  batches.push({ sessions: [{ ref: { nativeId: 'second' }, checkpoints }] });
  await engine.call('stores.sync', {});
  expect(await messagesOf(engine)).toEqual([`${libraryPath}: The disk is full.`]);
  expect(await allRows(engine, 'sessions.list', {})).toMatchObject([{ nativeId: 'first' }]);

  sqlite.pragma('max_page_count = 1000000');
  await expect.poll(() => messagesOf(engine)).toEqual([]);
  expect(await engine.call('sessions.get', { id: 'second' })).toMatchObject({ checkpointCount: 50 });
  expect(await engine.call('library.check', {})).toEqual([]);
  const timers = vi.spyOn(globalThis, 'setTimeout');
  await engine.call('stores.sync', {});
  expect(timers).not.toHaveBeenCalled();
});

/** Runs `action` as a user who may read the store and its folder, and write to neither. */
async function whileReadOnly(store, action) {
  const folder = dirname(store);
  const paths = [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];
  const setMode = (mode) =>
    paths.forEach((path) => chmodSync(path, statSync(path).isDirectory() ? mode | 0o111 : mode));
  setMode(0o444);
  // Permissions do not bind root.
  const user = process.geteuid();
  if (user === 0) process.seteuid(65_534);
  try {
    await action();
  } finally {
    process.seteuid(user);
    setMode(0o644);
  }
}

test.each(['langgraph/js.sqlite', 'openai-agents/states'])(
  '%s: a read-only store is read, and a decision waits until it can be written',
  async (fixture) => {
    const store = copyFixture(fixture);
    const libraryPath = scratchLibrary();
    const engine = scratchEngine({ libraryPath });
    // Whoever cannot write the store must still find the library.
    chmodSync(join(libraryPath, '..'), 0o711);
    const cause = /(It is read-only|Permission denied)\.$/;
    let id;
    await whileReadOnly(store, async () => {
      const { report, sessions, steps } = await addStore(store, engine);
      expect(report.problems).toEqual([]);
      const before = await sessions();
      // Which session is first depends on when its file was copied.
      const allSteps = await Promise.all(before.map((session) => steps(session.id)));
      const point = allSteps.flat().findLast(({ forkable }) => forkable);
      await expect(engine.call('forks.create', { checkpointId: point.id })).rejects.toThrow(cause);
      expect(await sessions()).toEqual(before);

      ({ id } = (await allRows(engine, 'approvals.list', { states: ['pending'] })).find(
        ({ calls }) => calls.length > 0,
      ));
      expect(await engine.call('approvals.decide', { id, decision: { type: 'approve' } })).toMatchObject({
        state: 'failed',
        detail: expect.stringMatching(cause),
      });
    });
    expect(await engine.call('approvals.retry', { id })).toMatchObject({ state: 'delivered' });
  },
);
