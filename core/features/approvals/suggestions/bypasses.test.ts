import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openAsker } from '#testing/asking.ts';
import { scratchEngine } from '#testing/engine.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { ACCEPT_EDITS, addingFolder, allowing, suggesting } from '#testing/suggestions.ts';

const rule = (tool, argument?, kind?, pattern?) => ({
  effect: 'deny',
  tool,
  conditions: argument ? [{ argument, kind, pattern }] : [],
  scope: { type: 'everything' },
});
const command = (pattern, tool = 'Bash') => rule(tool, 'command', 'command', pattern);
const path = (pattern, tool = '*') => rule(tool, 'file_path', 'path', pattern);
const bash = (content, destination?) => allowing('Bash', content, destination);

function scene() {
  const [libraryPath, project] = [scratchLibrary(), scratchFolder()];
  const engine = scratchEngine({ libraryPath });
  const { asking, close } = openAsker(libraryPath, project);
  onTestFinished(close);
  const ask = (...suggestions) => asking(suggesting('make', project, suggestions));
  const save = (draft) => engine.call('rules.save', { rule: draft });
  /** The rule comes second, so that it cannot decide the request. */
  async function isNamed(suggestion, draft) {
    const { id } = await ask(suggestion);
    const saved = await save(draft);
    const { calls } = await engine.call('approvals.get', { id });
    await engine.call('rules.revoke', { id: saved.id });
    return calls[0].suggestions[0].bypasses.length === 1;
  }
  return { engine, project, ask, save, isNamed };
}

test('a suggestion names the deny rules that it gets around, and no others', async () => {
  const { isNamed } = scene();
  const cases = [
    [bash('git push *'), command('git push --force *'), true],
    [bash('git push *'), command('git push * main'), true],
    [bash('git push:*'), command('git push -f'), true],
    [bash('git push origin *'), command('git push *'), true],
    [bash('git push origin *'), command('git push --force *'), true],
    [bash('git *'), command('git push *'), true],
    [bash('git pu*'), command('git push *'), true],
    [bash('sudo *'), command('rm *'), true],
    [bash('xargs *'), command('rm -rf *'), true],
    [bash('bash *'), command('rm *'), true],
    [bash('npx *'), command('rm *'), true],
    [bash(undefined), command('rm *'), true],
    [bash('/bin/rm a'), command('rm *'), true],
    [bash('npm test *'), rule('B*'), true],
    [bash('npm test *'), rule('Bash', 'dangerouslyDisableSandbox', 'equals', 'true'), true],
    [bash('npm test *'), command('npm publish *'), false],
    [bash('npm test *'), command('rm *'), false],
    [bash('npm test *'), path('/etc/**'), false],
    [bash('npm test *'), { ...command('npm test *'), effect: 'allow' }, false],
    [bash('git push origin'), command('git push --force *'), false],
    [ACCEPT_EDITS, command('rm -rf *'), true],
    [ACCEPT_EDITS, path('.env'), true],
    [ACCEPT_EDITS, path('.env', 'Read'), false],
    [ACCEPT_EDITS, command('git push *', '*'), false],
    [addingFolder('/srv/app'), path('/srv/**'), true],
    [addingFolder('/srv/app'), path('/srv/app/keys/*.pem', 'Write'), true],
    [addingFolder('/srv/app'), path('/**/*.pem'), true],
    [addingFolder('/srv/app'), path('/srv/application/**'), false],
    [addingFolder('/srv/app'), path('.env'), false],
    [addingFolder('/'), path('.env'), true],
    [allowing('Read', '//srv/**'), path('/srv/key', 'Read'), true],
    [allowing('Read', '//srv/**'), command('cat *'), true],
    [allowing('Read', '//srv/**'), path('/srv/key', 'Write'), false],
    [allowing('Read', '//srv/**'), path('/etc/**'), false],
    [allowing('Edit', '/src/**'), path('src/keys', 'Write'), true],
    [allowing('mcp__db'), rule('*drop*'), true],
    [allowing('mcp__db'), rule('mcp__db__drop'), true],
    [allowing('mcp__db'), rule('mcp__mail__*'), false],
  ];
  for (const [suggestion, draft, named] of cases)
    expect.soft(await isNamed(suggestion, draft), JSON.stringify([suggestion, draft])).toBe(named);
});

test("another project's rule is named only for a permission that holds everywhere", async () => {
  const { isNamed, project } = scene();
  const denyIn = (scope) => ({ ...command('make clean'), scope });
  const elsewhere = denyIn({ type: 'project', project: scratchFolder() });
  expect(await isNamed(bash('make *'), denyIn({ type: 'project', project }))).toBe(true);
  expect(await isNamed(bash('make *'), denyIn({ type: 'session', sessionId: 'other', project }))).toBe(true);
  expect(await isNamed(bash('make *'), elsewhere)).toBe(false);
  expect(await isNamed(bash('make *', 'userSettings'), elsewhere)).toBe(true);
});

test('only a suggestion of that request can be chosen, and only once', async () => {
  const { engine, ask } = scene();
  const [one, none] = [await ask(bash('make *')), await ask()];
  const choose = ({ id }, suggestion) =>
    engine.call('approvals.decide', { id, decision: { type: 'approve', suggestion } });
  await expect(choose(one, 2)).rejects.toThrow('There is no suggestion 2');
  await expect(choose(none, 1)).rejects.toThrow('There is no suggestion 1');
  await expect(choose(one, ACCEPT_EDITS)).rejects.toMatchObject({ code: 'invalid' });
  const aborting = engine.call('approvals.decide', {
    id: one.id,
    decision: { type: 'abort', suggestion: 1 },
  });
  await expect(aborting).rejects.toThrow('takes a suggestion');
  await choose(one, 1);
  expect((await one.outcome).decision).toEqual({ type: 'approve', suggestion: 1 });
  await expect(choose(one, 1)).rejects.toThrow('already been decided');
});

test('a rule approves without any', async () => {
  const { ask, save } = scene();
  await save({ ...command('make *'), effect: 'allow' });
  expect((await (await ask(bash('make *'))).outcome).decision).toEqual({ type: 'approve' });
});

test('the audit keeps what was granted, after the rule that it named has gone', async () => {
  const { engine, project, ask, save } = scene();
  const deny = await save(command('make clean'));
  const { id } = await ask(ACCEPT_EDITS, bash('make *'));
  await engine.call('approvals.decide', { id, decision: { type: 'approve', suggestion: 2 } });
  await engine.call('rules.revoke', { id: deny.id });
  const { detail } = (await engine.call('approvals.audit', { id })).find(({ state }) => state === 'decided');
  for (const words of ['Bash(make *)', join(project, '.claude', 'settings.local.json'), '`make clean`'])
    expect(detail.detail).toContain(words);
});
