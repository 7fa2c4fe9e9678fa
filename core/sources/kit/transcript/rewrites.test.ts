import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchEngine } from '#testing/engine.ts';
import { filesIn, stepsOf } from '#testing/every-store.ts';
import { everythingIn } from '#testing/library-bytes.ts';
import { allHits, allRows, exportBytes } from '#testing/library-contents.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';

const [SECRET, MASK] = ['quokkasecret', 'xxxxxxxxxxxx'];

/** Puts the secret at the start of the first text of every line that has one. */
function withSecret(line) {
  return line.replace(/"(text|content|message)":"(?!<)/, `$&${SECRET} `);
}

describe.each([
  ['claude-code/root', /b200a62a[\w-]+\.jsonl$/],
  ['codex/legacy', /e464.*\.jsonl$/],
  ['codex/both-dialects', /d9c6.*\.jsonl$/],
  ['stepback/runs', /\.jsonl$/],
])('a transcript in %s', (name, pattern) => {
  async function imported(prepare = (line) => line) {
    const store = copyFixture(name);
    const [file] = filesIn(store, pattern).sort((a, b) => readFileSync(b).length - readFileSync(a).length);
    const lines = readFileSync(file, 'utf8')
      .split(/(?<=\n)/)
      .map(prepare);
    const libraryPath = scratchLibrary();
    const engine = scratchEngine({ libraryPath });
    writeFileSync(file, lines.join(''));
    await engine.call('stores.add', { paths: [store] });
    await engine.call('search.finishIndex', {});
    let id;
    for (const session of await allRows(engine, 'sessions.list', {}))
      if (String(await exportBytes(engine, session.id, 'native')) === lines.join('')) id = session.id;
    const rewrite = async (next) => {
      writeFileSync(file, next.join(''));
      await engine.call('stores.sync', {});
      await engine.call('search.finishIndex', {});
      expect(await engine.call('library.check', {})).toEqual([]);
    };
    const exported = async () => String(await exportBytes(engine, id, 'native'));
    const freshSteps = async () => {
      const fresh = scratchEngine();
      await fresh.call('stores.add', { paths: [store] });
      return stepsOf(fresh, id);
    };
    return { engine, store, file, lines, id, libraryPath, rewrite, exported, freshSteps };
  }

  test('that loses a line is kept as it now is', async () => {
    const { engine, id, lines, rewrite, exported, freshSteps } = await imported();
    const shorter = lines.toSpliced(Math.floor(lines.length / 2), 1);
    await rewrite(shorter);
    expect(await exported()).toBe(shorter.join(''));
    expect(await stepsOf(engine, id)).toEqual(await freshSteps());
  });

  test('whose text is replaced at the same size leaves none of it in the library or the index', async () => {
    const { engine, lines, libraryPath, rewrite, exported } = await imported(withSecret);
    expect(await allHits(engine, { text: SECRET })).not.toEqual([]);
    const scrubbed = lines.map((line) => line.replace(SECRET, MASK));
    await rewrite(scrubbed);
    expect(await exported()).toBe(scrubbed.join(''));
    expect(await allHits(engine, { text: SECRET })).toEqual([]);
    expect(await allHits(engine, { text: MASK })).not.toEqual([]);
    expect(everythingIn(libraryPath).includes(SECRET)).toBe(false);
  });

  test('that is truncated loses no step, and goes on when it is whole again', async () => {
    const { engine, id, lines, rewrite, exported } = await imported();
    const steps = await stepsOf(engine, id);
    for (const length of [Math.floor(lines.length / 3), 0, lines.length - 1, lines.length]) {
      await rewrite(lines.slice(0, length));
      expect(await exported()).toBe(lines.join(''));
      expect(await stepsOf(engine, id)).toEqual(steps);
    }
  });

  test('that is truncated and then goes another way keeps its steps, and exports as it now is', async () => {
    const { engine, id, lines, rewrite, exported } = await imported();
    const before = await allRows(engine, 'checkpoints.list', { sessionId: id });
    const cut = Math.floor(lines.length / 2);
    await rewrite(lines.slice(0, cut));
    const other = [...lines.slice(0, cut), lines[cut].replace('{', '{"other":true,')];
    await rewrite(other);
    expect(await exported()).toBe(other.join(''));
    const after = await allRows(engine, 'checkpoints.list', { sessionId: id });
    expect(after.map((step) => step.id)).toEqual(expect.arrayContaining(before.map((step) => step.id)));

    const [path, colleague] = [join(scratchFolder(), 'bundle.json'), scratchEngine()];
    await engine.call('exports.write', { id, path });
    await colleague.call('stores.add', { paths: [path] });
    expect(String(await exportBytes(colleague, id, 'native'))).toBe(other.join(''));
  });

  test('that two stores read is rewritten once', async () => {
    const { engine, store, file, lines, rewrite, exported } = await imported();
    await engine.call('stores.add', {
      paths: [name.startsWith('claude') ? join(file, '..') : copyFixture(name)],
    });
    const shorter = lines.toSpliced(Math.floor(lines.length / 2), 1);
    await rewrite(shorter);
    await engine.call('stores.add', { paths: [store] });
    expect(await exported()).toBe(shorter.join(''));
  });

  // A journal has no agent that could resume it, and so no restore.
  if (name.startsWith('stepback')) return;

  test('is restored as one whole version', async () => {
    const { engine, file, id, lines, rewrite } = await imported();
    const shorter = lines.toSpliced(Math.floor(lines.length / 2), 1);
    await rewrite(shorter);
    await rewrite(shorter.slice(0, 20));
    rmSync(file);
    const { paths } = await engine.call('sessions.restore', { id });
    expect(readFileSync(paths[0], 'utf8')).toBe(shorter.join(''));
  });
});

test('text that is scrubbed from a Codex rollout leaves the forks that continue it', async () => {
  const store = copyFixture('codex/paginated');
  const libraryPath = scratchLibrary();
  const engine = scratchEngine({ libraryPath });
  await engine.call('stores.add', { paths: [store] });
  const [base] = filesIn(store, /04-01a2adb2-c742[\w-]+\.jsonl$/);
  const original = readFileSync(base, 'utf8');
  const sessionsWith = async (text) => new Set((await allHits(engine, { text })).map((hit) => hit.sessionId));
  writeFileSync(base, original.split('\n').map(withSecret).join('\n'));
  await engine.call('stores.sync', {});
  await engine.call('search.finishIndex', {});
  const holders = [];
  for (const { id } of await allRows(engine, 'sessions.list', {}))
    if (String(await exportBytes(engine, id, 'native')).includes(SECRET)) holders.push(id);
  expect(holders.length).toBeGreaterThan(1);

  writeFileSync(base, original);
  await engine.call('stores.sync', {});
  expect(await sessionsWith(SECRET)).toEqual(new Set());
  expect(everythingIn(libraryPath).includes(SECRET)).toBe(false);
});
