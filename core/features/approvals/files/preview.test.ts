import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { usualFileChanges } from '#core/sources/kit/usual-tools.ts';
import { openAsker } from '#testing/asking.ts';
import { scratchEngine } from '#testing/engine.ts';
import { claudeCall, SEVEN_LINES, write } from '#testing/file-calls.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { line, scriptedEngine } from '#testing/scripted-source.ts';

const approve = { type: 'approve' };

function workspace() {
  const [folder, elsewhere] = [scratchFolder(), scratchFolder()];
  const libraryPath = scratchLibrary();
  const engine = scratchEngine({ libraryPath });
  const asker = openAsker(libraryPath, folder);
  onTestFinished(asker.close);
  const [notes, secret] = [join(folder, 'notes.txt'), join(elsewhere, 'secret.txt')];
  writeFileSync(notes, SEVEN_LINES);
  writeFileSync(secret, 'hidden\n');
  async function look(call, more = {}) {
    const { id, outcome } = await asker.asking(call, more);
    const preview = await engine.call('approvals.preview', { id });
    const decide = (decision, seen = preview.stamp) =>
      engine.call('approvals.decide', { id, decision, seen });
    return { id, outcome, preview, decide, file: preview.calls[0]?.files[0] };
  }
  return { engine, libraryPath, folder, elsewhere, notes, secret, look };
}

/** A store's run that waits on writes to these files. Its first delivery fails. */
async function storedBatch(paths, abilities = {}) {
  const cwd = scratchFolder();
  const approvals = {
    deliver: () => Promise.reject(new Error('It is down.')),
    confirm: async () => ({ state: 'absent' }),
  };
  const { engine, feed } = await scriptedEngine({ approvals, fileChanges: usualFileChanges, ...abilities });
  const choices = ['approve', 'reject'];
  const calls = paths.map((path) => ({ name: 'write', arguments: { path, content: 'new' }, choices }));
  const requests = [{ key: 'q', checkpoint: 'c0', at: 1, calls, address: null }];
  await feed({ ref: { nativeId: 'run' }, cwd, checkpoints: line(1), requests });
  const [{ id }] = (await engine.call('approvals.list', {})).rows;
  const preview = await engine.call('approvals.preview', { id });
  return {
    engine,
    id,
    preview,
    seen: preview.stamp,
    change: () => writeFileSync(join(cwd, paths[0]), 'mine'),
  };
}

describe('inside the run’s folder', () => {
  test('a write over seven lines shows them go', async () => {
    const { look, notes } = workspace();
    const { file, preview } = await look(write(notes));
    expect(file).toMatchObject({ effect: 'overwrites', caveat: null, outside: null });
    expect(file.diff).toBe(`@@ -1,7 +1,1 @@\n${SEVEN_LINES.replace(/^(?=.)/gm, '-')}+new\n`);
    expect(preview.calls[0].otherArguments).toBeNull();
  });

  test('a write where there is no file creates it, even in a new folder', async () => {
    const { file } = await workspace().look(write('docs/new.txt'));
    expect(file).toMatchObject({ effect: 'creates', caveat: null, diff: '@@ -0,0 +1,1 @@\n+new\n' });
  });

  test.for(['\n', '\r\n'])('an edit has its line numbers and context, with %j endings', async (ending) => {
    const { look, notes } = workspace();
    writeFileSync(notes, SEVEN_LINES.replaceAll('\n', ending));
    const { file } = await look(
      claudeCall('Edit', { file_path: notes, old_string: 'six\nse', new_string: '6\nse' }),
    );
    expect(file).toMatchObject({
      effect: 'edits',
      diff: '@@ -3,5 +3,5 @@\n three\n four\n five\n-six\n+6\n seven\n',
    });
  });

  test('a write that changes only line endings shows that', async () => {
    const { look, notes } = workspace();
    writeFileSync(notes, 'new\r\n');
    expect((await look(write(notes))).file.diff).toBe('@@ -1,1 +1,1 @@\n-new\r\n+new\n');
  });

  test('a rewrite too large to compare still shows every line', async () => {
    const { look, notes } = workspace();
    writeFileSync(notes, 'old\n'.repeat(2000));
    expect((await look(write(notes))).file.diff).toBe(`@@ -1 +1 @@\n${'-old\n'.repeat(2000)}+new\n`);
  });

  test.for([
    ['notes.txt', 'eight', /not match exactly one place/],
    ['notes.txt', 'e\n', /not match exactly one place/],
    ['gone.txt', 'one', /does not exist/],
  ])('an edit of %s at %j is shown as asked', async ([file_path, old_string, caveat]) => {
    const { file } = await workspace().look(claudeCall('Edit', { file_path, old_string, new_string: 'x' }));
    expect(file).toMatchObject({
      caveat: expect.stringMatching(caveat),
      diff: expect.stringContaining('+x'),
    });
  });

  test('an argument that the diff does not state is kept', async () => {
    const call = claudeCall('Write', { file_path: 'notes.txt', content: '', mode: '777' });
    expect((await workspace().look(call)).preview.calls[0].otherArguments).toEqual({ mode: '777' });
  });

  const UNREADABLE = {
    'a large file': [
      (path) => writeFileSync(path, 'x'.repeat(512 * 1024 + 1)),
      'overwrites',
      /larger than 512 KB/,
    ],
    'other bytes': [(path) => writeFileSync(path, Buffer.of(0xff, 0xfe)), 'overwrites', /not UTF-8/],
    'a NUL': [(path) => writeFileSync(path, 'a\0'), 'overwrites', /not UTF-8/],
    'a folder': [(path) => mkdirSync(path), 'writes', /not a regular file/],
    'a pipe': [(path) => execFileSync('mkfifo', [path]), 'writes', /not a regular file/],
    'a broken link': [(path) => symlinkSync(`${path}.gone`, path), 'writes', /leads nowhere/],
    'a link to itself': [(path) => symlinkSync(path, path), 'writes', /could not be read/],
  };
  test.for(Object.entries(UNREADABLE))('%s is said to be unreadable', async ([, [make, effect, caveat]]) => {
    const { look, folder } = workspace();
    make(join(folder, 'odd'));
    const { file } = await look(write('odd'));
    expect(file).toMatchObject({ effect, diff: '+new', caveat: expect.stringMatching(caveat) });
  });

  test('a folder that is reached through a link is still the run’s', async () => {
    const { look, folder, elsewhere } = workspace();
    const cwd = join(elsewhere, 'link');
    symlinkSync(folder, cwd);
    expect((await look(write('notes.txt'), { cwd })).file).toMatchObject({ outside: null, caveat: null });
  });
});

describe('elsewhere', () => {
  const WAYS = {
    'an absolute path': ({ secret }) => secret,
    '..': ({ elsewhere }) => `..${elsewhere.slice(dirname(elsewhere).length)}/secret.txt`,
    'a linked file': ({ folder, secret }) => (symlinkSync(secret, join(folder, 'link')), 'link'),
    'a linked folder': ({ folder, elsewhere }) => (
      symlinkSync(elsewhere, join(folder, 'link')),
      'link/secret.txt'
    ),
  };
  test.for(Object.entries(WAYS))('a file behind %s is read only when asked for', async ([, pathIn]) => {
    const scene = workspace();
    const { id, file, preview } = await scene.look(write(pathIn(scene)));
    expect(file).toMatchObject({ effect: 'overwrites', withheld: true, outside: scene.secret });
    expect(JSON.stringify(preview)).not.toContain('hidden');
    const read = await scene.engine.call('approvals.previewOutside', { id, call: 1, file: 1 });
    expect(read).toMatchObject({ withheld: false, diff: '@@ -1,1 +1,1 @@\n-hidden\n+new\n' });
  });

  test('a path that climbs out of a link is not guessed at', async () => {
    const { look, folder, elsewhere } = workspace();
    mkdirSync(join(elsewhere, 'deep'));
    symlinkSync(join(elsewhere, 'deep'), join(folder, 'link'));
    const { file } = await look(write('link/../secret.txt'));
    expect(file).toMatchObject({ effect: 'writes', caveat: expect.stringContaining('after a link') });
  });

  test('nothing is read for a run whose folder is not here, or is not known', async () => {
    const { look, notes, folder } = workspace();
    expect((await look(write(notes), { cwd: join(folder, 'gone') })).file.caveat).toMatch(
      'not on this computer',
    );
    expect((await look(write('package.json'), { cwd: '.' })).file.caveat).toMatch('which folder');
    expect((await look(write('~/notes.txt'))).file.caveat).toMatch('which folder');
  });

  test('a relative path is not looked for in a folder that is only a guess', async () => {
    const { preview } = await storedBatch(['a'], { guessesFolder: true });
    expect(preview.calls[0].files).toMatchObject([
      { effect: 'writes', caveat: expect.stringContaining('which folder') },
    ]);
  });

  test('nothing is read once the request has ended', async () => {
    const { engine, look, secret } = workspace();
    const { id, decide } = await look(write(secret));
    await decide(approve);
    expect((await engine.call('approvals.preview', { id })).calls).toEqual([]);
    await expect(engine.call('approvals.previewOutside', { id, call: 1, file: 1 })).rejects.toThrow(
      'No waiting call',
    );
  });
});

test('what was read is not stored', async () => {
  const { look, notes, libraryPath } = workspace();
  writeFileSync(notes, 'only-on-disk\n');
  const { file, decide, outcome } = await look(write(notes, 'only-in-the-call'));
  expect(file.diff).toContain('only-on-disk');
  await decide(approve);
  await outcome;
  const stored = readdirSync(dirname(libraryPath), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  const holds = (text) => stored.some((bytes) => bytes.includes(text));
  expect([holds('only-in-the-call'), holds('only-on-disk')]).toEqual([true, false]);
});

describe('a file that changed after it was shown', () => {
  const CHANGES = {
    written: ['notes.txt', (path) => writeFileSync(path, 'my own work\n')],
    removed: ['notes.txt', (path) => rmSync(path)],
    created: ['new.txt', (path) => writeFileSync(path, '')],
    'made a link': ['new.txt', (path, secret) => symlinkSync(`${secret}.new`, path)],
  };
  test.for(Object.entries(CHANGES))('is asked about again: %s', async ([, [name, change]]) => {
    const { engine, look, folder, secret } = workspace();
    const { id, decide, outcome } = await look(write(name));
    change(join(folder, name), secret);
    await expect(decide(approve)).rejects.toMatchObject({ code: 'conflict' });
    await expect(decide({ type: 'edit', arguments: { file_path: name, content: '' } })).rejects.toThrow(
      'changed',
    );
    expect(await engine.call('approvals.get', { id })).toMatchObject({ state: 'pending' });
    await decide(approve, (await engine.call('approvals.preview', { id })).stamp);
    expect((await outcome).decision).toEqual(approve);
  });

  test('can still be refused', async () => {
    const { look, notes } = workspace();
    const { decide, outcome } = await look(write(notes));
    rmSync(notes);
    await decide({ type: 'reject' });
    expect((await outcome).decision).toEqual({ type: 'reject' });
  });

  test('holds back a rejection that would send the approval before it', async () => {
    const { engine, id, seen, change } = await storedBatch(['a', 'b']);
    await engine.call('approvals.decide', { id, call: 1, decision: approve, seen });
    change();
    const last = engine.call('approvals.decide', { id, call: 2, decision: { type: 'reject' }, seen });
    await expect(last).rejects.toThrow('changed');
  });

  test('holds back a retry', async () => {
    const { engine, id, seen, change } = await storedBatch(['a']);
    expect(await engine.call('approvals.decide', { id, decision: approve, seen })).toMatchObject({
      state: 'failed',
    });
    change();
    await expect(engine.call('approvals.retry', { id, seen })).rejects.toThrow('changed');
  });

  test('by an earlier call of the same batch is pointed out', async () => {
    const { preview } = await storedBatch(['a', './a']);
    expect(preview.calls.map(({ files }) => files[0].caveat)).toEqual([
      null,
      expect.stringContaining('earlier part'),
    ]);
  });
});
