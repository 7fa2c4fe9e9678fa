import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { addStore } from '#testing/folder-store.ts';
import { exportBytes, libraryContents } from '#testing/library-contents.ts';
import { copyFixture, FIXTURES, scratchFolder } from '#testing/scratch.ts';

const BASIC = '532a7b2a-5147-41e4-a581-640786b49a7e';
const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a fork has the lines up to the cut, without abandoned branches, and its command is quoted', async () => {
  const [root, cwd] = [scratchFolder(), `/home/dev/it's "a" $(b)!`];
  const file = transcriptIn(root, { cwd });
  const kept = [file.user('Start'), file.say('m1', 'One')];
  file.user('Abandoned');
  kept.push(file.user('Again', { parentUuid: kept[1] }));
  file.raw({ type: 'hologram' });
  file.say('m2', 'Past the cut');
  const { engine, steps } = await addStore(root);

  const fork = await engine.call('forks.create', { checkpointId: (await steps(SESSION))[3].id });
  expect(fork.path).toBe(join(dirname(file.path), `${fork.nativeId}.jsonl`));
  expect(linesOf(fork.path).map(({ uuid, sessionId }) => [uuid, sessionId])).toEqual(
    [undefined, ...kept].map((uuid) => [uuid, fork.nativeId]),
  );
  expect(parse(fork.resume)).toEqual([
    'cd',
    cwd,
    { op: '&&' },
    `CLAUDE_CONFIG_DIR=${root}`,
    'claude',
    '--resume',
    fork.nativeId,
  ]);

  // The file itself tells another library where it came from.
  const other = await addStore(root);
  expect(await other.session(fork.nativeId)).toMatchObject({
    title: 'Start (fork)',
    usage: { input: 0, output: 0 },
    parentCheckpointId: (await other.steps(SESSION))[3].id,
  });
});

test.each(['../../escape', BASIC])('a fork cannot have the id %s', async (nativeId) => {
  const { engine, steps } = await addStore(copyFixture('claude-code/root'));
  const checkpointId = (await steps(BASIC))[0].id;
  await expect(engine.call('forks.create', { checkpointId, nativeId })).rejects.toThrow(/UUID|exists/);
});

test('deleted sessions are kept, and are restored byte for byte with all their files', async () => {
  const root = copyFixture('claude-code/root');
  const { engine, sync, sessions } = await addStore(root);
  const before = await libraryContents(engine);
  await expect(engine.call('sessions.restore', { id: BASIC })).rejects.toThrow('still has');
  rmSync(join(root, 'projects'), { recursive: true });
  await sync();

  const written = [];
  for (const { id, kept } of await sessions()) {
    expect(kept).toBe(true);
    written.push(...(await engine.call('sessions.restore', { id })).paths);
  }
  expect(written).toHaveLength(11);
  for (const path of written)
    expect(readFileSync(path, 'utf8')).toBe(
      readFileSync(join(FIXTURES, 'claude-code/root', relative(root, path)), 'utf8'),
    );
  expect(await libraryContents(engine)).toEqual(before);
});

test('a restore writes over nothing', async () => {
  const root = copyFixture('claude-code/root');
  const { engine } = await addStore(root);
  const path = join(root, 'projects', '-home-dev-project', `${BASIC}.jsonl`);
  const output = path.replace('.jsonl', '/tool-results/b1e321byg.txt');
  rmSync(path);
  writeFileSync(output, 'Mine');
  writeFileSync(`${path}.zst`, '');
  await expect(engine.call('sessions.restore', { id: BASIC })).rejects.toThrow('already exists');
  expect(existsSync(path)).toBe(false);
  rmSync(`${path}.zst`);
  expect((await engine.call('sessions.restore', { id: BASIC })).paths).toEqual([path]);
  expect(readFileSync(output, 'utf8')).toBe('Mine');
});

test('a native export is the transcript, and reads back under any name', async () => {
  const original = join(FIXTURES, 'claude-code/root/projects/-home-dev-project', `${BASIC}.jsonl`);
  const renamed = join(scratchFolder(), 'my export.jsonl');
  cpSync(original, renamed);
  const { engine, steps } = await addStore(renamed);
  expect((await exportBytes(engine, BASIC, 'native')).equals(readFileSync(original))).toBe(true);

  const { id: checkpointId } = (await steps(BASIC))[4];
  expect((await exportBytes(engine, checkpointId, 'native')).toString().trim().split('\n').at(-1)).toContain(
    'Fixed: sum now adds.',
  );
  const path = join(dirname(renamed), 'retry.jsonl');
  const fork = await engine.call('forks.create', { checkpointId, path });
  expect(parse(fork.resume).slice(-3)).toEqual(['claude', '--resume', path]);
});
