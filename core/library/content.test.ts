import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportBytes } from '#testing/library-contents.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { seededText } from '#testing/seeded-text.ts';
import { Library } from './library.ts';

const ref = { nativeId: 'run' };
const native = (text) => ({ type: 'json', bytes: Buffer.from(text) });
const cumulative = (step) =>
  JSON.stringify({ step, messages: Array.from({ length: step + 1 }, (_, index) => seededText(index, 1000)) });

function packedBytes(libraryPath) {
  const library = new Library(libraryPath);
  const bytes = library.history.count('SELECT sum(length(data)) FROM packs');
  library.close();
  return bytes;
}

test('a history that every checkpoint repeats is stored once, and comes back exactly', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  const checkpoints = line(150, (step) => ({ parts: [{ key: 'file', native: native(cumulative(step)) }] }));
  await feed(...checkpoints.map((checkpoint) => ({ ref, checkpoints: [checkpoint] })));

  expect(packedBytes(libraryPath)).toBeLessThan(150 * 1500);
  for (const step of [149, 0, 77])
    expect(String(await exportBytes(engine, `c${step}`, 'native'))).toBe(cumulative(step));
});

test('a record that is rewritten as it grows costs what it gains', async () => {
  const { engine, feed, libraryPath } = await scriptedEngine();
  for (let step = 0; step < 50; step++)
    await feed({ ref, parts: [{ key: 'file', native: native(cumulative(step)) }] });
  expect(packedBytes(libraryPath)).toBeLessThan(50 * 1200);
  expect(String(await exportBytes(engine, 'run', 'native'))).toBe(cumulative(49));
});

test('a large record is a patch in a bundle, and the patch gives the record', async () => {
  const { engine, feed } = await scriptedEngine();
  await feed({
    ref,
    checkpoints: line(2, (step) => ({ parts: [{ key: 'file', native: native(cumulative(100 + step)) }] })),
  });
  const [first, second] = JSON.parse(await exportBytes(engine, 'c1', 'bundle')).sessions[0].checkpoints.map(
    ({ parts }) => parts[0].native,
  );
  const base = Buffer.from(first.text);
  const patched = second.patch.map(
    (step) => step.text ?? base.subarray(step.start, step.start + step.length).toString(),
  );
  expect(patched.join('')).toBe(cumulative(101));
  expect(JSON.stringify(second).length).toBeLessThan(2000);
});

test('an overwritten record is kept as a revision when the source asks', async () => {
  const { engine, feed } = await scriptedEngine();
  const save = (text) => ({
    ref,
    checkpoints: [
      { nativeId: 'c0', order: 0, parts: [{ key: 'file', native: native(text), keepReplaced: true }] },
    ],
  });
  await feed(save('{"n":18446744073709551615}'), save('{"n":1.0}'), save('{"n":1.0}'));
  const { rows } = await engine.call('checkpoints.raw', { id: 'c0' });
  expect(rows.map(({ text, replacedAt }) => [text, replacedAt !== null])).toEqual([
    ['{\n  "n": 1.0\n}', false],
    ['{\n  "n": 18446744073709551615\n}', true],
  ]);
});

test('a batch that fails leaves nothing behind, and what follows is stored soundly', async () => {
  const { engine, feed, batches } = await scriptedEngine();
  const step = (text) => ({ nativeId: 'c0', order: 0, parts: [{ key: 'a', items: [say(text)] }] });
  const report = await feed({ ref, checkpoints: [step('lost')], usage: [{ key: 'broken', usage: {} }] });
  expect(report).toMatchObject({ sessions: 0, problems: [expect.anything()] });

  batches.length = 0;
  expect(await feed({ ref, checkpoints: [step('kept')] })).toEqual({
    sessions: 1,
    checkpoints: 1,
    problems: [],
  });
  expect((await engine.call('checkpoints.get', { id: 'c0' })).items).toEqual([say('kept')]);
});

test('sweeping removes unshared content from the file, and keeps a record whose base goes', async () => {
  const { engine, libraryPath } = await scriptedEngine();
  await engine.close();
  const library = new Library(libraryPath);
  const [shared, secret] = [seededText(1, 5000), seededText(2, 200)];
  const kept = library.write(() => {
    const base = library.content.put(Buffer.from(shared + secret));
    return library.content.put(Buffer.from(`${shared}!`), { findBase: () => base });
  });
  const [oldPack] = library.history.column('SELECT data FROM packs');
  library.write(() => library.content.sweep(`SELECT ${kept}`));
  library.close();

  const reopened = new Library(libraryPath);
  expect(String(reopened.content.get(kept))).toBe(`${shared}!`);
  expect(reopened.history.all('SELECT size, length FROM records')).toEqual([{ size: 5001, length: 5001 }]);
  reopened.close();
  expect(readFileSync(libraryPath).includes(oldPack.subarray(-100))).toBe(false);
});
