import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROOT } from '../../bin/newer-node.js';
import { viewerSoon } from '../support/viewers.ts';
import { test as base } from '../support/browser.ts';
import { createCli, pendingSoon } from '../support/cli.ts';
import { expect } from '../support/fixtures.ts';
import { createScratch } from '../support/scratch.ts';
import * as screen from '../support/screens.ts';
import { shippedTests } from '../support/shipped-tests.ts';
import { freshClone, installInto, npm, ROUTES, USERS_NODE } from './installed.ts';

const AGENT = `import { openRun, type Answer } from 'stepback/agent';

const run = openRun<{ step: number }>({ id: 'release' });
run.checkpoint({ messages: [{ role: 'user', content: 'Ship it' }], state: { step: 1 } });
const answer: Answer = await run.ask({ name: 'deploy', arguments: { to: 'staging' } });
// @ts-expect-error The state is typed.
run.checkpoint({ state: { step: 'two' } });
console.log(answer.decision);
`;

for (const [route, specOf] of Object.entries(ROUTES)) {
  const test = base.extend<object, { project: string }>({
    project: [
      // oxlint-disable-next-line no-empty-pattern
      async ({}, provide) => {
        const { folder, remove } = createScratch();
        const clone = await freshClone();
        await installInto(folder, await specOf(clone));
        // From a lockfile, npm knows less about a package, and would take SQLite for one to compile.
        if (route === 'the tarball') await npm(folder, 'ci');
        rmSync(clone, { recursive: true });
        await provide(folder);
        remove();
      },
      { scope: 'worker', timeout: 1_800_000 },
    ],
    cli: async ({ scratch, start, project }, provide) => {
      await provide(createCli(scratch, start, [join(project, 'node_modules', '.bin', 'stepback')]));
    },
  });

  test.describe(`installed from ${route}`, () => {
    test('it brings SQLite and the licences, and nothing for development', ({ project }) => {
      const packages = globSync('**/node_modules/*/package.json', { cwd: project });
      expect(packages.map((path) => basename(dirname(path))).sort()).toEqual([
        'better-sqlite3',
        'node-addon-api',
        'stepback',
      ]);
      const notices = (folder) =>
        readFileSync(join(project, 'node_modules/stepback/dist', folder, 'THIRD-PARTY-LICENSES.txt'), 'utf8');
      expect(notices('cli')).toMatch(/^zod \S+ \(MIT\)\n\nMIT License/m);
      expect(notices('agent')).toMatch(/^env-paths /m);
      expect(notices('renderer')).toMatch(/^@fontsource-variable\/inter [^]*SIL OPEN FONT LICENSE/m);
    });

    test('it adds a store, approves, forks and exports', async ({ cli, scratch }) => {
      expect((await cli('add', scratch.copyFixture('langgraph/js.sqlite'))).sessions).toBe(14);
      const { id, sessionId } = (await cli('pending')).find(({ choices }) => choices.includes('approve'));
      expect((await cli('approve', id)).state).toBe('delivered');

      const step = (await cli('checkpoints', sessionId)).findLast(({ forkable }) => forkable);
      const fork = await cli('fork', step.id);
      expect(await cli('sessions')).toContainEqual(
        expect.objectContaining({ id: fork.sessionId, parentId: sessionId }),
      );

      await cli('export', fork.sessionId, '-o', 'fork.json');
      const other = join(scratch.folder, 'other.sqlite');
      expect((await cli('--library', other, 'import', 'fork.json')).sessions).toBeGreaterThan(0);
      expect(await cli('doctor')).toMatchObject({ ok: true });
    });

    shippedTests(test);

    test('a program that imports stepback/agent is typed, and asks', async ({ project, cli, run, start }) => {
      writeFileSync(join(project, 'agent.ts'), AGENT);
      const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
      const options = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
      await run(process.execPath, [tsc, ...options, 'agent.ts'], { cwd: project });

      const agent = start(USERS_NODE, [join(project, 'agent.js')]);
      await cli('approve', (await pendingSoon(cli))[0].id);
      expect(await agent.ended).toMatchObject({ code: 0, stdout: 'approve\n' });
    });

    test('the bare command opens a browser, with the demo, examples, gate and hook', async ({
      cli,
      scratch,
      start,
      tab,
    }) => {
      const [browser, opened] = [join(scratch.folder, 'browser'), join(scratch.folder, 'opened')];
      writeFileSync(browser, '#!/bin/sh\nprintf %s "$1" > opening && mv opening opened\n', { mode: 0o755 });
      cli.start([], { env: { BROWSER: browser } });
      await expect.poll(() => existsSync(opened)).toBe(true);
      await tab.goto(readFileSync(opened, 'utf8'));

      await screen.button(tab, 'Try a demo').click();
      await screen.approve(screen.approvalCard(tab));
      await expect(screen.conversation(tab)).toContainText('Both tests pass.');

      const gate = cli.start(['gate'], {
        input: JSON.stringify({ session: 'run', name: 'migrate', arguments: {} }),
      });
      await screen.approve(await screen.openApproval(tab, 'migrate'));
      expect((await gate.ended).code).toBe(0);

      await viewerSoon(scratch.library);
      const { hook } = await cli('hook', 'install', 'claude-code', '--yes');
      const [{ command }] = JSON.parse(readFileSync(hook.path, 'utf8')).hooks.PermissionRequest[0].hooks;
      const request = {
        hook_event_name: 'PermissionRequest',
        session_id: 'session',
        tool_name: 'Bash',
        tool_input: { command: 'make deploy' },
      };
      const asking = start('/bin/sh', ['-c', command], { input: JSON.stringify(request) });
      await screen.approve(await screen.openApproval(tab, 'make deploy'));
      expect((await asking.ended).stdout).toContain('"behavior":"allow"');
    });

    test('the page loads the examples', async ({ cli, tab }) => {
      const [url] = await cli.start(['serve']).waitFor(/http:\S+/);
      await tab.goto(url);
      await screen.button(tab, 'Load examples').click();
      await expect(screen.sessionRows(tab).first()).toBeVisible();
      expect(await cli('sessions')).toContainEqual(expect.objectContaining({ source: 'mobius' }));
    });

    test('on too old a Node it says so', async ({ project, start }) => {
      const old = `data:text/javascript,for (const [of, key, value] of [[process, 'version', 'v20.0.0'],
        [process.versions, 'node', '20.0.0']]) Object.defineProperty(of, key, { value })`;
      const bin = join(project, 'node_modules', 'stepback', 'bin', 'stepback.js');
      expect(
        await start(process.execPath, ['--import', old, bin], { env: { PATH: '' } }).ended,
      ).toMatchObject({
        code: 1,
        stderr:
          'stepback: This is Node 20.0.0, and no Node 24 or later is on PATH. Install one, and run this command again.\n',
      });
    });
  });
}

base('npm ci in a fresh clone builds the command, without node-gyp', async ({ run }) => {
  const clone = await freshClone();
  try {
    await npm(clone, 'ci');
    expect(await run(process.execPath, [join(clone, 'bin', 'stepback.js'), '--json', 'sessions'])).toBe(
      '[]\n',
    );
  } finally {
    rmSync(clone, { recursive: true });
  }
});
