import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launcherPath } from '#core/host/launcher/launcher.ts';
import { HOOKS } from '#core/sources/hooks.ts';
import { SOURCES } from '#core/sources/registry.ts';
import { scratchEngine } from '#testing/engine.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';

function setUp(env = {}) {
  const home = scratchFolder();
  const options = {
    libraryPath: scratchLibrary(),
    machine: { home, env, platform: process.platform },
    command: { executable: '/node', script: '/first/stepback.js' },
  };
  const engine = scratchEngine(options);
  async function change(how, source = 'claude-code') {
    const plan = await engine.call('agents.planHook', { source, change: how });
    await engine.call('agents.changeHook', { source, change: how, token: plan.token });
    return plan;
  }
  const status = async () => (await engine.call('agents.get', { source: 'claude-code' })).hook;
  const file = join(home, '.claude', 'settings.json');
  const save = (content) => (
    mkdirSync(join(home, '.claude'), { recursive: true }),
    writeFileSync(file, content)
  );
  return { home, options, engine, change, status, file, save };
}

test('the hooks that load alone are those of the sources', async () => {
  const loaded = await Promise.all([...HOOKS].map(async ([name, load]) => [name, await load()]));
  expect(loaded).toEqual(SOURCES.filter(({ hook }) => hook).map(({ name, hook }) => [name, hook]));
});

test('a plan writes nothing, a second install changes nothing, and an uninstall leaves nothing', async () => {
  const { home, engine, change, status } = setUp();
  await engine.call('agents.planHook', { source: 'claude-code', change: 'install' });
  expect(readdirSync(home)).toEqual([]);
  expect(await change('install')).toMatchObject({
    effect: 'create',
    diff: expect.stringMatching(/^@@ -0,0 \+1,16 @@\n\+\{/),
  });
  expect(await change('install')).toMatchObject({ effect: 'none', diff: '' });
  expect(await status()).toMatchObject({ installed: true, problem: null });
  expect(await change('uninstall')).toMatchObject({ effect: 'delete' });
  expect(await change('uninstall')).toMatchObject({ effect: 'none' });
  expect(readdirSync(home)).toEqual([]);
});

test.each([null, '{ }', '{"hooks": {}}', '{\n  "hooks": {\n    "Stop": []\n  }\n}\n'])(
  'the parts come and go in any order, and leave %j as it was',
  async (original) => {
    const { home, engine, status, file, save } = setUp();
    if (original !== null) save(original);
    async function change(how, parts) {
      const wanted = { source: 'claude-code', change: how, parts };
      const { token } = await engine.call('agents.planHook', wanted);
      await engine.call('agents.changeHookParts', { ...wanted, token });
    }
    const orders = [
      ['approvals', 'snapshots'],
      ['snapshots', 'approvals'],
    ];
    for (const [coming, [first, second]] of orders.flatMap((one) => orders.map((other) => [one, other]))) {
      for (const part of coming) await change('install', [part]);
      await change('uninstall', [first]);
      expect(await status()).toMatchObject({
        installed: second === 'approvals',
        snapshots: second === 'snapshots',
      });
      await change('uninstall', [second]);
      expect(original === null ? readdirSync(home) : readFileSync(file, 'utf8')).toEqual(original ?? []);
    }
  },
);

test('a linked file stays linked, and keeps its mode and bytes', async () => {
  const { home, change, file } = setUp();
  const [real, original] = [join(home, 'dotfile.json'), '\uFEFF{\r\n\t"model": "é"\r\n}'];
  writeFileSync(real, original);
  chmodSync(real, 0o664);
  mkdirSync(join(home, '.claude'));
  symlinkSync('../dotfile.json', file);
  await change('install');
  expect(readFileSync(real, 'utf8')).toContain('\r\n\t\t"PermissionRequest"');
  await change('uninstall');
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual([original, 0o664]);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
});

test("each agent's own variable moves its file", async () => {
  const folder = scratchFolder();
  const { home, change } = setUp({ CLAUDE_CONFIG_DIR: folder, CODEX_HOME: folder });
  await change('install');
  await change('install', 'codex');
  expect([readdirSync(folder), readdirSync(home)]).toEqual([['hooks.json', 'settings.json'], []]);
});

test('each of two profiles gets back what it had', async () => {
  const env = { CLAUDE_CONFIG_DIR: '' };
  const { change, file, save } = setUp(env);
  const other = scratchFolder();
  save('{ }');
  for (const how of ['install', 'uninstall']) {
    for (env.CLAUDE_CONFIG_DIR of ['', other]) await change(how);
  }
  expect([readFileSync(file, 'utf8'), readdirSync(other)]).toEqual(['{ }', []]);
});

test('only the change that was shown is made', async () => {
  const { engine, file, save } = setUp();
  const target = { source: 'claude-code', change: 'install' } as const;
  await expect(engine.call('agents.changeHook', { ...target, token: 'none' })).rejects.toMatchObject({
    code: 'conflict',
  });
  expect(existsSync(file)).toBe(false);
  const { token } = await engine.call('agents.planHook', target);
  save('{"model": "a"}');
  await expect(engine.call('agents.changeHook', { ...target, token })).rejects.toThrow('has changed since');
  expect(readFileSync(file, 'utf8')).toBe('{"model": "a"}');
});

test.each([
  [Buffer.from('{"model": '), 'not valid JSON'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
])('a broken file is named and left alone', async (bytes, cause) => {
  const { change, status, file, save } = setUp();
  save(bytes);
  await expect(change('install')).rejects.toThrow(new RegExp(`settings.json: .*${cause}`));
  expect((await status()).problem).toContain(cause);
  expect(readFileSync(file)).toEqual(bytes);
});

test('settings that switch hooks off, and an agent without one, are explained', async () => {
  const { home, engine, change, status, save } = setUp();
  save('{"disableAllHooks": true}');
  expect((await status()).problem).toContain('disableAllHooks');
  mkdirSync(join(home, '.codex'));
  writeFileSync(join(home, '.codex', 'hooks.json'), '\uFEFF{}');
  expect((await engine.call('agents.get', { source: 'codex' })).hook.problem).toContain('byte-order mark');
  await expect(change('install', 'ares')).rejects.toThrow('It knows one for: claude-code, codex.');
  await expect(engine.call('agents.setServer', { source: 'claude-code', enabled: true })).rejects.toThrow(
    'for: codex.',
  );
});

test('a Stepback that has moved rewrites the launcher, and not the settings', async () => {
  const { options, change, file } = setUp();
  const launcher = launcherPath(options.libraryPath);
  const open = () =>
    scratchEngine({
      ...options,
      command: { executable: '/node', script: '/second/stepback.js' },
      attended: true,
    }).watch();
  await change('install');
  const settings = readFileSync(file, 'utf8');
  expect(readFileSync(launcher, 'utf8')).toContain('/first/');
  await open();
  expect(readFileSync(launcher, 'utf8')).toContain('/second/');
  expect(readFileSync(file, 'utf8')).toBe(settings);
});
