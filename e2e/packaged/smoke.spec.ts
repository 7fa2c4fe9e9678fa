import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { launcherPath } from '#core/host/launcher/launcher.ts';
import { SANDBOX_ARGS } from '../../scripts/lib/electron.js';
import { viewerSoon } from '../support/viewers.ts';
import { pendingSoon } from '../support/cli.ts';
import { expect } from '../support/fixtures.ts';
import { startHook } from '../support/hook.ts';
import * as screen from '../support/screens.ts';
import { shippedTests } from '../support/shipped-tests.ts';
import { executableIn, test, unpack } from './desktop.ts';

const GATE_REQUEST = JSON.stringify({ session: 'deploy', name: 'shell', arguments: { command: 'make é' } });
const HOOK_REQUEST = JSON.stringify({
  hook_event_name: 'PermissionRequest',
  session_id: 'session-1',
  tool_name: 'Bash',
  tool_input: { command: 'make deploy' },
});

test('it adds a store, approves a gate and a hook, forks and exports', async ({
  open,
  cli,
  start,
  scratch,
}) => {
  expect((await start('node --version', [], { shell: true, input: '' }).ended).code).not.toBe(0);
  const { window } = await open();
  await screen.addStore(window, scratch.copyFixture('stepback/runs'));

  const gate = cli.start(['gate'], { input: GATE_REQUEST });
  await screen.approve(await screen.openApproval(window, 'make é'));
  const { code, stdout } = await gate.ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { decision: 'approve', arguments: { command: 'make é' } },
  ]);
  expect(await cli.run(['gate', '--timeout=0'], { input: GATE_REQUEST })).toMatchObject({ code: 1 });

  await screen.switchHook(window, 'Claude Code');
  await expect(window.getByRole('region', { name: 'Launcher' })).toContainText(launcherPath(scratch.library));
  const hook = startHook(start, join(scratch.home, '.claude', 'settings.json'), { input: HOOK_REQUEST });
  await screen.approve(await screen.openApproval(window, 'make deploy'));
  expect(JSON.parse((await hook.ended).stdout).hookSpecificOutput.decision).toEqual({ behavior: 'allow' });

  const parent = (await cli('sessions')).find(({ nativeId }) => nativeId === 'cart');
  await screen.openSession(window, parent.title);
  await screen.steps(window).first().click();
  await screen.button(await screen.forkSelectedStep(window), 'Open fork').click();
  await expect(screen.button(window, /^Forked from/)).toBeVisible();
  const fork = (await cli('sessions')).find(({ parentId }) => parentId === parent.id);

  // The window would ask in the system's own dialog, which is out of Playwright's reach.
  const [bundle, copy] = [join(scratch.folder, 'fork.json'), join(scratch.folder, 'copy.sqlite')];
  await cli('export', fork.id, '-o', bundle);
  await cli('--library', copy, 'import', bundle);
  expect(await cli('--library', copy, 'sessions')).toMatchObject([{ id: fork.id, checkpointCount: 1 }]);
  expect(await cli('doctor')).toMatchObject({ ok: true });
});

test('it runs the demo, and the command that it gives for a fork of it', async ({ open, cli, start }) => {
  const { window } = await open();
  await screen.button(window, 'Try a demo').click();
  await screen.approve(screen.approvalCard(window));
  await expect(screen.conversation(window)).toContainText('Both tests pass.');

  await screen.openTab(window, 'Steps');
  await screen.steps(window).first().click();
  const command = (await screen.forkSelectedStep(window)).locator('.snippet pre');
  await expect(command).toContainText('.bin');
  // It is PowerShell's on Windows, and cmd differs only in its quotes.
  const typed = (await command.innerText()).replace(/^& '(.*)'/, '"$1"');
  const demo = start(typed, [], { shell: true, input: '', env: { STEPBACK_LIBRARY: undefined } });
  await cli('approve', (await pendingSoon(cli))[0].id);
  expect(await demo.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('Both tests pass.') });
});

test('its launcher serves the page and the examples, and alone opens the window', async ({
  open,
  cli,
  start,
  scratch,
  executable,
  request,
}) => {
  await (await open()).close();
  const serve = cli.start(['serve']);
  const [url] = await serve.waitFor(/http:\S+/);
  const [, script] = (await (await request.get(url)).text()).match(/<script[^>]* src="([^"]+)"/);
  expect((await request.get(new URL(script, url).href)).headers()['content-type']).toContain('javascript');
  const headers = { origin: new URL(url).origin };
  const loaded = await request.post(`${url}call/examples.load`, { headers, data: {} });
  expect((await loaded.json()).result.sessions).toBeGreaterThan(0);

  cli.start([]);
  await viewerSoon(scratch.library, 2);
  expect((await start(executable, SANDBOX_ARGS).ended).stderr).toContain('Stepback is already open');
});

test('after a move, the launcher says so until the app is opened, and the hook needs no change', async ({
  open,
  cli,
  start,
  scratch,
}) => {
  const [before, after] = [join(scratch.home, 'Downloads'), join(scratch.home, "Dev's apps")];
  const first = await open(unpack(before));
  const { hook } = await cli('hook', 'install', 'claude-code', '--yes');
  const settings = readFileSync(hook.path, 'utf8');
  await first.close();
  renameSync(before, after);

  expect(await cli.run(['gate'], { input: GATE_REQUEST })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has moved or gone: .*Downloads/),
  });
  const ask = () => startHook(start, hook.path, { input: HOOK_REQUEST }).ended;
  expect(await ask()).toMatchObject({ code: 0, stdout: '', stderr: '' });

  const { window } = await open(executableIn(after));
  const asked = ask();
  await screen.approve(await screen.openApproval(window, 'make deploy'));
  expect((await asked).stdout).toContain('"behavior":"allow"');
  expect(readFileSync(hook.path, 'utf8')).toBe(settings);
});

test.describe('with the window open', () => {
  test.beforeEach(({ open }) => open());
  shippedTests(test);
});
