import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { viewerSoon } from '../../support/viewers.ts';
import { pendingSoon } from '../../support/cli.ts';
import * as screen from '../../support/screens.ts';
import { startInTerminal, type Terminal } from '../../support/terminal.ts';
import { expect, test as base } from './claude.ts';
import type { Block, ModelServer } from './model-server.ts';

const MANUAL = ['--permission-mode', 'manual'];
const bash = (command: string): Block => ({ tool: 'Bash', input: { command, description: 'Make a file' } });

/** The model makes these calls one after the other when it is told "Go". */
function plan(model: ModelServer, ...calls: Block[]): void {
  model.script = ({ turns, body }) => {
    const next = calls[turns.filter((turn) => turn.startsWith('result:')).length];
    return next && body.tools?.length && turns.includes('user: Go') ? [next] : [{ text: 'All over.' }];
  };
}

const resultsSeen = (model: ModelServer): string[] =>
  model.requests.flatMap(({ turns }) => turns).filter((turn) => turn.startsWith('result:'));

const test = base.extend<{ interactive: (...args: string[]) => Terminal }>({
  // The app is open, reads Claude Code's folder, and has installed its hook.
  app: async ({ app, claude, cli }, provide) => {
    mkdirSync(join(claude.root, 'projects'), { recursive: true });
    await cli('add', claude.root);
    await screen.switchHook(app.window, 'Claude Code');
    await provide(app);
  },

  interactive: async ({ claude, scratch, start }, provide) => {
    const settled = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [claude.env.ANTHROPIC_API_KEY] },
      projects: { [claude.project]: { hasTrustDialogAccepted: true } },
    };
    await provide((...args) => {
      writeFileSync(join(scratch.home, '.claude.json'), JSON.stringify(settled));
      return startInTerminal(start, ['claude', ...args, 'Go'], { cwd: claude.project, env: claude.env });
    });
  },
});

test('a click runs the command, a rejection does not, and an edit runs the edited one', async ({
  window,
  claude,
  model,
  cli,
}) => {
  const made = (name: string) => existsSync(join(claude.project, name));
  plan(model, bash('touch approved'), bash('touch rejected'), bash('touch original'));
  const asking = claude.ask('Go', ...MANUAL);

  const card = await screen.openApproval(window, 'touch approved');
  expect(made('approved')).toBe(false);
  await screen.approve(card);
  await screen.reject(await screen.openApproval(window, 'touch rejected'), 'Not on a Friday');
  await screen.editAndApprove(await screen.openApproval(window, 'touch original'), {
    command: 'touch edited',
  });
  await asking;

  expect(['approved', 'rejected', 'original', 'edited'].filter(made)).toEqual(['approved', 'edited']);
  expect(resultsSeen(model)).toContainEqual(expect.stringContaining('Not on a Friday'));
  const all = () => cli('audit');
  await expect
    .poll(async () => (await all()).map(({ state }) => state))
    .toEqual(['applied', 'applied', 'applied']);
  for (const { checkpointId, calls } of await all()) {
    const { items } = await cli('show', checkpointId);
    expect(items).toContainEqual(
      expect.objectContaining({ callId: calls[0].callId, arguments: calls[0].arguments }),
    );
  }

  await screen.button(window, 'Open step').click();
  await expect(screen.button(screen.conversation(window), /touch edited.*edited/)).toBeVisible();
  await screen.openTab(window, 'Steps');
  await expect(screen.selectedStep(window)).toContainText('touch original');
  await expect(screen.approvalCard(window)).toContainText(/touch original[^]*touch edited/);
});

test("a subagent's edit is asked in the subagent's session, and an abort ends the turn", async ({
  window,
  claude,
  model,
  cli,
}) => {
  const file = join(claude.project, 'notes.txt');
  const task = {
    description: 'Take notes',
    prompt: 'Write notes',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  model.script = ({ turns }) => {
    const isFirst = !turns.some((turn) => turn.startsWith('result:'));
    if (turns.includes('user: Go')) return [isFirst ? { tool: 'Agent', input: task } : bash('touch aborted')];
    return [isFirst ? { tool: 'Write', input: { file_path: file, content: 'one\n' } } : { text: 'Written.' }];
  };
  const running = claude.start(['-p', 'Go', ...MANUAL], { input: '' });

  const card = await screen.openApproval(window, 'Write');
  await expect(card.locator('.diff-line.added')).toContainText('one');
  const [{ id, sessionId }] = await pendingSoon(cli);
  await screen.approve(card);
  await screen.openApproval(window, 'touch aborted');
  const asked = model.requests.length;
  await screen.abort(card);
  await running.ended;

  expect([existsSync(file), existsSync(join(claude.project, 'aborted'))]).toEqual([true, false]);
  expect(model.requests).toHaveLength(asked);
  await expect.poll(() => cli('audit', '--session', sessionId)).toMatchObject([{ id, state: 'applied' }]);
  expect(await cli('sessions', '--all')).toContainEqual(
    expect.objectContaining({ id: sessionId, relation: 'subagent' }),
  );
});

test('after a click on its suggestion it stops asking, and saves it where the card said', async ({
  window,
  claude,
  model,
  cli,
  run,
}) => {
  const start = join(claude.project, 'api');
  mkdirSync(join(start, 'src'), { recursive: true });
  await run('git', ['init', '-q'], { cwd: claude.project });
  await cli('rules', 'deny', '--tool', 'Bash', '--command', 'command=git init denied', '--everything');
  await cli('rules', 'deny', '--tool', 'Bash', '--command', 'command=git push *', '--everything');
  plan(model, bash('cd src'), bash('git init first'), bash('git init second'), bash('git init denied'));
  const running = claude.start(['-p', 'Go', ...MANUAL], { cwd: start, input: '' });

  const card = await screen.openApproval(window, 'git init first');
  const file = join(claude.project, '.claude', 'settings.local.json');
  for (const words of ['Bash(git init *)', file, /never be consulted.*git init denied/])
    await expect(card).toContainText(words);
  await expect(card).not.toContainText('git push');
  await screen.button(card, "Approve and don't ask again").click();
  await running.ended;

  expect(JSON.parse(readFileSync(file, 'utf8')).permissions).toEqual({ allow: ['Bash(git init *)'] });
  // The last of them shows that the warning was true.
  for (const name of ['first', 'second', 'denied']) expect(existsSync(join(start, 'src', name))).toBe(true);
  plan(model, bash('git init later'));
  await claude.ask('Go', ...MANUAL);
  expect(existsSync(join(claude.project, 'later'))).toBe(true);
  await expect
    .poll(() => cli('audit'))
    .toMatchObject([{ state: 'applied', decidedBy: 'window', detail: expect.stringContaining(file) }]);
});

test('in a terminal, it accepts edits and then a folder, each for one session', async ({
  window,
  claude,
  model,
  cli,
  scratch,
  interactive,
}) => {
  const outside = join(scratch.folder, 'outside');
  mkdirSync(outside);
  const write = (...path: string[]) => ({ tool: 'Write', input: { file_path: join(...path), content: 'x' } });
  const files = [write(claude.project, 'a.txt'), write(outside, 'b.txt'), write(outside, 'c.txt')];
  plan(model, files[0], bash('rm a.txt'), files[1], files[2]);
  const terminal = interactive(...MANUAL);

  await screen.button(await screen.openApproval(window, 'a.txt'), 'Approve and accept edits').click();
  const card = await screen.openApproval(window, 'b.txt');
  await screen.button(card, 'Approve and add a working folder').click();
  await terminal.shows('All over.');
  expect(files.map(({ input }) => existsSync(input.file_path))).toEqual([false, true, true]);
  expect(await cli('audit')).toHaveLength(2);

  plan(model, bash('touch again'));
  const asking = claude.ask('Go', ...MANUAL);
  await screen.approve(await screen.openApproval(window, 'touch again'));
  await asking;
});

test('with the app closed, it behaves as without the hook', async ({
  claude,
  model,
  cli,
  launch,
  scratch,
}) => {
  plan(model, bash('touch unasked'));
  const outcome = async () => {
    const { code, stdout, stderr } = await claude.start(['-p', 'Go', ...MANUAL], { input: '' }).ended;
    return { code, stdout, stderr, result: resultsSeen(model).at(-1) };
  };
  const without = await outcome();
  await cli('hook', 'install', 'claude-code', '--yes');
  expect(await outcome()).toEqual(without);
  expect(await cli('audit')).toEqual([]);

  const app = await launch();
  await viewerSoon(scratch.library);
  const waiting = outcome();
  await screen.openApproval(app.window, 'touch unasked');
  await app.close();
  expect(await waiting).toEqual(without);
  expect(existsSync(join(claude.project, 'unasked'))).toBe(false);
});

test('an answer in the terminal clears the item', async ({ window, claude, model, interactive }) => {
  plan(model, bash('touch yes'), bash('touch escaped'));
  const terminal = interactive(...MANUAL);
  const card = await screen.openApproval(window, 'touch yes');
  await terminal.shows('Do you want to proceed?');
  terminal.type('\r');
  await expect(screen.inboxItems(window, 'resolved-elsewhere')).toHaveCount(1);
  expect(existsSync(join(claude.project, 'yes'))).toBe(true);

  await screen.openApproval(window, 'touch escaped');
  await terminal.shows('touch escaped');
  terminal.type('\x1b');
  await screen.expectState(card, /abandoned|resolved-elsewhere/);
  expect(existsSync(join(claude.project, 'escaped'))).toBe(false);
});

test('a question and a plan are answered from the app', async ({ app, claude, model, cli, interactive }) => {
  const options = (...labels: string[]) => labels.map((label) => ({ label, description: `Use ${label}` }));
  const questions = [
    { question: 'Which store?', header: 'Store', multiSelect: false, options: options('SQLite', 'Postgres') },
    {
      question: 'Which checks?',
      header: 'Checks',
      multiSelect: true,
      options: options('Lint', 'Types', 'Tests'),
    },
  ];
  plan(model, { tool: 'AskUserQuestion', input: { questions } });
  const asks = model.script;
  model.script = (request) => {
    const results = request.turns.filter((turn) => turn.startsWith('result:')).length;
    const name = /plans\/([\w-]+\.md)/.exec(JSON.stringify(request.body.messages))?.[1] ?? '';
    const planFile = join(claude.root, 'plans', name);
    if (results === 1)
      return [{ tool: 'Write', input: { file_path: planFile, content: '# Plan\n\nUse **Postgres**.' } }];
    return results === 2 || results === 3 ? [{ tool: 'ExitPlanMode', input: {} }] : asks(request);
  };
  await cli('rules', 'allow', '--tool', '*', '--everything');
  const terminal = interactive('--permission-mode', 'plan');

  const decide = async (form: object, decision: object) => {
    const [{ id, calls }] = await pendingSoon(cli);
    expect(calls[0].form).toMatchObject(form);
    await app.call('approvals.decide', { id, decision });
  };
  await decide(
    { type: 'questions', questions: [{ multiple: false }, { question: 'Which checks?', multiple: true }] },
    { type: 'choose', answers: [['Postgres'], ['Lint', 'Tests']] },
  );
  const written = { type: 'plan', markdown: '# Plan\n\nUse **Postgres**.' };
  await decide(written, { type: 'reject', reason: 'Say how to migrate' });
  await decide(written, { type: 'approve' });
  await terminal.shows('All over.');

  const results = resultsSeen(model).join('\n');
  expect(results).toMatch(/"Which store\?"="Postgres".*"Which checks\?"="Lint, Tests"/);
  expect(results).toContain('Say how to migrate');
  expect(results).toContain('approved your plan');
  await expect
    .poll(async () => (await cli('audit')).map(({ state }) => state))
    .toEqual(['applied', 'applied', 'applied']);
});
