import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderContents } from '#testing/folder-contents.ts';
import { rewindScene } from '#testing/rewind-scene.ts';
import { FIXTURES, scratchFolder } from '#testing/scratch.ts';
import { writeFiles } from '#testing/snapshots.ts';
import { planFor } from './plan.ts';
import { rewindIntent } from './rewind-intent.ts';
import { writeChanges } from './write.ts';

/** Stands in for a disk that ignores case. The alias is a hard link that is not listed, and goes with its file. */
const disk = vi.hoisted(() => ({ alias: null as { name: string; of: string } | null }));
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return {
    ...fs,
    readdirSync: (path, options) =>
      fs.readdirSync(path, options).filter((name) => String(name) !== disk.alias?.name),
    unlinkSync(path) {
      fs.unlinkSync(path);
      if (!disk.alias || !String(path).endsWith(disk.alias.of)) return;
      fs.unlinkSync(String(path).replace(disk.alias.of, disk.alias.name));
      disk.alias = null;
    },
  };
});

test.runIf(process.platform === 'linux')(
  'a change of case is rewound where both spellings lead to one file',
  async () => {
    const { folder, turn, rewind } = await rewindScene({ readme: 'the only copy' });
    const before = folderContents(folder);
    const start = await turn(() => {
      linkSync(join(folder, 'readme'), join(folder, 'README'));
      disk.alias = { name: 'readme', of: 'README' };
    });
    expect((await rewind(start)).files).toEqual([
      { path: 'README', action: 'delete' },
      { path: 'readme', action: 'create' },
    ]);
    expect(folderContents(folder)).toEqual(before);
  },
);

test('what changes between saving and writing is left as it is', async () => {
  const { scratch, folder, library, turn, write, remove } = await rewindScene({
    edited: '0',
    gone: '0',
    'src/a': '0',
    calm: '0',
  });
  const start = await turn(
    () => (write({ edited: '1', added: '1', 'src/a': '1', 'src/b': '1', calm: '1' }), remove('gone')),
  );
  const plan = await planFor(library, await rewindIntent(library, start));

  write({ edited: '2', added: '2', gone: '2' });
  renameSync(join(folder, 'src'), join(scratch, 'outside'));
  symlinkSync(join(scratch, 'outside'), join(folder, 'src'));
  const [inside, outside] = [folderContents(folder), folderContents(join(scratch, 'outside'))];
  const failures = await writeChanges(plan, plan.files, {
    root: folder,
    temporary: '.tmp',
    folderModes: new Map(),
  });

  const [late, link] = ['It changed just before it was to be written.', 'src is not a folder.'];
  expect(Object.fromEntries(failures)).toEqual({
    edited: late,
    added: late,
    gone: late,
    'src/a': link,
    'src/b': link,
  });
  expect(folderContents(folder)).toEqual({ ...inside, calm: inside.calm.replace(/1$/, '0') });
  expect(folderContents(join(scratch, 'outside'))).toEqual(outside);
});

test.runIf(process.platform !== 'win32')(
  'a file that may not be read or replaced is named, and the rest are done',
  async () => {
    const home = scratchFolder();
    vi.stubEnv('HOME', home).stubEnv('XDG_CONFIG_HOME', home);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { scratch, folder, library, engine, turn, plan, read } = await rewindScene(
      { 'locked/a': '0', secret: '0', z: '0' },
      { git: false },
    );
    const checkpointId = await turn(() => writeFiles(folder, { 'locked/a': '1', secret: '1', z: '1' }));
    const { request, files } = await plan({ type: 'rewind', checkpointId });
    library.close();
    await engine.close();
    if (process.getuid() === 0) execFileSync('chown', ['-R', '65534', scratch, home]);
    chmodSync(join(folder, 'locked'), 0o555);
    chmodSync(join(folder, 'secret'), 0);
    onTestFinished(() => chmodSync(join(folder, 'locked'), 0o755));

    const input = JSON.stringify({
      request,
      marks: files.flatMap(({ path, mark }) => (path === 'secret' ? [] : mark)),
    });
    const script = join(FIXTURES, '..', 'testing', 'unprivileged-call.ts');
    const reply = JSON.parse(
      String(execFileSync(process.execPath, [script, library.path, 'rewind.run', input])),
    );
    expect(reply).toMatchObject({
      result: {
        files: [{ path: 'z' }],
        skipped: [
          { path: 'locked/a', reason: 'Permission denied.' },
          { path: 'secret', reason: 'It is not saved: could not be read.' },
        ],
      },
    });
    expect(read('locked/a', 'z')).toEqual(['1', '0']);
  },
);
