import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_FILE_BYTES } from '#shared/model/snapshot.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { commitAll, userGit, writeFiles } from '#testing/snapshots.ts';
import { diffSnapshots, listFiles, patchesBetween, readBlobs } from './contents.ts';
import { otherSpellings } from './letter-case.ts';
import { bytesOf, nameFrom, onDisk } from './names.ts';
import { findSnapshot, isCaptured } from './snapshot.ts';
import { turnOn } from './switch.ts';
import { takeSnapshot } from './take.ts';

function project(files = {}) {
  const [folder, library] = [scratchFolder(), { path: join(scratchFolder(), 'library.sqlite') }];
  writeFiles(folder, files);
  const at = (path) => join(folder, path);
  return { folder, library, at, take: (options?) => takeSnapshot(library, folder, options) };
}

async function textsOf(snapshot) {
  const files = await listFiles(snapshot);
  const blobs = await readBlobs(
    snapshot,
    files.map(({ blob }) => blob),
  );
  return Object.fromEntries(files.map(({ path }, index) => [path, blobs[index].toString('latin1')]));
}

const changesIn = async (before, after) =>
  (await diffSnapshots(before, after)).changes.map(({ change, path }) => `${change} ${path}`);
const omissionsOf = ({ omitted }) => omitted.map(({ path, reason }) => `${reason} ${path}`);

test('keeps bytes, modes, links, empty folders and odd names, whatever the attributes say', async () => {
  const files = {
    '.gitattributes': '* text=auto eol=lf ident\n*.u working-tree-encoding=UTF-16\n',
    'crlf.txt': 'a\r\n$Id: x $\r\n',
    'a.u': 'odd',
    ':(top)*\n"x\\': 'name',
    'bin/run': '#!',
    secret: '',
  };
  const { folder, library, at, take } = project(files);
  const odd = nameFrom(Buffer.from([0xc3, 0xa9, 0xff, 0xe2, 0x82]));
  expect([...bytesOf(odd)]).toEqual([0xc3, 0xa9, 0xff, 0xe2, 0x82]);
  fs.writeFileSync(onDisk(folder, odd), Buffer.from([0, 255]));
  fs.chmodSync(at('bin/run'), 0o750);
  fs.chmodSync(at('secret'), 0o600);
  fs.symlinkSync('/nowhere', at('link'));
  fs.mkdirSync(at('empty/inner'), { recursive: true });

  const snapshot = await take();
  expect(await textsOf(snapshot)).toEqual({ ...files, [odd]: '\0\xff', link: '/nowhere' });
  const stored = Object.fromEntries((await listFiles(snapshot)).map((file) => [file.path, file]));
  expect(stored).toMatchObject({
    'bin/run': { permissions: 0o750 },
    secret: { permissions: 0o600 },
    link: { isLink: true },
  });
  expect(snapshot).toMatchObject({ head: null, omitted: [], emptyFolders: ['empty/inner'] });
  expect(findSnapshot(library, snapshot.id)).toEqual(snapshot);

  fs.chmodSync(at('secret'), 0o640);
  expect(await changesIn(snapshot, await take())).toEqual(['modified secret']);
});

test('lists what it leaves out, and holds what the user tracks although it is ignored', async () => {
  const { folder, at, take } = project({ 'dist/kept.js': 'kept', 'a.js': 'a' });
  const head = commitAll(folder);
  writeFiles(folder, {
    '.gitignore': 'dist/\nnode_modules/\n*.log\n',
    '.git/info/exclude': '.env\n',
    '.env': 'KEY',
    'dist/built.js': '',
    'node_modules/x/index.js': '',
    'logs/today.log': '',
    'vendor/lib/file': '',
    '.GIT': '',
    big: Buffer.alloc(MAX_FILE_BYTES + 1),
  });
  userGit(at('vendor/lib'), 'init', '-q');

  const snapshot = await take();
  expect(snapshot.head).toBe(head);
  expect(Object.keys(await textsOf(snapshot))).toEqual(['.gitignore', 'a.js', 'dist/kept.js']);
  expect(omissionsOf(snapshot)).toEqual(
    [
      'ignored .env',
      'unsupported .GIT',
      'large big',
      'ignored dist/built.js',
      'ignored logs/today.log',
      'ignored node_modules',
      'repository vendor/lib',
    ].sort((left, right) => (left.split(' ')[1] < right.split(' ')[1] ? -1 : 1)),
  );
  expect(omissionsOf(await take())).toEqual(omissionsOf(snapshot));
  const captured = ['a.js', 'absent.log', 'node_modules/y', '.env', '.git/config'].map((path) =>
    isCaptured(snapshot, path),
  );
  expect(captured).toEqual([true, true, false, false, false]);

  const forced = await take({
    force: ['.env', 'big', 'vendor/lib/file', 'node_modules/y', '../out', 'node_modules/x'],
  });
  expect(forced.forced).toEqual(['.env', 'big', 'vendor/lib/file', 'node_modules/y']);
  expect(await textsOf(forced)).toMatchObject({ '.env': 'KEY', 'vendor/lib/file': '' });
  expect((await take()).tree).toBe(snapshot.tree);
});

test('a file that becomes ignored or too large is not taken for deleted', async () => {
  const { folder, take } = project({ 'a.txt': 'a', grows: 'b' });
  const before = await take();
  writeFiles(folder, { '.gitignore': '*.txt\n', grows: Buffer.alloc(MAX_FILE_BYTES + 1) });
  const after = await take();
  expect(await diffSnapshots(before, after)).toMatchObject({
    changes: [{ path: '.gitignore' }],
    unknown: ['a.txt', 'grows'],
  });
  expect([...(await patchesBetween(before, after)).keys()]).toEqual(['.gitignore']);
  writeFiles(folder, { '.gitignore': '' });
  expect(await textsOf(await take())).toHaveProperty(['a.txt'], 'a');
});

test('the first pattern of an ignore file counts after a byte-order mark, as it does for git', async () => {
  const settings = scratchFolder();
  vi.stubEnv('XDG_CONFIG_HOME', settings);
  onTestFinished(() => void vi.unstubAllEnvs());
  writeFiles(settings, { 'git/ignore': '\ufeff*.log\r\n' });
  const { folder, take } = project({ 'a.js': 'a' });
  commitAll(folder);
  writeFiles(folder, { '.git/info/exclude': '\ufeff.env\r\n', '.env': 'KEY', 'a.log': '' });
  expect(omissionsOf(await take())).toEqual(['ignored .env', 'ignored a.log']);
});

test('follows an ignore file that ignores itself', async () => {
  const { folder, take } = project({ '.gitignore': '*', a: 'a' });
  await take();
  expect(omissionsOf(await take())).toEqual(['ignored .gitignore', 'ignored a']);
  writeFiles(folder, { '.gitignore': '.gitignore' });
  expect(await textsOf(await take())).toEqual({ a: 'a' });
  for (const rules of ['', '*']) {
    writeFiles(folder, { '.gitignore': rules });
    await take();
  }
  fs.rmSync(join(folder, '.gitignore'));
  expect(await textsOf(await take())).toEqual({ a: 'a' });
});

test('follows files and folders that swap kinds, and its patch does the same with git apply', async () => {
  const files = {
    file: '1\n',
    'folder/a': '2\n',
    'linked/b': '3\n',
    swap: '4\n',
    text: 'x\ny\n',
    'gone/c': '5\n',
  };
  const { folder, at, take } = project(files);
  const before = await take();
  for (const path of ['file', 'folder', 'linked', 'swap', 'gone/c']) fs.rmSync(at(path), { recursive: true });
  writeFiles(folder, {
    'file/b': 'in\n',
    folder: Buffer.from([0, 1]),
    text: Buffer.from('x\n\xff\ndiff --git a\n', 'latin1'),
  });
  fs.symlinkSync('file', at('linked'));
  fs.symlinkSync('text', at('swap'));
  const after = await take();
  expect(after.emptyFolders).toEqual(['gone']);
  expect(await changesIn(before, after)).toEqual([
    'deleted file',
    'added file/b',
    'added folder',
    'deleted folder/a',
    'deleted gone/c',
    'added linked',
    'deleted linked/b',
    'modified swap',
    'modified text',
  ]);
  expect((await diffSnapshots(before, after)).changes.at(-1)).toMatchObject({ added: 2, removed: 1 });

  const copy = project(files);
  const start = await copy.take();
  const input = Buffer.concat([...(await patchesBetween(start, after)).values()]);
  execFileSync('git', ['apply'], { cwd: copy.folder, input, stdio: 'pipe' });
  expect((await copy.take()).tree).toBe(after.tree);
  expect([...(await patchesBetween(before, after, { paths: ['file'] })).keys()]).toEqual(['file']);
});

test('sees a change that keeps a file’s size and time', async () => {
  const { at, take } = project();
  for (const text of ['one', 'two', 'six']) {
    fs.writeFileSync(at('a'), text);
    fs.utimesSync(at('a'), 1000, 1000);
    expect(await textsOf(await take())).toEqual({ a: text });
  }
});

test('leaves the user’s repository alone, and runs none of its programs', async () => {
  const { folder, at, take } = project({ '.gitattributes': '* filter=mark\n', a: 'a' });
  commitAll(folder);
  const marker = join(scratchFolder(), 'ran');
  const program = join(scratchFolder(), 'mark');
  fs.writeFileSync(program, `#!/bin/sh\ntouch '${marker}'\ncat`, { mode: 0o755 });
  fs.mkdirSync(at('.git/hooks'), { recursive: true });
  fs.copyFileSync(program, at('.git/hooks/post-index-change'));
  for (const name of ['core.fsmonitor', 'filter.mark.clean']) userGit(folder, 'config', name, `'${program}'`);
  vi.stubEnv('GIT_INDEX_FILE', at('.git/index'));
  vi.stubEnv('GIT_OBJECT_DIRECTORY', at('.git/objects'));
  const listing = () =>
    fs
      .readdirSync(at('.git'), { recursive: true })
      .map((name) => [name, fs.statSync(at(`.git/${name}`)).ctimeMs]);
  const untouched = listing();
  await take();
  writeFiles(folder, { a: 'changed' });
  expect(await textsOf(await take())).toMatchObject({ a: 'changed' });
  vi.unstubAllEnvs();
  expect(listing()).toEqual(untouched);
  expect(fs.existsSync(marker)).toBe(false);
});

test('a new spelling of a name takes the place of the old, for disks that ignore case', () => {
  const indexed = ['readme', 'src/a', 'src/b', 'e\u0301', 'same'];
  expect(otherSpellings(indexed, ['README', 'Src/a', '\u00e9', 'same', 'new'])).toEqual([
    'readme',
    'src/a',
    'e\u0301',
  ]);
});

test('starts afresh when its index is damaged', async () => {
  const { folder, take } = project({ a: 'a' });
  const { gitDir } = await take();
  for (const name of fs.readdirSync(gitDir).filter((each) => each.startsWith('sharedindex')))
    fs.rmSync(join(gitDir, name));
  writeFiles(folder, { b: 'b' });
  expect(await textsOf(await take())).toEqual({ a: 'a', b: 'b' });
});

test('honours the ignore file of the user’s own settings, from when it changes', async () => {
  const { take } = project({ '.DS_Store': '', a: 'a' });
  expect(omissionsOf(await take())).toEqual([]);
  writeFiles(homedir(), { '.gitconfig': '[core]\nexcludesFile = ~/ignored\n', ignored: '.DS_Store' });
  expect(omissionsOf(await take())).toEqual(['ignored .DS_Store']);
  writeFiles(homedir(), { ignored: '' });
  expect(omissionsOf(await take())).toEqual([]);
});

test('many files go into few packs, with progress', async () => {
  const { take } = project(
    Object.fromEntries(Array.from({ length: 2600 }, (_, index) => [index, `file ${index}`])),
  );
  const onProgress = vi.fn();
  const snapshot = await take({ onProgress });
  expect(onProgress.mock.calls).toEqual([
    [0, 2600],
    [2500, 2600],
  ]);
  expect(await listFiles(snapshot)).toHaveLength(2600);
  expect(fs.readdirSync(join(snapshot.gitDir, 'objects', 'pack')).length).toBeLessThan(10);
});

test('snapshots that are taken at once all succeed', async () => {
  const { take } = project({ a: 'a' });
  const snapshots = await Promise.all([take(), take(), take()]);
  expect(new Set(snapshots.map(({ tree }) => tree)).size).toBe(1);
});

test('leaves out a library that lies in the workspace', async () => {
  const { folder, at } = project({ a: 'a', 'data/library.sqlite': '' });
  const snapshot = await takeSnapshot({ path: at('data/library.sqlite') }, folder);
  expect(omissionsOf(snapshot)).toEqual([
    'library data/library.sqlite',
    'library data/library.sqlite.snapshots',
  ]);
});

test('refuses a home or root folder, and says when there is no git', async () => {
  const { library, folder } = project();
  for (const wide of [homedir(), '/']) await expect(turnOn(library, wide)).rejects.toThrow('home or root');
  vi.stubEnv('PATH', scratchFolder());
  await expect(turnOn(library, folder)).rejects.toThrow('Snapshots need git');
  vi.unstubAllEnvs();
});
