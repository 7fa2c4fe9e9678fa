import { hash } from 'node:crypto';
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { scratchEngine } from '#testing/engine.ts';
import { filesIn, stepsOf } from '#testing/every-store.ts';
import { allRows, exportBytes } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { Library } from './library.ts';
import { markOutdated } from './stores.ts';

const PROJECT = 'projects/-home-dev-project';
const sessionsOf = (engine, query = {}) => allRows(engine, 'sessions.list', { subagents: true, ...query });
const add = async (engine, path) => (await engine.call('stores.add', { paths: [path] })).stores[0].id;
const counts = async (engine) => (await engine.call('stores.list', {})).map((store) => store.sessionCount);

async function wholeSessions(engine) {
  const sessions = {};
  for (const { id, title, parentId, kept } of await sessionsOf(engine))
    sessions[id] = { title, parentId, kept, steps: await stepsOf(engine, id) };
  return sessions;
}

test('removing a copy with its history leaves the original its sessions, and says so first', async () => {
  const engine = scratchEngine();
  const original = await add(engine, copyFixture('codex/both-dialects'));
  const before = await wholeSessions(engine);
  const [{ id: pinned }] = await sessionsOf(engine);
  await engine.call('sessions.pin', { id: pinned, pinned: true });
  const path = copyFixture('codex/both-dialects');
  const copy = await add(engine, path);
  expect(await counts(engine)).toEqual([7, 7]);
  for (const storeId of [original, copy]) expect(await sessionsOf(engine, { storeId })).toHaveLength(7);
  expect(await engine.call('stores.removal', { id: copy })).toEqual({
    source: 'codex',
    path,
    leaving: 0,
    staying: 7,
  });

  await engine.call('stores.remove', { id: copy, history: 'delete' });
  expect(await wholeSessions(engine)).toEqual(before);
  expect(await engine.call('sessions.get', { id: pinned })).toMatchObject({
    pinned: true,
    storeId: original,
  });
  expect(await engine.call('stores.removal', { id: original })).toMatchObject({ leaving: 7, staying: 0 });
});

test('a turn that is appended after an overlapping store has gone joins the whole session', async () => {
  const root = copyFixture('claude-code/root');
  const file = join(root, PROJECT, 'b200a62a-651f-478d-bc4d-967b4bfdfc55.jsonl');
  const lines = readFileSync(file, 'utf8').split(/(?<=\n)/);
  const fresh = scratchEngine();
  await add(fresh, root);

  writeFileSync(file, lines.slice(0, -12).join(''));
  const engine = scratchEngine();
  await add(engine, root);
  await engine.call('stores.remove', { id: await add(engine, join(root, PROJECT)), history: 'delete' });
  appendFileSync(file, lines.slice(-12).join(''));
  await engine.call('stores.sync', {});
  expect(await wholeSessions(engine)).toEqual(await wholeSessions(fresh));
});

test('a session that only a removed store and a vanished file hold stays, and a deleted one stays deleted', async () => {
  const engine = scratchEngine();
  const first = copyFixture('codex/legacy');
  const firstId = await add(engine, first);
  const copy = await add(engine, copyFixture('codex/legacy'));
  const [deleted, ...others] = await sessionsOf(engine);
  await engine.call('sessions.delete', { ids: [deleted.id] });
  const exported = await exportBytes(engine, others[0].id, 'native');
  cpSync(first, `${first}.away`, { recursive: true });
  rmSync(first, { recursive: true });
  await engine.call('stores.remove', { id: firstId });
  await engine.call('stores.remove', { id: copy, history: 'delete' });
  expect(await exportBytes(engine, others[0].id, 'native')).toEqual(exported);

  cpSync(`${first}.away`, first, { recursive: true });
  await add(engine, first);
  expect((await sessionsOf(engine)).map(({ id }) => id)).toEqual(others.map(({ id }) => id));
});

/** Three turns in a store, and in a copy that is added after it and so speaks for the session. */
async function twoCopies() {
  const engine = scratchEngine();
  const [original, copy] = [scratchFolder(), scratchFolder()].map((root) => {
    const transcript = transcriptIn(root);
    for (const turn of [0, 1, 2]) {
      transcript.user(`question ${turn}`);
      transcript.say(`m${turn}`, `answer ${turn}`);
    }
    return { root, file: transcript.path };
  });
  const originalId = await add(engine, original.root);
  await add(engine, copy.root);
  const [{ id }] = await sessionsOf(engine);
  const lines = readFileSync(original.file, 'utf8').split(/(?<=\n)/);
  const trimmed = lines.toSpliced(2, 2).join('');
  const sync = () => engine.call('stores.sync', {});
  const previews = async () =>
    (await allRows(engine, 'checkpoints.list', { sessionId: id })).map(({ preview }) => preview).sort();
  return { engine, id, originalId, original: original.file, copy: copy.file, trimmed, sync, previews };
}

test('steps that are edited out of a copy stay, even if the original goes at once', async () => {
  const { engine, id, original, copy, trimmed, sync, previews } = await twoCopies();
  const before = await previews();
  writeFileSync(copy, trimmed);
  await sync();
  rmSync(original);
  await sync();
  expect(await previews()).toEqual(before);
  expect(String(await exportBytes(engine, id, 'native'))).toBe(trimmed);
  expect(await sync()).toMatchObject({ sessions: 0, checkpoints: 0 });
  expect(await engine.call('library.check', {})).toEqual([]);
});

test.each([
  ['together', false],
  ['in turn', true],
])('steps leave once they are edited out of every store, %s', async (_how, syncsBetween) => {
  const { original, copy, trimmed, sync, previews } = await twoCopies();
  writeFileSync(copy, trimmed);
  if (syncsBetween) await sync();
  writeFileSync(original, trimmed);
  await sync();
  expect(await previews()).toEqual(['answer 0', 'answer 2', 'question 0', 'question 2']);
});

test('a session passes to a store that still has it, and is marked as kept only when none does', async () => {
  const { engine, id, originalId, original, copy, sync, previews } = await twoCopies();
  const before = await previews();
  rmSync(copy);
  await sync();
  expect(await engine.call('sessions.get', { id })).toMatchObject({ kept: false, storeId: originalId });
  rmSync(original);
  await sync();
  expect(await engine.call('sessions.get', { id })).toMatchObject({ kept: true });
  expect(await previews()).toEqual(before);
});

test('a session that passes to a trimmed copy keeps the steps that the copy lacks', async () => {
  const { engine, original, copy, trimmed, sync, previews } = await twoCopies();
  const before = await previews();
  const third = scratchFolder();
  writeFileSync(
    transcriptIn(third).path,
    trimmed
      .split(/(?<=\n)/)
      .slice(0, -1)
      .join(''),
  );
  await add(engine, third);
  for (const file of [original, copy]) rmSync(file);
  await sync();
  await sync();
  expect(await previews()).toEqual(before);
});

/** Stores that overlap in every way: whole copies, a folder within a folder, and copies that lack some files. */
function overlappingStores() {
  const without = (name, pattern) => {
    const copy = copyFixture(name);
    for (const file of filesIn(copy, pattern)) rmSync(file, { recursive: true, force: true });
    return copy;
  };
  const root = copyFixture('claude-code/root');
  return [
    [
      root,
      join(root, PROJECT),
      without('claude-code/root', /b200a62a/),
      without('claude-code/root', /532a7b2a[\w-]+\.jsonl$/),
    ],
    [copyFixture('codex/legacy'), copyFixture('codex/legacy'), without('codex/legacy', /e8e8/)],
    [
      copyFixture('ares/checkpoints'),
      without('ares/checkpoints', /job7/),
      copyFixture('langgraph/js.sqlite'),
      copyFixture('langgraph/js.sqlite'),
    ],
  ];
}

test.each([1, 2, 3, 4, 5, 6])(
  'any order of adding and removing leaves exactly the sessions of the stores that remain (seed %i)',
  async (seed) => {
    let rolls = 0;
    const roll = (sides) => hash('sha256', `${seed} ${rolls++}`, 'buffer').readUInt32LE() % sides;
    const paths = overlappingStores()[seed % 3];
    const alone = new Map();
    for (const path of paths) {
      const fresh = scratchEngine();
      await add(fresh, path);
      alone.set(path, await wholeSessions(fresh));
    }

    const engine = scratchEngine();
    const added = new Map();
    for (let turn = 0; turn < 10; turn++) {
      const path = paths[roll(paths.length)];
      if (added.has(path)) {
        await engine.call('stores.remove', { id: added.get(path), history: 'delete' });
        added.delete(path);
      } else added.set(path, await add(engine, path));

      const remaining = [...added.keys()].map((each) => alone.get(each));
      expect(await wholeSessions(engine)).toEqual(Object.assign({}, ...remaining));
      expect((await counts(engine)).sort()).toEqual(remaining.map((each) => Object.keys(each).length).sort());
    }
    expect(await engine.call('library.check', {})).toEqual([]);
  },
  60_000,
);

test('a fork does not come to own the tokens of a parent that was deleted, whenever it is read', async () => {
  const root = copyFixture('claude-code/root');
  const engine = scratchEngine();
  await add(engine, root);
  const fork = (await sessionsOf(engine)).find(({ relation }) => relation === 'fork');
  await engine.call('sessions.delete', { ids: [fork.parentId] });
  expect((await engine.call('sessions.get', { id: fork.id })).usage).toEqual(fork.usage);

  const [file] = filesIn(root, new RegExp(`${fork.nativeId}.jsonl$`));
  writeFileSync(file, `\n${readFileSync(file, 'utf8')}`);
  await engine.call('stores.sync', {});
  expect((await engine.call('sessions.get', { id: fork.id })).usage).toEqual(fork.usage);
});

test('what a removal takes is counted only once every store has been read again', async () => {
  const libraryPath = scratchLibrary();
  const engine = scratchEngine({ libraryPath });
  const [first, second] = [
    await add(engine, copyFixture('codex/legacy')),
    await add(engine, copyFixture('codex/legacy')),
  ];
  const [staying] = await counts(engine);
  // Release 0.1.0 knew only the store that spoke for a session.
  const library = new Library(libraryPath);
  library.history.run('DELETE FROM holdings WHERE store = ?', first);
  markOutdated(library, first);
  library.close();
  expect(await engine.call('stores.removal', { id: second })).toMatchObject({ leaving: 0, staying });
});
