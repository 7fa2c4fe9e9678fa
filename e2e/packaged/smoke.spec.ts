import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../bin/newer-node.js';
import { attendedSoon } from '../support/attendants.ts';
import { expect, test } from '../support/fixtures.ts';
import * as screen from '../support/screens.ts';

const EXECUTABLES = [
  'release/linux*-unpacked/stepback',
  'release/mac*/Stepback.app/Contents/MacOS/Stepback',
  'release/win*-unpacked/Stepback.exe',
];

function packaged() {
  const [executable] = globSync(EXECUTABLES, { cwd: ROOT });
  expect(executable, 'Run "npm run package" first.').toBeDefined();
  return { executable: join(ROOT, executable) };
}

test('the packaged app has its icons, and runs the demo', async ({ launch }) => {
  const { electron, window } = await launch(packaged());
  const traySize = await electron.evaluate(({ app, nativeImage }) =>
    nativeImage.createFromPath(`${app.getAppPath()}/assets/tray.png`).getSize(),
  );
  expect(traySize.width).toBe(64);
  await screen.button(window, 'Try a demo').click();
  await screen.approve(screen.approvalCard(window));
  await expect(screen.steps(window).last()).toContainText('Both tests pass.');
});

test('the packaged app adds a store, approves, forks and exports', async ({ launch, scratch }) => {
  const app = await launch(packaged());
  expect(await app.electron.evaluate(({ app }) => app.isPackaged)).toBe(true);
  await expect(app.window.getByRole('navigation').first()).toBeVisible();

  const added = await app.call('stores.add', { paths: [scratch.copyFixture('langgraph/js.sqlite')] });
  expect(added.sessions).toBe(14);

  const { rows: waiting } = await app.call('approvals.list', { states: ['pending'] });
  const { id, sessionId } = waiting.find((approval) => approval.choices.includes('approve'));
  expect((await app.call('approvals.decide', { id, decision: { type: 'approve' } })).state).toBe('delivered');

  const { rows: steps } = await app.call('checkpoints.list', { sessionId });
  const fork = await app.call('forks.create', { checkpointId: steps.findLast((step) => step.forkable).id });
  expect((await app.call('sessions.get', { id: fork.sessionId })).parentId).toBe(sessionId);

  await app.answerSaveDialog(join(scratch.folder, 'session.json'));
  const path = await app.call('host.pickSavePath', { title: 'Export', suggestion: 'session.json' });
  await app.call('exports.write', { id: sessionId, path });
  expect(readFileSync(path, 'utf8')).toContain(sessionId);

  expect((await app.call('examples.load')).sessions).toBeGreaterThan(0);
});

test('the packaged app answers a hook, on a machine with no Node', async ({ launch, start, scratch }) => {
  const app = await launch({ executable: join(ROOT, globSync(EXECUTABLES, { cwd: ROOT })[0]) });
  await attendedSoon(scratch.library);
  const target = { source: 'claude-code', change: 'install' };
  const { path, token } = await app.call('agents.planHook', target);
  await app.call('agents.changeHook', { ...target, token });

  const [{ command }] = JSON.parse(readFileSync(path, 'utf8')).hooks.PermissionRequest[0].hooks;
  const request = {
    hook_event_name: 'PermissionRequest',
    session_id: 's',
    tool_name: 'Bash',
    tool_input: {},
  };
  const hook = start('/bin/sh', ['-c', command], { input: JSON.stringify(request), env: { PATH: '' } });
  await expect.poll(async () => (await app.call('approvals.list')).total).toBe(1);
  const [{ id }] = (await app.call('approvals.list')).rows;
  await app.call('approvals.decide', { id, decision: { type: 'approve' } });
  expect((await hook.ended).stdout).toContain('"behavior":"allow"');
});
