import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { viewerSoon } from '../../support/viewers.ts';
import { pendingSoon, type Cli, type Start } from '../../support/cli.ts';
import * as screen from '../../support/screens.ts';
import { startInTerminal, type Terminal } from '../../support/terminal.ts';
import { startAppServer } from './app-server.ts';
import { expect, test as base } from './fixtures.ts';
import type { Codex } from './launcher.ts';
import { call, callWithText, say, shell, type ModelServer } from './model-server.ts';
import { trustHooks } from './trust-hooks.ts';

const escalated = (command: string) =>
  shell(command, { sandbox_permissions: 'require_escalated', justification: 'It writes a file' });
const patch = () =>
  callWithText('apply_patch', '*** Begin Patch\n*** Add File: notes.txt\n+one\n+two\n*** End Patch');

const outputsSeen = (model: ModelServer): string[] =>
  model.requests.at(-1).input.flatMap(({ type, output }) => (type?.endsWith('_output') ? output : []));

const test = base.extend<{ codex: Codex; made: (...names: string[]) => string[] }>({
  codex: async ({ setUp, cli }, provide) => {
    const codex = await setUp('paginated', { sandbox_mode: 'read-only', approval_policy: 'on-request' });
    appendFileSync(
      join(codex.root, 'config.toml'),
      `[projects.${JSON.stringify(codex.project)}]\ntrust_level = "trusted"\n`,
    );
    // A folder with no thread yet is known by its index.
    mkdirSync(join(codex.root, 'sessions'));
    appendFileSync(join(codex.root, 'session_index.jsonl'), '');
    await cli.run(['add', codex.root]);
    await provide(codex);
  },
  made: async ({ codex }, provide) => {
    await provide((...names) => names.filter((name) => existsSync(join(codex.project, name))));
  },
});

async function goInTerminal(start: Start, { project, env }: Codex): Promise<Terminal> {
  const terminal = startInTerminal(start, ['codex', 'Go'], { cwd: project, env });
  await terminal.shows('Use existing model');
  terminal.type('2');
  return terminal;
}

async function expectEachAtItsStep(cli: Cli, states: string[]): Promise<void> {
  await expect.poll(async () => (await cli('audit')).map(({ state }) => state)).toEqual(states);
  for (const { checkpointId, calls } of await cli('audit')) {
    const { items } = await cli('show', checkpointId);
    expect(items).toContainEqual(expect.objectContaining({ kind: 'tool-call', callId: calls[0].callId }));
  }
}

test('through the hook, a click runs a command or a patch, and a rejection gives its reason', async ({
  codex,
  model,
  window,
  cli,
  made,
}) => {
  await screen.switchHook(window, 'Codex');
  await trustHooks(codex);
  model.reply(escalated('touch approved'), escalated('touch rejected'), patch(), say('Done.'));
  const server = await startAppServer(codex);
  const { thread } = await server.call('thread/start', { cwd: codex.project });
  const turn = server.turn(thread.id, 'Go');

  const card = await screen.openApproval(window, 'touch approved');
  await expect(screen.button(card, 'Edit…')).toBeHidden();
  expect(made('approved')).toEqual([]);
  await screen.approve(card);
  await screen.reject(await screen.openApproval(window, 'touch rejected'), 'Not on a Friday');
  await screen.openApproval(window, 'apply_patch');
  await expect(card.locator('.diff-line.added')).toContainText(['one', 'two']);
  await screen.approve(card);
  await turn;

  expect(made('approved', 'rejected', 'notes.txt')).toEqual(['approved', 'notes.txt']);
  expect(outputsSeen(model)[1]).toContain('Not on a Friday');
  await expectEachAtItsStep(cli, ['applied', 'applied', 'applied']);
});

test("a subagent's script under `codex exec` asks in the subagent's session", async ({
  scratch,
  codex,
  model,
  cli,
  made,
}) => {
  await cli('hook', 'install', 'codex', '--yes');
  await trustHooks(codex);
  cli.start(['serve']);
  await viewerSoon(scratch.library);
  const task = { task_name: 'check', message: 'Check the notes', fork_turns: 'none' };
  model.reply(call('spawn_agent', task, 'collaboration'));
  model.reply(call('wait_agent', { timeout_ms: 120_000 }, 'collaboration'), say('Checked.'));
  const { arguments: input } = escalated('touch nested');
  model.replyToSubagent(callWithText('exec', `await tools.exec_command(${input})`), say('Fine.'));
  const running = codex.exec('--model', 'gpt-6.1-sol', 'Go');

  const [{ id, sessionId }] = await pendingSoon(cli);
  await cli('approve', id);
  await running;
  expect(made('nested')).toEqual(['nested']);
  await expectEachAtItsStep(cli, ['applied']);
  expect(await cli('sessions', '--all')).toContainEqual(
    expect.objectContaining({ id: sessionId, relation: 'subagent' }),
  );
});

test('handed back, or with the app closed, Codex prompts as without the hook', async ({
  codex,
  model,
  cli,
  launch,
  made,
  scratch,
}) => {
  await cli('hook', 'install', 'codex', '--yes');
  await trustHooks(codex);
  const server = await startAppServer(codex);
  const { thread } = await server.call('thread/start', { cwd: codex.project });
  async function promptsAfter(name: string, meanwhile: () => Promise<unknown>) {
    model.reply(escalated(`touch ${name}`), say('Done.'));
    const turn = server.turn(thread.id, 'Go');
    await meanwhile();
    const { id, params } = await server.next('item/commandExecution/requestApproval');
    expect([params.command, made(name)]).toEqual([expect.stringContaining(name), []]);
    server.answer(id, { decision: 'accept' });
    await turn;
    expect(made(name)).toEqual([name]);
  }

  await promptsAfter('closed', async () => {});
  expect(await cli('audit')).toEqual([]);
  const app = await launch();
  await viewerSoon(scratch.library);
  await promptsAfter('handed-back', async () =>
    app.call('approvals.handBack', { id: (await pendingSoon(cli))[0].id }),
  );
  await promptsAfter('closing', () => pendingSoon(cli).then(app.close));
});

test('through the background server, either the window or the terminal answers', async ({
  codex,
  model,
  window,
  cli,
  start,
  made,
}) => {
  await screen.goTo(window, 'Settings');
  const setting = window.getByRole('region', { name: 'Codex background server' });
  await setting.getByRole('switch').click();
  await expect(setting).toContainText('Waiting for it to start');
  await cli.start(['serve']).waitFor(/http:/);
  // In the foreground, so that it ends with the test. A terminal joins the server that it finds.
  codex.start(['app-server', '--listen', 'unix://']);
  await expect(setting).toContainText('Joined');

  const quoted = `touch 'a b' && echo "$((6 * 7))" it\\'s! > approved`;
  model.reply(
    escalated(quoted),
    escalated('touch rejected'),
    patch(),
    escalated('touch typed'),
    say('All over.'),
  );
  const terminal = await goInTerminal(start, codex);

  await terminal.shows('Would you like to run');
  const card = await screen.openApproval(window, 'approved');
  expect(await cli('pending')).toMatchObject([{ calls: [{ name: 'Bash', arguments: { command: quoted } }] }]);
  await screen.approve(card);
  await screen.button(await screen.openApproval(window, 'touch rejected'), 'Reject').click();
  await screen.openApproval(window, 'apply_patch');
  await expect(card.locator('.diff-line.added')).toContainText(['one', 'two']);
  await screen.approve(card);
  await screen.openApproval(window, 'touch typed');
  await terminal.shows('touch typed');
  terminal.type('y');
  await screen.expectState(card, 'resolved-elsewhere');
  await terminal.shows('All over.');

  expect(made('a b', 'rejected', 'notes.txt', 'typed')).toEqual(['a b', 'notes.txt', 'typed']);
  expect(readFileSync(join(codex.project, 'approved'), 'utf8')).toBe("42 it's!\n");
  expect(outputsSeen(model)[1]).toContain('rejected by user');
  await expect
    .poll(async () => (await cli('audit')).filter(({ state }) => state === 'applied'))
    .toHaveLength(3);
  expect(await cli('audit')).toHaveLength(4);
});

test('with both on, a request that the hook hands back comes through the server, which can abort', async ({
  codex,
  model,
  cli,
  start,
  app,
  made,
}) => {
  await cli('hook', 'install', 'codex', '--yes');
  await trustHooks(codex);
  await cli('hook', 'server', 'codex', 'on');
  codex.start(['app-server', '--listen', 'unix://']);
  await expect.poll(() => cli('hook', 'status', 'codex')).toMatchObject({ server: { joined: true } });
  model.reply(escalated('touch aborted'));
  const terminal = await goInTerminal(start, codex);

  const hooked = await pendingSoon(cli);
  expect(hooked).toMatchObject([{ choices: ['approve', 'reject'] }]);
  await app.call('approvals.handBack', { id: hooked[0].id });
  await screen.abort(await screen.openApproval(app.window, 'touch aborted'));
  await terminal.shows('interrupted');
  expect([made('aborted'), model.requests.length]).toEqual([[], 1]);
});

test('a patch that already waits is found, and a server that was killed is joined again', async ({
  codex,
  model,
  cli,
  start,
  launch,
  made,
}) => {
  const first = codex.start(['app-server', '--listen', 'unix://']);
  const { server } = await cli('hook', 'server', 'codex', 'on');
  await expect.poll(() => existsSync(server.path)).toBe(true);
  model.reply(patch());
  await (await goInTerminal(start, codex)).shows('Would you like to make');

  const { window } = await launch();
  const card = await screen.openApproval(window, 'apply_patch');
  await expect(card.locator('.diff-line.added')).toContainText(['one', 'two']);
  process.kill(-first.child.pid, 'SIGKILL');
  await screen.expectState(card, 'abandoned');
  expect(made('notes.txt')).toEqual([]);

  const joined = async () => (await cli('hook', 'status', 'codex')).server.joined;
  await expect.poll(joined).toBe(false);
  codex.start(['app-server', '--listen', 'unix://']);
  await expect.poll(joined).toBe(true);
});
