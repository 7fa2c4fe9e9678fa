import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { putSetting, withCatalog } from '#core/library/snapshots/catalog.ts';
import { sessionSnapshots } from '#core/features/snapshots/snapshot.ts';
import { folderContents } from '#testing/folder-contents.ts';
import { rewindScene } from '#testing/rewind-scene.ts';
import { commitAll, userGit, writeFiles } from '#testing/snapshots.ts';
import { MAX_FILE_BYTES } from '#shared/model/snapshot.ts';

const told = ({ files, skipped }) => [
  ...files.map(({ action, path }) => `${action} ${path}`),
  ...skipped.map(({ path, reason }) => `${path}: ${reason}`),
];
const OUTSIDE = 'It has also been changed outside this session.';

test('puts back what the session changed, shows it first, and can be undone', async () => {
  const { folder, engine, turn, rewind, undo, write, remove } = await rewindScene({
    'tax.js': 'right\n',
    'migrations/1.sql': 'create\n',
  });
  const [before, git] = [folderContents(folder), folderContents(join(folder, '.git'))];
  const start = await turn(() => (write({ 'tax.js': 'wrong\n', 'new/deep/a': '' }), remove('migrations')));
  chmodSync(join(folder, 'new'), 0o700);
  const damaged = folderContents(folder);

  const plan = await engine.call('rewind.plan', { request: { type: 'rewind', checkpointId: start } });
  expect(await engine.call('rewind.diff', { ...plan.snapshots, paths: ['tax.js'] })).toEqual([
    { path: 'tax.js', hunks: '@@ -1 +1 @@\n-wrong\n+right\n' },
  ]);
  expect(folderContents(folder)).toEqual(damaged);

  expect(told(await rewind(start))).toEqual([
    'create migrations/1.sql',
    'delete new/deep/a',
    'replace tax.js',
  ]);
  expect(folderContents(folder)).toEqual(before);
  expect(await rewind(start)).toMatchObject({ files: [], skipped: [], undo: null });
  await undo();
  expect(folderContents(folder)).toEqual(damaged);
  expect(statSync(join(folder, 'new')).mode & 0o777).toBe(0o700);
  expect(folderContents(join(folder, '.git'))).toEqual(git);
  await expect(undo()).rejects.toThrow('nothing to undo');
});

test('closing the engine lets a rewind finish, and starts no other', async () => {
  const { engine, turn, plan, run, write, read } = await rewindScene({ a: '0', b: '0' });
  const start = await turn(() => write({ a: '1', b: '1' }));
  const seen = await plan({ type: 'rewind', checkpointId: start });
  const running = run(seen);
  await engine.close();
  expect(read('a', 'b')).toEqual(['0', '0']);
  expect(told(await running)).toEqual(['replace a', 'replace b']);
  await expect(run(seen)).rejects.toThrow('is closing');
});

describe('other people’s work', () => {
  test('is left alone between turns and after them, and a ticked file is saved first', async () => {
    const { turn, rewind, undo, write, read } = await rewindScene({ a: '0', b: '0', c: '0', mine: '0' });
    const start = await turn(() => write({ a: '1', b: '1' }));
    write({ c: 'user', mine: 'user' });
    await turn(() => write({ c: 'user and agent' }));
    write({ b: 'user', added: 'user' });
    expect(told(await rewind(start))).toEqual(['replace a', `b: ${OUTSIDE}`, `c: ${OUTSIDE}`]);
    expect(told(await rewind(start, ['b']))).toEqual(['replace b', `c: ${OUTSIDE}`]);
    expect(read('a', 'b', 'c', 'mine', 'added')).toEqual(['0', '0', 'user and agent', 'user', 'user']);
    await undo();
    expect(read('a', 'b')).toEqual(['0', 'user']);
    // The undo has written it, but it is still the user's.
    expect(told(await rewind(start))).toContain(`b: ${OUTSIDE}`);
  });

  test('is told from the agent’s in mid-turn, where the step only edited other files', async () => {
    const { folder, claude, rewind, write } = await rewindScene({ a: '0', b: '0' });
    const start = await claude.prompt('Go');
    const input = { file_path: join(folder, 'a'), content: '1' };
    await claude.tool('', () => write({ a: '1', b: 'user' }), { name: 'Write', input });
    write({ c: 'saved during the answer' });
    await claude.answer('Done');
    expect(told(await rewind(start))).toEqual([
      'replace a',
      expect.stringMatching(/^b: .* edited only other files/),
    ]);
  });

  test('may be anything that changed while another session worked there', async () => {
    const { claude, play, rewind, write } = await rewindScene({ a: '0', b: '0' });
    const start = await claude.prompt('Go');
    await claude.tool('one', () => write({ a: '1' }));
    await new Promise((resolve) => setTimeout(resolve, 5));
    const other = play();
    await claude.tool('two', async () => {
      await other.prompt('Also', { snapshot: 'none' });
      await other.tool('theirs', () => write({ b: 'theirs' }), { snapshot: 'none' });
    });
    await claude.answer('Done');
    expect(told(await rewind(start))).toEqual(['replace a', expect.stringMatching(/^b: .* another session/)]);
  });

  test('does not include all that follows a session which was killed long ago', async () => {
    const { play, turn, rewind, write } = await rewindScene({ a: '0' });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000 });
    await play().prompt('Never answered').finally(vi.useRealTimers);
    expect(told(await rewind(await turn(() => write({ a: '1' }))))).toEqual(['replace a']);
  });

  test('may hide behind a missing snapshot, unless the turn went on', async () => {
    const { claude, turn, rewind, write } = await rewindScene({ a: '0', b: '0', c: '0' });
    const start = await claude.prompt('Go');
    const missed = await claude.tool('one', () => write({ a: '1' }), { snapshot: 'late' });
    await claude.tool('two', () => {});
    await claude.tool('three', () => write({ b: '1' }), { snapshot: 'none' });
    await claude.answer('Done', { snapshot: 'none' });
    await turn(() => {});
    await claude.prompt('More');
    await claude.tool('four', () => write({ c: '1' }), { snapshot: 'none' });
    await claude.answer('Done', { snapshot: 'none' });
    await expect(rewind(missed)).rejects.toThrow('This step has no snapshot to rewind to. It was late.');
    expect(told(await rewind(start))).toEqual([
      'replace a',
      expect.stringMatching(/^b: .* no snapshot/),
      expect.stringMatching(/^c: .* no snapshot/),
    ]);
  });
});

describe('refuses', () => {
  test('while the agent is working, also if it starts after the plan was shown', async () => {
    const { claude, turn, plan, run, write, read } = await rewindScene({ a: '0' });
    const request = { type: 'rewind', checkpointId: await turn(() => write({ a: '1' })) };
    const shown = await plan(request);
    await claude.prompt('More');
    await expect(plan(request)).rejects.toThrow('still working');
    await expect(run(shown)).rejects.toThrow('still working');
    expect(read('a')).toEqual(['1']);
  });

  test('to write anything once a file is not as it was shown, ticked or not', async () => {
    const { turn, plan, run, write, read } = await rewindScene({ a: '0', b: '0' });
    const checkpointId = await turn(() => write({ a: '1', b: '1' }));
    write({ b: 'user' });
    const shown = await plan({ type: 'rewind', checkpointId });
    write({ b: 'more' });
    await expect(run(shown, ['b'])).rejects.toMatchObject({ code: 'conflict' });
    expect(read('a', 'b')).toEqual(['1', 'more']);
    expect(told(await run(shown))).toEqual(['replace a', `b: ${OUTSIDE}`]);
  });

  test('the second of two rewinds at once', async () => {
    const { engine, turn, plan, run, write } = await rewindScene({ a: '0' });
    const shown = await plan({ type: 'rewind', checkpointId: await turn(() => write({ a: '1' })) });
    const both = await Promise.allSettled([run(shown), run(shown)]);
    expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(await engine.call('rewind.undos', {})).toHaveLength(1);
  });

  test('a folder that has gone, or now leads elsewhere', async () => {
    const { scratch, folder, turn, rewind, write } = await rewindScene({ a: '0' });
    const start = await turn(() => write({ a: '1' }));
    renameSync(folder, join(scratch, 'moved'));
    await expect(rewind(start)).rejects.toThrow('This folder has gone.');
    symlinkSync(join(scratch, 'moved'), folder);
    await expect(rewind(start)).rejects.toThrow('now leads to another folder');
  });

  test('an imported run, though its snapshots are here', async () => {
    const { library, turn, rewind, write } = await rewindScene({ a: '0' });
    const start = await turn(() => write({ a: '1' }));
    library.history.run('UPDATE sessions SET imported = 1');
    await expect(rewind(start)).rejects.toThrow('imported');
  });
});

describe('kinds of file', () => {
  test('a file, a folder and a link change places, and nothing is written through a link', async () => {
    const { scratch, folder, turn, rewind, undo, write, remove } = await rewindScene({
      file: 'f',
      'folder/a': 'a',
      'parent/a': 'inside',
      linked: 'inside',
    });
    const outside = join(scratch, 'outside');
    writeFiles(outside, { a: 'outside' });
    mkdirSync(join(folder, 'empty'));
    const [before, elsewhere] = [folderContents(folder), folderContents(outside)];
    const start = await turn(() => {
      remove('file', 'folder', 'parent', 'linked', 'empty');
      write({ 'file/x': '', folder: 'now a file' });
      mkdirSync(join(folder, 'file', 'hollow'));
      symlinkSync(outside, join(folder, 'parent'));
      symlinkSync(join(outside, 'a'), join(folder, 'linked'));
    });
    const damaged = folderContents(folder);
    expect((await rewind(start)).skipped).toEqual([]);
    expect([folderContents(folder), folderContents(outside)]).toEqual([before, elsewhere]);
    await undo();
    expect([folderContents(folder), folderContents(outside)]).toEqual([damaged, elsewhere]);
  });

  test('what the user put in the way stays, ticked or not', async () => {
    const { scratch, folder, turn, rewind, write, remove, read } = await rewindScene({
      'src/a': '0',
      b: '0',
    });
    const start = await turn(() => remove('src', 'b'));
    writeFiles(join(scratch, 'outside'), { a: 'outside' });
    symlinkSync(join(scratch, 'outside'), join(folder, 'src'));
    write({ 'b/mine': 'user' });
    expect(told(await rewind(start, ['src/a', 'b']))).toEqual([
      'b: b/mine is in its way, and stays.',
      'src/a: src is in its way, and stays.',
    ]);
    expect(read('src/a', 'b/mine')).toEqual(['outside', 'user']);
  });

  test('another name of a hard link is not written to', async () => {
    const { scratch, folder, turn, rewind, write, read } = await rewindScene({ a: '0', b: '0' });
    const start = await turn(() => (write({ a: '1' }), chmodSync(join(folder, 'b'), 0o400)));
    for (const name of ['a', 'b']) linkSync(join(folder, name), join(scratch, name));
    expect(told(await rewind(start))).toEqual(['replace a', 'replace b']);
    expect([...read('a'), readFileSync(join(scratch, 'a'), 'utf8')]).toEqual(['0', '1']);
    expect(statSync(join(scratch, 'b')).mode & 0o777).toBe(0o400);
  });

  test('a file that was not captured is never taken for absent', async () => {
    const large = Buffer.alloc(MAX_FILE_BYTES + 1);
    const { folder, turn, rewind, write, remove, read } = await rewindScene(
      {
        '.gitignore': '.env\n*.log\n',
        '.env': 'secret',
        'gone.log': '',
        large,
        'nested/.git/HEAD': '',
        'nested/a': 'n',
      },
      { git: false },
    );
    const start = await turn(() => {
      write({ '.gitignore': '', large: 'small now' });
      remove('gone.log', 'nested/.git');
    });
    expect(told(await rewind(start, ['.env', 'large', 'nested/a']))).toEqual([
      'replace .gitignore',
      '.env: There is no copy of it: ignored by git.',
      'gone.log: It is missing, and there is no copy of it: ignored by git.',
      'large: There is no copy of it: larger than 10 MB.',
      'nested/: There is no copy of it: a repository of its own.',
    ]);
    expect(read('.env', 'large', 'nested/a')).toEqual(['secret', 'small now', 'n']);
    expect(existsSync(join(folder, 'gone.log'))).toBe(false);
  });

  test('a file that is ignored or large by now needs a tick, and is then saved all the same', async () => {
    const { folder, turn, rewind, undo, write, read } = await rewindScene(
      { notes: '0', data: '0' },
      { git: false },
    );
    const large = Buffer.alloc(MAX_FILE_BYTES + 1, 'x');
    const start = await turn(() => write({ '.gitignore': 'notes\n', data: large }));
    write({ notes: 'unseen' });
    const { files, skipped } = await rewind(start, ['notes']);
    expect([files.map(({ path }) => path), skipped.map(({ path }) => path)]).toEqual([
      ['.gitignore', 'notes'],
      ['data'],
    ]);
    await rewind(start, ['data']);
    expect(read('notes', 'data')).toEqual(['0', '0']);
    await undo();
    await undo();
    expect(read('notes')).toEqual(['unseen']);
    expect(readFileSync(join(folder, 'data')).equals(large)).toBe(true);
  });

  test('commits stay, and the plan says so', async () => {
    const { folder, turn, plan, run, write } = await rewindScene({ a: '0' });
    const checkpointId = await turn(() => (write({ a: '1' }), commitAll(folder)));
    const head = userGit(folder, 'rev-parse', 'HEAD');
    const shown = await plan({ type: 'rewind', checkpointId });
    expect(shown.warnings).toEqual([expect.stringContaining('Another commit')]);
    await run(shown);
    expect([userGit(folder, 'rev-parse', 'HEAD'), userGit(folder, 'status', '--short')]).toEqual([
      head,
      'M a',
    ]);
  });
});

describe('undo', () => {
  test('goes back through several rewinds, which do not count as the user’s changes', async () => {
    const { turn, rewind, undo, write, read } = await rewindScene({ a: '0', b: '0' });
    const first = await turn(() => write({ a: '1', b: '1' }));
    const second = await turn(() => write({ a: '2' }));
    await rewind(second);
    await turn(() => {});
    expect(told(await rewind(first))).toEqual(['replace a', 'replace b']);
    expect(told(await rewind(second))).toEqual(['replace a', 'replace b']);
    for (const expected of ['0,0', '1,1', '2,1']) {
      await undo();
      expect(read('a', 'b').join()).toBe(expected);
    }
  });

  test('skips a file that was edited since, and can itself be undone if that was ticked', async () => {
    const { folder, turn, plan, run, rewind, undo, write, read } = await rewindScene({ a: '0', b: '0' });
    await rewind(await turn(() => write({ a: '1', b: '1' })));
    write({ b: 'user' });
    expect(told(await undo())).toEqual(['replace a', 'b: It has been changed since.']);
    const ticked = await undo(['b']);
    expect(read('a', 'b')).toEqual(['1', '1']);
    await run(await plan({ type: 'undo', folder, id: ticked.undo }));
    expect(read('a', 'b')).toEqual(['1', 'user']);
  });

  test('outlives the cap and its session, until it is forgotten', async () => {
    const { folder, engine, library, claude, turn, rewind, undo, write, read } = await rewindScene({
      a: '0',
    });
    const start = await turn(() => write({ a: '1' }));
    write({ a: 'in no other snapshot' });
    const { undo: id } = await rewind(start, ['a']);
    withCatalog(library, (catalog) => putSetting(catalog, 'capBytes', 1));
    await engine.call('snapshots.tidy', {});
    expect(sessionSnapshots(library, claude.sessionId)).toEqual([]);
    await engine.call('snapshots.delete', { folder });
    await engine.call('sessions.delete', { ids: [claude.sessionId] });
    await engine.call('projects.exclude', { project: folder });
    await undo();
    expect(read('a')).toEqual(['in no other snapshot']);
    await engine.call('rewind.forget', { id });
    expect(await engine.call('rewind.undos', { folder })).toMatchObject([{ type: 'undo' }]);
  });
});

describe('a fork with the files', () => {
  async function forked() {
    const scene = await rewindScene({ a: '0', b: '0', c: '0', '.gitignore': '.env' });
    const start = await scene.turn(() => scene.write({ b: 'parent' }));
    const workspace = join(scene.scratch, 'fork');
    const fork = await scene.engine.call('forks.createWithFiles', { checkpointId: start, workspace });
    const apply = async (ticked?) =>
      scene.run(await scene.plan({ type: 'apply', sessionId: fork.sessionId }), ticked);
    return { ...scene, workspace, fork, apply };
  }

  test('offers to drop what only the parent changed, and warns of another commit', async () => {
    const { folder, fork, plan, apply, read } = await forked();
    expect(told(await apply())).toEqual([
      'b: It changed only in the original folder, after the step that was forked.',
    ]);
    userGit(folder, 'commit', '-qam', 'Damage');
    expect((await plan({ type: 'apply', sessionId: fork.sessionId })).warnings).toEqual([
      expect.stringContaining('Another commit'),
    ]);
    expect(told(await apply(['b']))).toEqual(['replace b']);
    expect(read('b')).toEqual(['0']);
  });

  test('is applied with the same care, as often as it changes, and that can be undone', async () => {
    const { folder, workspace, apply, undo, read } = await forked();
    const before = folderContents(folder);
    writeFiles(workspace, { a: 'fork', b: 'fork', new: 'fork', '.env': 'fork' });
    rmSync(join(workspace, 'c'));
    expect(told(await apply())).toEqual([
      'replace a',
      'delete c',
      'create new',
      'b: It has also been changed in the original folder.',
      '.env: It is missing, and there is no copy of it: ignored by git.',
    ]);
    writeFiles(workspace, { a: 'again' });
    rmSync(join(workspace, 'new'));
    expect((await apply(['b'])).files.map(({ path }) => path)).toEqual(['a', 'b', 'new']);
    expect(read('a', 'b')).toEqual(['again', 'fork']);
    rmSync(workspace, { recursive: true });
    await expect(apply()).rejects.toThrow('The fork’s folder has gone.');
    await undo();
    await undo();
    expect(folderContents(folder)).toEqual(before);
  });

  test('never rewinds its parent’s folder', async () => {
    const { engine, fork, rewind } = await forked();
    const { rows } = await engine.call('checkpoints.list', { sessionId: fork.sessionId });
    await expect(rewind(rows[0].id)).rejects.toThrow('no snapshot of its own');
  });
});

test('what may be a moved file that no snapshot holds is skipped, wherever it has gone since', async () => {
  const { folder, turn, plan, rewind, write, remove, read } = await rewindScene({
    '.gitignore': '.env\n',
    '.env': 'KEY=1\n',
  });
  const move = (from, to) => () => renameSync(join(folder, from), join(folder, to));
  const start = await turn(move('.env', 'config.env'));
  await turn(move('config.env', 'settings.env'));
  await turn(() => write({ stray: 'x' }));
  expect(told(await rewind(start))).toEqual([
    'delete stray',
    'settings.env: It appeared just as a file or folder that no snapshot holds disappeared, so it may be the only copy of that.',
    '.env: It is missing, and there is no copy of it: ignored by git.',
  ]);
  expect(read('settings.env')).toEqual(['KEY=1\n']);

  remove('.git');
  expect((await plan({ type: 'rewind', checkpointId: start })).warnings).toEqual([
    expect.stringContaining('repository has gone'),
  ]);
});
