import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { areSnapshotsOn } from '#core/features/snapshots/switch.ts';
import { putSetting, withCatalog } from '#core/library/snapshots/catalog.ts';
import { folderContents } from '#testing/folder-contents.ts';
import { snapshotScene } from '#testing/snapshot-scene.ts';
import { userGit, writeFiles } from '#testing/snapshots.ts';
import { forkFolderOf } from './record.ts';

const FILES = {
  '.gitignore': '.env\nnode_modules\n',
  '.env': 'KEY=1',
  'src/tax.js': 'a\r\n',
  'migrations/1.sql': 'create',
};

/** A session whose second step does damage. */
async function damaged({ git = true, prepare = (_folder: string): unknown => null } = {}) {
  const scene = await snapshotScene(FILES, { git });
  const { claude, folder, engine, scratch } = scene;
  await claude.prompt('Go');
  const checkpointId = await claude.tool('prepare', () => prepare(folder));
  const before = folderContents(folder);
  await claude.tool('rm -r migrations', () => rmSync(join(folder, 'migrations'), { recursive: true }));
  await claude.answer('Done');
  await scene.sync();
  const workspace = join(scratch, 'retry');
  const fork = (input = {}) => engine.call('forks.createWithFiles', { checkpointId, workspace, ...input });
  const worktrees = () => userGit(folder, 'worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm);
  return { ...scene, checkpointId, before, workspace, fork, worktrees };
}

test.each([true, false])('the folder is as it was after the step, to the byte (git: %s)', async (git) => {
  const { fork, before, workspace, folder, head, library } = await damaged({
    git,
    prepare(root) {
      writeFiles(root, {
        'run.sh': '#!',
        key: 'k',
        'bin/data': Uint8Array.of(0, 255, 10),
        '-odd "name"\n': '',
      });
      writeFileSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.of(0xff)]), 'not UTF-8');
      chmodSync(join(root, 'run.sh'), 0o775);
      chmodSync(join(root, 'key'), 0o400);
      symlinkSync('/nowhere', join(root, 'out'));
      symlinkSync('src', join(root, 'source'));
      mkdirSync(join(root, 'empty/inner'), { recursive: true });
    },
  });
  const original = folderContents(folder);
  const made = await fork();
  expect(made).toMatchObject({
    workspace,
    original: folder,
    commit: head,
    omitted: [{ path: '.env', reason: 'ignored' }],
  });
  const { '.env': _ignored, ...expected } = before;
  expect(folderContents(workspace)).toEqual(expected);
  expect(folderContents(folder)).toEqual(original);
  expect(existsSync(join(workspace, '.git'))).toBe(git);
  expect(made.resume).toContain(workspace);
  expect(forkFolderOf(library, made.sessionId)).toMatchObject({
    folder: workspace,
    original: folder,
    exists: true,
    base: { root: folder },
  });
  expect(areSnapshotsOn(library, workspace)).toBe(true);
});

test("the worktree is at the commit of that time, and runs none of the project's hooks or filters", async () => {
  const { fork, folder, workspace, head, scratch, worktrees } = await damaged({
    prepare: (root) => writeFiles(root, { 'src/tax.js': 'b', '.gitattributes': '*.js filter=mark' }),
  });
  userGit(folder, 'commit', '-qam', 'Later');
  const mark = `touch '${join(scratch, 'ran')}'`;
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change'])
    writeFileSync(join(folder, '.git/hooks', hook), `#!/bin/sh\n${mark}`, { mode: 0o755 });
  for (const name of ['filter.mark.smudge', 'filter.mark.clean', 'core.fsmonitor'])
    userGit(folder, 'config', name, `${mark}; cat`);
  await fork();
  expect(existsSync(join(scratch, 'ran'))).toBe(false);
  userGit(folder, 'config', '--unset', 'core.fsmonitor');
  expect(worktrees()).toEqual([folder, workspace]);
  expect(userGit(workspace, 'rev-parse', 'HEAD', '--abbrev-ref', 'HEAD')).toBe(`${head}\nHEAD`);
  expect(userGit(workspace, 'status', '--short')).toBe('M src/tax.js\n?? .gitattributes');
});

test('it is a plain folder once the repository has gone, and is named after the original', async () => {
  const { fork, folder } = await damaged();
  rmSync(folder, { recursive: true });
  for (const number of [1, 2])
    expect(await fork({ workspace: undefined })).toMatchObject({
      workspace: `${folder}-fork-${number}`,
      commit: null,
    });
  expect(readFileSync(`${folder}-fork-2/migrations/1.sql`, 'utf8')).toBe('create');
});

test('an agent that worked in a subfolder does so in the fork, and in its fork', async () => {
  const { engine, folder, play, sync, scratch } = await snapshotScene(FILES);
  const checkpointId = await play({ folder: join(folder, 'src') }).prompt('Go');
  await sync();
  const { sessionId } = await engine.call('forks.createWithFiles', { checkpointId });
  const { head } = await engine.call('sessions.get', { id: sessionId });
  const plan = await engine.call('forks.plan', { checkpointId: head.id, withFiles: true });
  expect(plan.cwd).toBe(join(scratch, 'app-fork-2', 'src'));
});

test('a place that is taken, or a step without a snapshot, is refused', async () => {
  const { fork, scratch, folder, claude, sync, workspace } = await damaged();
  const [empty, link] = [join(scratch, 'empty'), join(scratch, 'link')];
  mkdirSync(empty);
  symlinkSync(empty, link);
  symlinkSync(folder, join(scratch, 'to-app'));
  symlinkSync(join(scratch, 'nothing'), join(scratch, 'dangling'));
  for (const taken of [link, folder, scratch, join(scratch, 'dangling'), join(scratch, 'library.sqlite')])
    await expect(fork({ workspace: taken })).rejects.toThrow('already exists');
  await expect(fork({ workspace: join(scratch, 'to-app/inner') })).rejects.toThrow('in the original folder');
  const library = join(scratch, 'library.sqlite');
  await expect(fork({ workspace: `${library}.snapshots/new` })).rejects.toThrow('belongs to the library');
  await expect(fork({ path: library })).rejects.toThrow('can only be written to');
  const checkpointId = await claude.prompt('More', { snapshot: 'late' });
  await sync();
  await expect(fork({ checkpointId })).rejects.toThrow(/no snapshot.*It was late/);
  expect([readdirSync(empty), existsSync(workspace)]).toEqual([[], false]);
  await fork({ workspace: empty });
  expect(readdirSync(empty)).toContain('migrations');
});

test('a failure leaves nothing, and of two at once only one gets the folder', async () => {
  const { fork, scratch, claudeHome, folder, workspace, worktrees, library, engine } = await damaged();
  const { path } = await fork({ workspace: join(scratch, 'a/first') });
  const entries = readdirSync(scratch);
  // The transcript cannot be written, which shows only once the folder is made.
  writeFileSync(join(path, '..').replace(/a-first$/, 'b-c-second'), '');
  await expect(fork({ workspace: join(scratch, 'b/c/second') })).rejects.toThrow(claudeHome);
  expect(readdirSync(scratch)).toEqual(entries);
  expect(areSnapshotsOn(library, join(scratch, 'b/c/second'))).toBe(false);

  const outcomes = await Promise.allSettled([fork(), fork()]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(readdirSync(scratch).sort()).toEqual([...entries, 'retry'].sort());
  expect(worktrees()).toEqual([folder, join(scratch, 'a/first'), workspace]);
  expect(userGit(workspace, 'status', '--short')).toBe('');
  expect((await engine.call('sessions.list', {})).total).toBe(3);
});

test('a resume command must take the fork to its folder', async () => {
  const { fork, engine, folder, workspace, claude, checkpointId } = await damaged();
  const { storeId } = await engine.call('resume.get', { sessionId: claude.sessionId });
  const set = (place) => engine.call('resume.set', { storeId, command: 'claude', folder: place });
  await set(folder);
  expect((await engine.call('forks.plan', { checkpointId, withFiles: true })).launch).toBeNull();
  const { sessionId } = await fork();
  await expect(engine.call('resume.start', { sessionId })).rejects.toThrow(`This fork works in ${workspace}`);
  await set('{cwd}');
  expect((await engine.call('resume.get', { sessionId })).launch.folder).toBe(workspace);
});

describe('removing the folder', () => {
  async function forked(git = true) {
    const scene = await damaged({ git });
    const { sessionId } = await scene.fork();
    const plan = () => scene.engine.call('forks.planFolderRemoval', { sessionId });
    const remove = ({ stamp }) => scene.engine.call('forks.removeFolder', { sessionId, stamp });
    return { ...scene, sessionId, plan, remove };
  }

  test('names all that would be lost, and stops if there is more', async () => {
    const { workspace, folder, plan, remove, worktrees, engine, sessionId } = await forked();
    expect(await plan()).toMatchObject({ changed: [], omitted: [], commits: [] });
    writeFiles(workspace, { 'src/tax.js': 'fixed', 'node_modules/a': '' });
    userGit(workspace, 'commit', '-qam', 'Fix the tax');
    symlinkSync(folder, join(workspace, 'original'));
    const seen = await plan();
    expect(seen).toMatchObject({
      changed: ['original', 'src/tax.js'],
      omitted: [{ path: 'node_modules' }],
      commits: [expect.stringMatching(/^\w+ Fix the tax$/)],
    });
    writeFiles(workspace, { 'src/tax.js': 'FIXED' });
    await expect(remove(seen)).rejects.toThrow('had changed');

    userGit(workspace, 'branch', 'kept');
    const [last, original] = [await plan(), folderContents(folder)];
    expect(last.commits).toEqual([]);
    await remove(last);
    expect([existsSync(workspace), worktrees(), folderContents(folder)]).toEqual([false, [folder], original]);
    expect(await engine.call('forks.folder', { sessionId })).toMatchObject({ exists: false });
    await expect(remove(last)).rejects.toThrow('no longer here');
  });

  test('names what is only staged, and the step can be forked again under a small cap', async () => {
    const { workspace, plan, remove, fork, library } = await forked();
    writeFiles(workspace, { staged: 'precious' });
    userGit(workspace, 'add', 'staged');
    rmSync(join(workspace, 'staged'));
    expect((await plan()).changed).toEqual(['staged']);
    await remove(await plan());
    withCatalog(library, (catalog) => putSetting(catalog, 'capBytes', 1));
    expect(await fork()).toMatchObject({ workspace });
  });

  test('names every file once the parent is deleted, and the folder outlives its fork', async () => {
    const { workspace, plan, engine, claude, sessionId, library } = await forked();
    await engine.call('sessions.delete', { ids: [claude.sessionId] });
    expect((await plan()).changed).toEqual(['.gitignore', 'migrations/1.sql', 'src/tax.js']);
    await engine.call('sessions.delete', { ids: [sessionId] });
    expect([forkFolderOf(library, sessionId), existsSync(workspace)]).toEqual([null, true]);
  });

  test('names a repository that was made in a plain folder', async () => {
    const { workspace, plan } = await forked(false);
    userGit(workspace, 'init');
    expect((await plan()).omitted).toMatchObject([{ path: '.git' }]);
  });

  test('names a repository that was made around files that a snapshot already holds', async () => {
    const { workspace, plan, remove } = await forked();
    const seen = await plan();
    userGit(join(workspace, 'src'), 'init');
    expect((await plan()).omitted).toEqual([{ path: 'src/.git', isFolder: true, reason: 'repository' }]);
    await expect(remove(seen)).rejects.toThrow('had changed');
  });

  test('refuses a folder that is in use, locked or not the one that was made', async () => {
    const { workspace, folder, plan, remove, play, sync, engine, claude } = await forked();
    const seen = await plan();
    await expect(engine.call('forks.planFolderRemoval', { sessionId: claude.sessionId })).rejects.toThrow(
      'made no folder',
    );
    const agent = play({ folder: workspace });
    await agent.prompt('Work');
    await sync();
    await expect(remove(seen)).rejects.toThrow('is working');
    await agent.answer('Done');
    await sync();
    userGit(folder, 'worktree', 'lock', workspace);
    await expect(remove(seen)).rejects.toThrow('locked');
    renameSync(workspace, `${workspace}-moved`);
    symlinkSync(`${workspace}-moved`, workspace);
    await expect(remove(seen)).rejects.toThrow('no longer here');
    rmSync(workspace);
    mkdirSync(workspace);
    await expect(remove(seen)).rejects.toThrow('no longer here');
  });
});
