// What the npm package and the desktop app must both do, since each part needs files or packages of its own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { SESSION, transcriptIn } from '#testing/claude-transcript.ts';
import { servePostgresDump } from '#testing/postgres-dump.ts';
import { commitAll, writeFiles } from '#testing/snapshots.ts';
import { expect, type test as base } from './fixtures.ts';

/** `cli` must be the installed command. */
export function shippedTests(test: typeof base): void {
  test('its hook takes a snapshot, and a fork gets the files of that step', async ({
    cli,
    scratch,
    start,
  }) => {
    const [project, claudeHome] = [join(scratch.folder, 'app'), join(scratch.home, '.claude')];
    writeFiles(project, { 'tax.js': 'committed' });
    commitAll(project);
    writeFiles(project, { 'tax.js': 'at the prompt' });
    const { hook } = await cli('hook', 'install', 'claude-code', '--snapshots', '--yes');
    await cli('snapshots', 'on', project);

    const run = transcriptIn(claudeHome, { cwd: project });
    const [{ command }] = JSON.parse(readFileSync(hook.path, 'utf8')).hooks.UserPromptSubmit[0].hooks;
    const event = {
      hook_event_name: 'UserPromptSubmit',
      session_id: SESSION,
      prompt_id: 'p1',
      cwd: project,
    };
    expect(await start(command, [], { shell: true, input: JSON.stringify(event) }).ended).toMatchObject({
      code: 0,
    });
    run.user('Fix the tax', { promptId: 'p1' });
    writeFiles(project, { 'tax.js': 'damaged' });

    await cli('add', claudeHome);
    const [step] = await cli('checkpoints', SESSION);
    const workspace = join(scratch.folder, 'retry');
    await cli('fork', step.id, '--workspace', workspace);
    const texts = [workspace, project].map((folder) => readFileSync(join(folder, 'tax.js'), 'utf8'));
    expect(texts).toEqual(['at the prompt', 'damaged']);
  });

  test('it serves MCP', async ({ cli, scratch }) => {
    await cli('add', scratch.copyFixture('stepback/runs'));
    const [command, ...args] = [...cli.command, 'mcp', '--all-projects'];
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command, args, cwd: scratch.folder, env: scratch.env }));
    const { content } = await client
      .callTool({ name: 'search', arguments: { text: 'cart' } })
      .finally(() => client.close());
    expect(JSON.parse(content[0].text).hits).not.toEqual([]);
  });

  test('it adds a Postgres store, and answers a thread in it', async ({ cli }) => {
    const { url, stop } = await servePostgresDump();
    try {
      expect((await cli('add', url)).problems).toEqual([]);
      const { id } = (await cli('pending')).find(({ choices }) => choices.includes('approve'));
      expect((await cli('approve', id)).state).toBe('delivered');
    } finally {
      await stop();
    }
  });
}
