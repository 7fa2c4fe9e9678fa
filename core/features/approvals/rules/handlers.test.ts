// Rules as a person makes them, and what they then do to an agent that asks.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hook as claudeCode } from '#core/sources/claude-code/hook.ts';
import { hook as codex } from '#core/sources/codex/hook.ts';
import { openAsker } from '#testing/asking.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allowedInChains, bashRule } from '#testing/rules.ts';
import { copyFixture, scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { shell } from '#testing/shell-call.ts';

const tool = (name, parameters) => ({ name, arguments: parameters, choices: ['approve', 'edit', 'reject'] });
const hooked = (hook, tool_name, tool_input) =>
  hook.read({ hook_event_name: 'PermissionRequest', session_id: 's', cwd: '/a', tool_name, tool_input }).call;

function scene(libraryPath = scratchLibrary()) {
  const [engine, project] = [scratchEngine({ libraryPath }), scratchFolder()];
  const { asking, close } = openAsker(libraryPath, project);
  onTestFinished(close);
  const save = (rule, id?) => engine.call('rules.save', { id, rule });
  async function verdict(call, more?) {
    const { calls } = await engine.call('approvals.get', { id: (await asking(call, more)).id });
    return calls[0].decision?.type ?? 'ask';
  }
  const draft = async (call, input = {}) =>
    engine.call('rules.draft', { approvalId: (await asking(call)).id, ...input });
  return { engine, libraryPath, project, asking, save, verdict, draft };
}

function repository() {
  const parent = scratchFolder();
  const [main, worktree, link] = ['shop', 'hotfix', 'link'].map((name) => join(parent, name));
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...words], { cwd: main });
  mkdirSync(join(main, 'api'), { recursive: true });
  git('init', '-q');
  git('commit', '-q', '--allow-empty', '-m', 'Start');
  git('worktree', 'add', '-q', worktree);
  symlinkSync(main, link);
  return { main, subfolder: join(main, 'api'), worktree, link };
}

describe('a drafted allow', () => {
  const bash = (more) => hooked(claudeCode, 'Bash', { command: 'npm test', description: 'Test', ...more });
  const codexBash = (description) => hooked(codex, 'Bash', { command: 'npm ci', description });
  const edit = (more) =>
    hooked(claudeCode, 'Edit', { file_path: '/a/x.ts', old_string: 'a', new_string: 'b', ...more });

  test.each([
    [
      'a new argument',
      ...[{}, {}, { force: true }].map((more) => tool('git_push', { branch: 'a', ...more })),
    ],
    ['an argument where there was none', ...[{}, {}, { all: true }].map((given) => tool('clean', given))],
    [
      'leaving the sandbox',
      bash({}),
      bash({ description: 'Again', timeout: 9 }),
      bash({ dangerouslyDisableSandbox: true }),
    ],
    [
      'another description that is the payload',
      ...['a', 'a', 'b'].map((description) => tool('file_issue', { description })),
    ],
    [
      'a host that Codex asks for',
      codexBash('Install'),
      codexBash('Again'),
      codexBash('network-access https://a.test:443'),
    ],
    ['another file', edit({}), edit({ new_string: 'c' }), edit({ file_path: '/a/y.ts' })],
    ['an edit with a new switch', edit({}), edit({ old_string: 'c' }), edit({ replace_all: true })],
  ])('does not approve %s', async (_name, first, alike, wider) => {
    const { save, draft, verdict } = scene();
    await save(await draft(first));
    expect([await verdict(alike), await verdict(wider)]).toEqual(['approve', 'ask']);
  });

  test('is for the edit, and a deny for what the edit replaced', async () => {
    const { engine, asking } = scene();
    const { id } = await asking(shell('rm -rf /srv'));
    const edited = { command: 'rm -rf build' };
    const patternOf = async (input) =>
      (await engine.call('rules.draft', { approvalId: id, ...input })).conditions[0].pattern;
    expect(await patternOf({ edited })).toBe('rm -rf build');
    await engine.call('approvals.decide', { id, decision: { type: 'edit', arguments: edited } });
    expect([await patternOf({}), await patternOf({ effect: 'deny' })]).toEqual([
      'rm -rf build',
      'rm -rf /srv',
    ]);
  });

  test('stays narrow when a program from before the restriction edits it', async () => {
    const { save, draft, verdict } = scene();
    const { id, effect, conditions } = await save(await draft(tool('git_push', { branch: 'a' })));
    const widened = { effect, tool: 'git_push', conditions, scope: { type: 'everything' } };
    const forced = tool('git_push', { branch: 'a', force: true });
    await save(widened, id);
    expect(await verdict(forced)).toBe('ask');
    await save({ ...widened, onlyTheseArguments: false }, id);
    expect(await verdict(forced)).toBe('approve');
  });

  test('for the uncovered part of a chain completes it', async () => {
    const { engine, save, asking, verdict } = scene();
    const chain = shell('npm test 2>&1 | tail -5');
    const first = await save(allowedInChains('npm test')[0]);
    const target = { approvalId: (await asking(chain)).id };
    expect(await engine.call('rules.coverage', target)).toEqual([
      { text: 'npm test', status: 'allowed', rule: first },
      { text: 'tail -5', status: 'uncovered' },
    ]);
    const rule = await engine.call('rules.draft', { ...target, part: 2 });
    expect(await engine.call('rules.try', { ...target, rule })).toBe('yes');
    const second = await save(rule);
    expect(await verdict(chain)).toBe('approve');
    const { rows } = await engine.call('approvals.list', {});
    expect(rows.at(-1).decidedBy).toBe(`rule ${first.id}, rule ${second.id}`);
  });
});

describe("a session's rule", () => {
  test('does not reach another project that uses the same session name', async () => {
    const { project, save, draft, verdict } = scene();
    const inner = join(project, 'inner');
    mkdirSync(inner);
    await save(await draft(shell('make')));
    const elsewhere = [
      await verdict(shell('make'), { cwd: scratchFolder() }),
      await verdict(shell('make'), { cwd: inner }),
    ];
    expect([...elsewhere, await verdict(shell('make'))]).toEqual(['ask', 'ask', 'approve']);
  });

  test('from 0.1.0 keeps to the project that it was made in, also once it is edited', async () => {
    const { libraryPath, save, draft, verdict } = scene();
    const { sessionId } = (await draft(shell('make'))).scope;
    const rule = bashRule('allow', 'make', { scope: { type: 'session', sessionId } });
    const { id } = await save(rule);
    const file = new Sqlite(`${libraryPath}.approvals`);
    file.function('restart_stepback_because_its_library_was_upgraded', () => null);
    file.prepare('UPDATE rules SET rule = ?').run(JSON.stringify(rule));
    file.close();
    const other = { cwd: scratchFolder() };
    const both = async () => [await verdict(shell('make')), await verdict(shell('make'), other)];
    expect(await both()).toEqual(['approve', 'ask']);
    await save({ ...rule, tool: 'Bash*' }, id);
    expect(await both()).toEqual(['approve', 'ask']);
  });

  test('that denies still keeps the call from an allow when the run has moved', async () => {
    const { save, draft, verdict } = scene();
    await save(await draft(shell('make'), { effect: 'deny' }));
    await save(bashRule('allow'));
    expect([await verdict(shell('make')), await verdict(shell('make'), { cwd: scratchFolder() })]).toEqual([
      'reject',
      'ask',
    ]);
  });
});

describe('a deny', () => {
  const write = (file_path) => tool('Write', { file_path });
  async function denying(pattern, project) {
    const { save, verdict } = scene();
    await save({ effect: 'allow', tool: '*', conditions: [], scope: { type: 'everything' } });
    const conditions = [{ argument: 'file_path', kind: 'path', pattern }];
    await save({ effect: 'deny', tool: 'Write', conditions, scope: { type: 'project', project } });
    return (path, cwd) => verdict(write(path), { cwd });
  }

  test.each(['subfolder', 'worktree', 'link'])(
    'that is made in a %s holds in the whole project',
    async (where) => {
      const folders = repository();
      const { save, verdict } = scene();
      await save(bashRule('deny', 'rm *', { scope: { type: 'project', project: folders[where] } }));
      for (const cwd of Object.values(folders))
        expect(await verdict(shell('rm x'), { cwd }), cwd).toBe('reject');
      expect(await verdict(shell('rm x'))).toBe('ask');
      rmSync(folders[where], { recursive: true });
      expect(await verdict(shell('rm x'), { cwd: folders.main })).toBe('reject');
    },
  );

  test("of .env holds for a worktree's", async () => {
    const { main, worktree } = repository();
    const verdict = await denying('.env', main);
    expect(await verdict('.env', worktree)).toBe('reject');
    expect(await verdict(join(worktree, '.env'), main)).toBe('reject');
    expect(await verdict(join(main, '.env'), worktree)).toBe('reject');
    expect(await verdict('.env.example', worktree)).toBe('approve');
  });

  test("of .env that is made in a worktree's subfolder holds for that folder's, in every checkout", async () => {
    const { main, worktree } = repository();
    mkdirSync(join(worktree, 'api'));
    const verdict = await denying('.env', join(worktree, 'api'));
    expect(await verdict('.env', join(worktree, 'api'))).toBe('reject');
    expect(await verdict(join(worktree, 'api/.env'), main)).toBe('reject');
    rmSync(worktree, { recursive: true });
    for (const path of ['api/.env', '.env']) expect(await verdict(path, main), path).toBe('reject');
    expect(await verdict('web/.env', main)).toBe('approve');
  });

  test.each(['secrets/**', 'secrets/', 'secrets'])(
    'of %s holds for the folder and its files',
    async (pattern) => {
      const project = scratchFolder();
      const verdict = await denying(pattern, project);
      for (const path of ['secrets', 'secrets/', 'secrets/a/b.pem'])
        expect(await verdict(path, project), path).toBe('reject');
      expect(await verdict(join(project, 'secrets/a'), join(project, 'src'))).toBe('reject');
      expect(await verdict('secrets.md', project)).toBe('approve');
    },
  );
});

test('a rule that is saved twice, or from two places, is there once', async () => {
  const { engine, libraryPath, save } = scene();
  const rule = bashRule('allow', 'make');
  const other = scratchEngine({ libraryPath });
  const saved = await Promise.all([
    save(rule),
    save({ ...rule, inChains: false }),
    other.call('rules.save', { rule }),
  ]);
  expect(await engine.call('rules.list', {})).toEqual([saved[0]]);
  expect(new Set(saved.map(({ id }) => id)).size).toBe(1);
  expect((await save({ ...rule, inChains: true })).id).not.toBe(saved[0].id);
});

test('adding a store does not let a rule approve what was asked before it was made', async () => {
  const { engine, save } = scene();
  await save({ effect: 'allow', tool: '*', conditions: [], scope: { type: 'everything' } });
  await engine.call('stores.add', { paths: [copyFixture('langgraph/py.sqlite')] });
  const { rows } = await engine.call('approvals.list', {});
  expect(rows.filter(({ calls }) => calls[0]?.choices.includes('approve')).length).toBeGreaterThan(0);
  expect(new Set(rows.map(({ state }) => state))).toEqual(new Set(['pending']));
});

test('a 0.1.0 that is still running cannot apply a rule whose restrictions it does not know', async () => {
  const libraryPath = join(copyFixture('releases/0.1.0'), 'library.sqlite');
  const running = new Sqlite(`${libraryPath}.approvals`);
  onTestFinished(() => running.close());
  // The release runs this for each rule that it applies, in the transaction that records the decision.
  const countUse = running.prepare('UPDATE rules SET uses = uses + 1 WHERE id = ?');
  countUse.run('none');

  const { save, draft } = scene(libraryPath);
  const { id, ...rule } = await save({ ...(await draft(shell('make'))), inChains: true });
  expect(rule).toMatchObject({ onlyTheseArguments: true, scope: { project: expect.any(String) } });
  expect(() => countUse.run(id)).toThrow('restart_stepback');
  // One that starts now refuses the file, as it does any whose version is above its own.
  expect(running.pragma('user_version', { simple: true })).toBeGreaterThan(1);
});

describe('a dry run', () => {
  test.each([
    ['claude-code/root', 'Bash'],
    ['codex/both-dialects', 'exec_command'],
  ])(
    'finds the commands in %s, under the name that its hook uses, and saves nothing',
    async (store, name) => {
      const { engine } = scene();
      await engine.call('stores.add', { paths: [copyFixture(store)] });
      const dryRun = (rule, more = {}) => engine.call('rules.dryRun', { rule, ...more });
      const all = await dryRun(bashRule('allow'));
      expect(all.matches.map((match) => match.name)).toContain(name);
      expect(await dryRun(bashRule('allow'), { limit: 1 })).toEqual({
        ...all,
        matches: all.matches.slice(0, 1),
      });
      expect(await dryRun(bashRule('allow'), { maxCalls: 1 })).toMatchObject({ total: 1, complete: false });
      expect(await engine.call('rules.list', {})).toEqual([]);
    },
  );

  test('keeps to the scope, and counts a chain that the other rules complete', async () => {
    const { engine, project, asking, save } = scene();
    for (const command of ['make', 'make | tail', 'make | wc', 'ls']) await asking(shell(command));
    await asking(shell('make all'), { cwd: scratchFolder() });
    await save(allowedInChains('tail')[0]);
    const matched = async (more) =>
      (await engine.call('rules.dryRun', { rule: bashRule('allow', 'make *', more) })).matches.map(
        (match) => match.arguments.command,
      );
    expect(await matched({})).toEqual(['make all', 'make']);
    expect(await matched({ scope: { type: 'project', project }, inChains: true })).toEqual([
      'make | tail',
      'make',
    ]);
    expect(await matched({ effect: 'deny' })).toEqual(['make all', 'make | wc', 'make | tail', 'make']);
  });
});
