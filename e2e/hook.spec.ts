// The agent's side is played as the agents do it: the command in the settings file, run by a shell.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { launcherPath } from '#core/host/launcher/launcher.ts';
import { ACCEPT_EDITS, allowing, permissionRequest } from '#testing/suggestions.ts';
import { expectAccessible } from './support/accessibility.ts';
import { viewerSoon } from './support/viewers.ts';
import { pendingSoon } from './support/cli.ts';
import { expect, test as base } from './support/fixtures.ts';
import { startHook } from './support/hook.ts';
import type { Running } from './support/processes.ts';
import * as screen from './support/screens.ts';

const REQUEST = {
  hook_event_name: 'PermissionRequest',
  session_id: 'session-1',
  cwd: '/home/dev/shop',
  tool_name: 'Bash',
  tool_input: { command: 'make deploy' },
};
const NO_DECISION = { code: 0, stdout: '' };
const ORIGINAL = '{\r\n\t"model": "opus"\r\n}';

const test = base.extend<{ settings: string; hook: (input?: string, file?: string) => Running }>({
  settings: async ({ scratch }, provide) => {
    const path = join(scratch.home, '.claude', 'settings.json');
    mkdirSync(dirname(path));
    writeFileSync(path, ORIGINAL);
    await provide(path);
  },
  hook: async ({ settings, start }, provide) => {
    await provide((input = JSON.stringify(REQUEST), file = settings) => {
      return startHook(start, file, { input, env: { STEPBACK_LIBRARY: undefined } });
    });
  },
});

const decisionOf = async ({ ended }: Running) => JSON.parse((await ended).stdout).hookSpecificOutput.decision;

test('the window shows the change, installs the hook, answers it and takes it out', async ({
  settings,
  window,
  hook,
}) => {
  await screen.goTo(window, 'Settings');
  const toggle = window.getByRole('switch', { name: 'Claude Code hook' });
  await toggle.click();
  const dialog = window.getByRole('dialog', { name: 'Install the Claude Code hook' });
  await expect(dialog.locator('.diff-line.added')).toContainText(['"PermissionRequest"']);
  await expect(dialog).toContainText('auto mode');
  await expectAccessible(window);
  await screen.button(dialog, 'Cancel').click();
  await expect(toggle).not.toBeChecked();
  expect(readFileSync(settings, 'utf8')).toBe(ORIGINAL);

  await screen.switchHook(window, 'Claude Code');
  await expect(toggle).toBeChecked();
  await expectAccessible(window);
  const asking = hook();
  await screen.editAndApprove(await screen.openApproval(window, 'make deploy'), { command: 'make test' });
  expect(await decisionOf(asking)).toEqual({ behavior: 'allow', updatedInput: { command: 'make test' } });

  await screen.switchHook(window, 'Claude Code');
  expect(readFileSync(settings, 'utf8')).toBe(ORIGINAL);
});

test('the command shows the change, and needs a yes', async ({ settings, cli }) => {
  const unasked = await cli.run(['hook', 'install', 'claude-code']);
  expect(unasked).toMatchObject({ code: 1, stderr: expect.stringMatching(/\+\t"hooks": \{[^]*add --yes/) });
  expect(readFileSync(settings, 'utf8')).toBe(ORIGINAL);
  expect(await cli('hook', 'install', 'claude-code', '--yes')).toMatchObject({ changed: true });
  expect(await cli('hook', 'install', 'claude-code')).toMatchObject({
    changed: false,
    hook: { installed: true },
  });
  const { stdout } = await cli.run(['hook', 'status']);
  expect(stdout).toMatch(
    /Claude Code hook: installed[^]*Codex hook: not installed[^]*background server: off/,
  );
  await cli('hook', 'uninstall', 'claude-code', '--yes');
  expect(readFileSync(settings, 'utf8')).toBe(ORIGINAL);
  expect(await cli('hook', 'server', 'codex', 'on')).toMatchObject({
    server: { enabled: true, joined: false },
  });
});

test('the command line lists the suggestions, and sends the one that is chosen', async ({
  cli,
  scratch,
  settings,
  start,
}) => {
  await cli('hook', 'install', 'claude-code', '--yes');
  await cli('rules', 'deny', '--tool', 'Bash', '--command', 'command=make clean', '--everything');
  cli.start(['serve']);
  await viewerSoon(scratch.library);
  const suggestions = [ACCEPT_EDITS, allowing('Bash', 'make *')];
  const input = JSON.stringify(permissionRequest('make', scratch.folder, suggestions));
  const ask = () => startHook(start, settings, { input, env: { CLAUDE_PROJECT_DIR: scratch.folder } });

  const asking = ask();
  const [{ id }] = await pendingSoon(cli);
  const terms = /Bash\(make \*\)[^]*settings\.local\.json[^]*never be consulted[^]*make clean/;
  expect((await cli.run(['pending'])).stdout.split(`approve ${id} --suggestion 2`)[1]).toMatch(terms);
  for (const wrong of [['0'], ['3'], ['2', '--arguments', '{}']])
    expect((await cli.run(['approve', id, '--suggestion', ...wrong])).code).not.toBe(0);
  await cli('approve', id, '--suggestion', '2');
  expect(await decisionOf(asking)).toEqual({ behavior: 'allow', updatedPermissions: [suggestions[1]] });
  expect((await cli.run(['audit', id])).stdout).toMatch(terms);

  await cli('rules', 'allow', '--tool', 'Bash', '--everything');
  expect(await decisionOf(ask())).toEqual({ behavior: 'allow' });
});

test('with nothing open, or no Stepback left, the hook says nothing and makes nothing', async ({
  cli,
  hook,
  scratch,
}) => {
  const request = JSON.stringify({ ...REQUEST, tool_input: { command: 'x'.repeat(500_000) } });
  expect(await cli.run(['hook', 'run', 'codex'], { input: request })).toMatchObject({
    ...NO_DECISION,
    stderr: '',
  });
  expect(existsSync(dirname(scratch.library))).toBe(false);

  await cli('hook', 'install', 'claude-code', '--yes');
  await cli('rules', 'allow', '--tool', '*', '--everything');
  const files = readdirSync(dirname(scratch.library));
  expect(await hook(request).ended).toMatchObject({ ...NO_DECISION, stderr: '' });
  expect(readdirSync(dirname(scratch.library))).toEqual(files);
  expect(await cli('audit')).toEqual([]);

  const launcher = launcherPath(scratch.library);
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replaceAll('stepback.js', 'moved.js'));
  expect(await hook(request).ended).toMatchObject({ ...NO_DECISION, stderr: '' });
});

test('a library whose path needs quoting is reached, and Codex gets only what it takes', async ({
  cli,
  hook,
  scratch,
}) => {
  const library = ['--library', join(scratch.folder, `it's "$HOME" \`id\`!`, 'library.sqlite')];
  const { hook: status } = await cli(...library, 'hook', 'install', 'codex', '--yes');
  cli.start([...library, 'serve']);
  await viewerSoon(library[1]);
  const asking = hook(undefined, status.path);
  await expect.poll(() => cli(...library, 'pending')).toMatchObject([{ choices: ['approve', 'reject'] }]);
  const [{ id }] = await cli(...library, 'pending');
  await cli(...library, 'reject', id, '--reason', 'Not today');
  expect(await decisionOf(asking)).toEqual({
    behavior: 'deny',
    message: 'The user rejected this call: Not today',
  });
});

test('bad input, an agent that leaves and the last listener closing give no decision', async ({
  scratch,
  cli,
  hook,
  start,
  settings,
}) => {
  await cli('hook', 'install', 'claude-code', '--yes');
  const [first, second] = [cli.start(['serve']), cli.start(['serve'])];
  await viewerSoon(scratch.library, 2);
  for (const input of ['', '{', '[]', JSON.stringify({ ...REQUEST, tool_name: 7 })])
    expect(await hook(input).ended).toMatchObject({
      ...NO_DECISION,
      stderr: expect.stringMatching(/^stepback: /),
    });
  expect(await cli.run(['hook', 'run', 'nobody', '--new', 'x'], { input: '{}' })).toMatchObject(NO_DECISION);

  const interrupted = hook();
  await pendingSoon(cli);
  expect(await interrupted.stop()).toMatchObject(NO_DECISION);

  const [{ command }] = JSON.parse(readFileSync(settings, 'utf8')).hooks.PermissionRequest[0].hooks;
  const agent = start('/bin/sh', ['-c', `(${command}); :`], { input: JSON.stringify(REQUEST) });
  await pendingSoon(cli);
  agent.child.kill('SIGKILL');
  expect((await agent.ended).stdout).toBe('');

  const waiting = hook();
  await pendingSoon(cli);
  await first.stop();
  expect(await cli('pending')).toHaveLength(1);
  second.child.kill('SIGKILL');
  expect(await waiting.ended).toMatchObject(NO_DECISION);
  expect((await cli('audit')).map(({ state }) => state)).toEqual(['abandoned', 'abandoned', 'expired']);
});
