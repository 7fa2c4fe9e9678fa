import {
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Engine } from '#core/host/engine.ts';
import { METHODS } from '#shared/api.ts';
import { scratchEngine } from '#testing/engine.ts';
import { filesIn, JSON_STORES, SQLITE_STORES } from '#testing/every-store.ts';
import { addStore } from '#testing/folder-store.ts';
import { copyFixture, FIXTURES, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { line, scriptedEngine } from '#testing/scripted-source.ts';

/** Each method that takes a path to write to, with the rest of its input. */
async function writersOf(engine: Engine) {
  await addStore(copyFixture('enact/runner.json'), engine);
  const [{ id }] = (await engine.call('sessions.list', { source: 'enact' })).rows;
  const checkpointId = (await engine.call('sessions.get', { id })).head.id;
  return {
    'exports.write': { id },
    'library.backup': {},
    'forks.plan': { checkpointId },
    'forks.create': { checkpointId },
  };
}

async function opened(store: string) {
  const libraryPath = scratchLibrary();
  const engine = scratchEngine({ libraryPath });
  await addStore(store, engine);
  const writers = await writersOf(engine);
  // Reading a database would drop this process's locks on it.
  const stampOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.ino;
  return {
    engine,
    libraryPath,
    writers,
    exportTo: (path: string, format = 'bundle') =>
      engine.call('exports.write', { ...writers['exports.write'], format, path }),
    async expectRefused(paths: string[], owner = 'the store') {
      expect(paths).not.toEqual([]);
      for (const path of paths) {
        const before = stampOf(path);
        for (const [method, input] of Object.entries(writers))
          await expect(engine.call(method, { ...input, path })).rejects.toThrow(
            `${path}: This path belongs to ${owner}`,
          );
        expect(stampOf(path)).toBe(before);
      }
    },
  };
}

const withSideFiles = (path: string) => ['', '-wal', '-shm', '-journal'].map((ending) => path + ending);

function linkTo(target: string): string {
  const link = join(scratchFolder(), basename(target));
  symlinkSync(target, link);
  return link;
}

test('every method that takes a path to write to is tried here', async () => {
  const taking = Object.keys(METHODS).filter((name) => METHODS[name].savePaths.length > 0);
  // That one needs a snapshot, so folder.test.ts tries it.
  const tried = [...Object.keys(await writersOf(scratchEngine())), 'forks.createWithFiles'];
  expect(tried.sort()).toEqual(taking.sort());
});

test.each(JSON_STORES)('no file of %s is written over', async (fixture) => {
  const store = copyFixture(fixture);
  await (await opened(store)).expectRefused(filesIn(store, /\.(jsonl?|zst)$/));
});

test.each(SQLITE_STORES)('nor %s, or a side file that it may get', async (fixture) => {
  const store = copyFixture(fixture);
  await (await opened(store)).expectRefused(filesIn(store, /\.sqlite3?$/).flatMap(withSideFiles));
});

test("nor the library's own files", async () => {
  const { engine, libraryPath, expectRefused, exportTo } = await opened(copyFixture('ares/checkpoints'));
  await engine.call('examples.load', {});
  const own = [
    ...withSideFiles(libraryPath),
    ...withSideFiles(`${libraryPath}.approvals`),
    ...['secrets', 'lock', 'runs', 'before-format-2'].map((name) => `${libraryPath}.${name}`),
    ...filesIn(`${libraryPath}.examples`, /\.sqlite$/),
    linkTo(libraryPath),
    join(linkTo(dirname(libraryPath)), 'library.sqlite.approvals'),
  ];
  await expectRefused(own, 'the library');
  await exportTo(`${libraryPath}.json`);
  await engine.call('library.backup', { path: `${libraryPath}.bak` });
});

test('a link to a file, to its folder or out of the store hides nothing', async () => {
  const store = copyFixture('claude-code/root');
  const moved = join(scratchFolder(), 'elsewhere');
  renameSync(join(store, 'projects'), moved);
  symlinkSync(moved, join(store, 'projects'));
  const [file] = filesIn(moved, /\.jsonl$/);
  const { expectRefused } = await opened(store);
  await expectRefused([
    file,
    file.replace(moved, join(store, 'projects')),
    linkTo(file),
    join(linkTo(dirname(file)), basename(file)),
  ]);
});

test("an agent's folder keeps the files that are not read, and the place of a transcript that has gone", async () => {
  const store = copyFixture('codex/legacy');
  const credentials = join(store, 'auth.json');
  writeFileSync(credentials, '{}');
  const { engine, expectRefused, exportTo } = await opened(store);
  const [gone] = filesIn(store, /rollout-.*\.jsonl$/);
  rmSync(gone);
  await engine.call('stores.sync', {});
  await expectRefused([credentials, gone]);
  await exportTo(join(store, 'notes.md'), 'markdown');
});

test('a removed store is guarded for as long as its history is kept', async () => {
  const store = copyFixture('ares/checkpoints');
  const file = join(store, 'job7_0.json');
  const { engine, expectRefused, exportTo } = await opened(store);
  const { id } = (await engine.call('stores.list', {})).find(({ path }) => path === store);
  await engine.call('stores.remove', { id });
  await expectRefused([file]);
  await engine.call('stores.remove', { id, history: 'delete' });
  await exportTo(file);
  expect(readFileSync(file, 'utf8')).toContain('stepback-bundle');
});

test.each(['langgraph/js.sqlite', 'codex/legacy', 'openai-agents/states/finished.json'])(
  'a project that contains %s takes exports and backups, also a second time',
  async (fixture) => {
    const project = scratchFolder();
    cpSync(join(FIXTURES, fixture), join(project, basename(fixture)), { recursive: true });
    const { engine, exportTo } = await opened(project);
    for (const _time of [1, 2]) {
      await exportTo(join(project, 'report.json'));
      await exportTo(join(project, 'report.md'), 'markdown');
      await engine.call('library.backup', { path: join(project, 'backup.sqlite') });
      expect((await engine.call('stores.sync', {})).problems).toEqual([]);
    }
  },
);

test('a store that has gone, or become something else, stops no other write', async () => {
  const store = copyFixture('codetether/runs');
  const { exportTo } = await opened(store);
  const path = join(scratchFolder(), 'out.json');
  rmSync(dirname(store), { recursive: true });
  await exportTo(path);
  writeFileSync(dirname(store), '');
  await exportTo(path);
  expect(existsSync(path)).toBe(true);
});

test('a run that appears during an export is not replaced by it', async () => {
  const store = copyFixture('ares/checkpoints');
  const path = join(store, 'late_0.json');
  function* chunks() {
    writeFileSync(path, 'a run');
    yield 'an export';
  }
  const { engine, feed } = await scriptedEngine({
    exportNative: () => ({ extension: 'json', chunks }),
    watch: () => [{ path: store, depth: 0, accepts: () => true }],
  });
  await feed({ ref: { nativeId: 'run' }, checkpoints: line(1) });
  await expect(engine.call('exports.write', { id: 'run', format: 'native', path })).rejects.toThrow(
    'belongs to',
  );
  expect(readFileSync(path, 'utf8')).toBe('a run');
});
