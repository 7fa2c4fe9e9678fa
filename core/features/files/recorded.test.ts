import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ContentStore } from '#core/library/content/content-store.ts';
import { appliedPatch } from '#core/sources/codex/actions.ts';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { scratchEngine } from '#testing/engine.ts';
import { unpackRecorded } from '#testing/every-store-library.ts';
import { exportBytes } from '#testing/library-contents.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { line, say, scriptedEngine } from '#testing/scripted-source.ts';
import { ask, edit, result, run, session } from '#testing/scripted-steps.ts';

const swap = (before, after) => `@@ -1 +1 @@\n-${before}\n+${after}\n`;
const done = (callId, path, diff) => [
  edit(callId, path, diff),
  { ...result(callId, ''), action: edit(callId, path, diff).action },
];
const brief = ({ files }) =>
  files.map(
    ({ path, change, added, removed, net }) => `${change} ${path} +${added} -${removed}${net ? '' : ' ?'}`,
  );

async function scene(...sessions) {
  const scripted = await scriptedEngine();
  await scripted.feed(...sessions.map((each) => ({ cwd: '/home/dev/app', ...each })));
  const list = async (id, more = {}) => brief(await scripted.engine.call('files.list', { id, ...more }));
  return { ...scripted, list };
}

async function applyWithGit(engine, id, files) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries<string>(files)) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const { base64 } = await engine.call('files.patch', { id });
  execFileSync('git', ['apply'], { cwd: folder, input: Buffer.from(base64, 'base64'), stdio: 'pipe' });
  const paths = execFileSync('find', ['.', '-type', 'f', '-printf', '%P\\0'], {
    cwd: folder,
    encoding: 'utf8',
  });
  return Object.fromEntries(
    paths
      .split('\0')
      .filter(Boolean)
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );
}

test('a step, a turn and a session list their net changes, and only edits that went through count', async () => {
  const { list } = await scene(
    session('run', [
      [ask('Go')],
      done('1', 'src/tax.js', swap('a', 'b')),
      [
        edit('2', 'failed.js', swap('a', 'b')),
        result('2', '', 'error'),
        edit('3', 'denied.js', swap('a', 'b')),
        result('3', '', 'denied'),
      ],
      [ask('More')],
      [...done('4', '/home/dev/app/src/tax.js', swap('b', 'c')), ...done('5', '/etc/hosts', swap('a', 'b'))],
      [...done('6', 'back.js', swap('a', 'b')), ...done('7', 'back.js', swap('b', 'a'))],
      [edit('8', 'waiting.js', swap('a', 'b'))],
    ]),
  );
  expect(await list('run')).toEqual(['modified /etc/hosts +1 -1', 'modified src/tax.js +1 -1']);
  expect(await list('c1')).toEqual(['modified src/tax.js +1 -1']);
  expect(await list('c2')).toEqual([]);
  expect(await list('run', { branch: 0, first: 0, last: 2 })).toEqual(['modified src/tax.js +1 -1']);
  expect(await list('run', { turn: 0 })).toEqual(['modified src/tax.js +1 -1']);
  expect(await list('run', { turn: 5 })).toEqual(['modified /etc/hosts +1 -1', 'modified src/tax.js +1 -1']);
});

test('an edit counts at the step of its result, on the branch where it was allowed', async () => {
  const steps = [
    [edit('1', 'a.js', '@@\n-a\n+b')],
    [result('1', '')],
    { parent: 'c0', items: [result('1', '', 'denied')] },
  ];
  const { list, engine } = await scene(session('run', steps));
  expect([await list('c0'), await list('c1'), await list('run')]).toEqual([[], ['modified a.js +1 -1'], []]);
  expect(await engine.call('files.diff', { of: { id: 'c1' }, path: 'a.js' })).toEqual([
    { hunks: '@@\n-a\n+b', step: 0 },
  ]);
  await expect(engine.call('files.patch', { id: 'c1' })).rejects.toThrow(/No true patch.* a\.js/);
});

test('edits that do not add up say so, and a second write is no new file', async () => {
  const write = (callId, text) => [edit(callId, 'new.js', `+${text}`), result(callId, '')];
  const { list } = await scene(
    session('run', [
      done('1', 'a.js', swap('a', 'b')),
      done('2', 'a.js', swap('x', 'y')),
      write('3', 'one'),
      write('4', 'two'),
    ]),
  );
  expect(await list('run')).toEqual(['modified a.js +2 -2 ?', 'added new.js +1 -0']);
  expect(await list('c3')).toEqual(['modified new.js +1 -0 ?']);
});

test("a subagent's edits count at the step that started it, and a fork's list starts where it does", async () => {
  const start = [
    [ask('Go')],
    done('1', 'a.js', swap('a', 'b')),
    [run('task', 'delegate'), result('task', '')],
  ];
  const parent = { nativeId: 'run' };
  const { list, engine } = await scene(
    session('run', [...start, done('3', 'a.js', swap('b', 'c'))]),
    session('agent', [done('2', 'sub.js', swap('a', 'b'))], {
      parent: { session: parent, relation: 'subagent', callId: 'task' },
    }),
    session('fork', [...start, done('4', 'a.js', swap('b', 'd'))], {
      parent: { session: parent, relation: 'fork', checkpoint: 'c2' },
    }),
  );
  expect(await list('run', { first: 2, last: 2 })).toEqual(['modified sub.js +1 -1']);
  expect((await engine.call('files.history', { id: 'run', path: 'sub.js' })).rows).toMatchObject([
    { by: 'subagent', step: { step: 2 } },
  ]);
  expect(await engine.call('files.diff', { of: { id: 'fork' }, path: 'a.js' })).toMatchObject([
    { hunks: expect.stringContaining('-b\n+d') },
  ]);
  const of = { left: 'run', right: 'fork' };
  expect(brief(await engine.call('files.between', of))).toEqual(['modified a.js +1 -1']);
  expect(await engine.call('files.diff', { of, path: 'a.js' })).toMatchObject([
    { hunks: expect.stringContaining('-c\n+d') },
  ]);
});

test('a long session is summed up without reading its content, and a diff reads only its own steps', async () => {
  const steps = Array.from({ length: 2100 }, (_, index) =>
    done(`${index}`, `${index % 700}.js`, swap(Math.floor(index / 700), Math.floor(index / 700) + 1)),
  );
  const { engine } = await scene(session('run', steps));
  const reads = vi.spyOn(ContentStore.prototype, 'get');
  onTestFinished(() => reads.mockRestore());
  expect(await engine.call('files.totals', { of: [{ id: 'run' }] })).toMatchObject([
    { files: 700, added: 2100 },
  ]);
  expect(reads).not.toHaveBeenCalled();
  expect(await engine.call('files.diff', { of: { id: 'run' }, path: '699.js' })).toMatchObject([
    { hunks: expect.stringContaining('-0\n+3') },
  ]);
  expect(reads).toHaveBeenCalledTimes(3);
});

test('it points to the commands that may have changed more', async () => {
  const commands = ['ls | head', 'cat a > b', 'git status && rm -r migrations'].map((command, index) => [
    run(`${index}`, command),
  ]);
  const { engine } = await scene(
    session('run', [...commands, [run('no', 'rm -rf .'), result('no', '', 'denied')]]),
  );
  const { rows } = await engine.call('files.commands', { id: 'run' });
  expect(rows.map(({ command }) => command)).toEqual(['git status && rm -r migrations', 'cat a > b']);
});

test('search finds the sessions that changed a path, and live ones that share a file are flagged', async () => {
  const changing = (name, path, ago, more = {}) =>
    session(name, [done(name, path, swap('a', 'b'))], {
      title: name,
      lastActivityAt: Date.now() - ago,
      ...more,
    });
  const { engine } = await scene(
    changing('one', 'src/Tax.js', 0),
    changing('two', 'Tax.js', 1000, { cwd: '/home/dev/app/src' }),
    changing('old', 'src/Tax.js', 9e6),
    changing('other', 'b.js', 0),
  );
  const found = async (text) => (await engine.call('files.search', { text })).hits.map(({ title }) => title);
  expect(await found('src/tax.js')).toEqual(['one', 'two', 'old']);
  expect([await found('dev'), await found('%'), await found('"')]).toEqual([[], [], []]);
  expect(await engine.call('files.overlaps', { sessionId: 'one' })).toMatchObject([
    { title: 'two', paths: ['src/Tax.js'] },
  ]);
  expect(await engine.call('files.overlaps', { sessionId: 'old' })).toEqual([]);
});

test('a path goes from the library with the text that named it', async () => {
  const { engine, feed, libraryPath } = await scene(
    session('run', [done('1', 'otter.js', swap('a', 'b'))]),
    session('next', [done('1', 'heron.js', swap('a', 'b'))]),
  );
  await feed({
    ref: { nativeId: 'run' },
    checkpoints: line(1, () => ({ parts: [{ key: 'items', items: [say('Gone')] }] })),
  });
  await engine.call('sessions.delete', { ids: ['next'] });
  expect(readFileSync(libraryPath, 'latin1')).not.toMatch(/otter\.js|heron\.js/);
});

test("git applies the patch of Codex's changes: moves, deletions, odd names and missing last line breaks", async () => {
  const changes = {
    'old name.js': { type: 'update', unified_diff: swap('a', 'b'), move_path: 'lib/né "w".js' },
    'gone.txt': { type: 'delete', content: 'one\ntwo' },
    'emptied.txt': { type: 'update', unified_diff: '@@ -1,1 +0,0 @@\n-a\n' },
    'tab\there': { type: 'add', content: 'x' },
    empty: { type: 'add', content: '' },
    '../outside': { type: 'add', content: 'x' },
  };
  const { engine } = await scene(
    session('run', [[{ ...result('1', ''), action: appliedPatch(changes, null) }]]),
  );
  const after = await applyWithGit(engine, 'run', {
    'old name.js': 'a\n',
    'gone.txt': 'one\ntwo',
    'emptied.txt': 'a\n',
  });
  expect(after).toEqual({ 'lib/né "w".js': 'b\n', 'emptied.txt': '', 'tab\there': 'x', empty: '' });
  expect((await engine.call('files.patch', { id: 'run' })).leftOut).toEqual(['/home/dev/outside']);
});

test("git applies the patch of Claude Code's edits, with the tabs that its record has lost", async () => {
  const root = scratchFolder();
  const file = transcriptIn(root);
  const start = Array.from({ length: 30 }, (_, index) => `\tline ${index};\n`).join('');
  const texts = { 'main.go': start, 'new.txt': 'one\ntwo' };
  let calls = 0;
  const replace = (path, oldString, newString, isLarge = false) => {
    const [id, filePath, before] = [`call-${calls++}`, `/home/dev/app/${path}`, texts[path]];
    texts[path] = before.replace(oldString, newString);
    const { hunks } = structuredPatch(
      '',
      '',
      before.replaceAll('\t', '  '),
      texts[path].replaceAll('\t', '  '),
      '',
      '',
      { context: 3 },
    );
    file.call(id, id, 'Edit', { file_path: filePath, old_string: oldString, new_string: newString });
    file.result(id, 'Done', {
      toolUseResult: {
        filePath,
        oldString,
        newString,
        originalFile: isLarge ? null : before,
        structuredPatch: hunks,
      },
    });
  };
  file.user('Go');
  file.call('write', 'write', 'Write', { file_path: '/home/dev/app/new.txt', content: texts['new.txt'] });
  file.result('write', 'Done');
  replace('main.go', 'line 20;', 'twenty;\n\t\tmore;');
  replace('main.go', '\tline 3;\n', '');
  replace('main.go', 'more', 'less');
  replace('new.txt', 'one', '1');
  const engine = scratchEngine();
  await engine.call('stores.add', { paths: [root] });
  expect(await applyWithGit(engine, SESSION, { 'main.go': start })).toEqual(texts);

  replace('main.go', 'line 12', 'twelve', true);
  await engine.call('stores.sync', {});
  await expect(engine.call('files.patch', { id: SESSION })).rejects.toThrow(/No true patch.* main\.go\./);
});

test('a library of 0.1.0 lists its files before any store is read again, and so does a bundle of it', async () => {
  const libraryPath = scratchLibrary();
  unpackRecorded(libraryPath, scratchFolder());
  const [engine, other, bundle] = [
    scratchEngine({ libraryPath }),
    scratchEngine(),
    join(scratchFolder(), 'bundle.json'),
  ];
  const { hits } = await engine.call('files.search', { text: '.' });
  expect(new Set(hits.map(({ source }) => source))).toEqual(new Set(['claude-code', 'codex', 'mobius']));
  const ids = hits.map(({ sessionId }) => sessionId);
  writeFileSync(bundle, await exportBytes(engine, ids, 'bundle'));
  await other.call('bundles.import', { paths: [bundle] });
  for (const id of ids)
    expect(await other.call('files.list', { id })).toMatchObject({
      files: (await engine.call('files.list', { id })).files,
    });
});
