import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { registerViewer } from '#core/features/approvals/direct/viewers.ts';
import { Library } from '#core/library/library.ts';
import { scratchEngine } from '#testing/engine.ts';
import { scratchLibrary } from '#testing/scratch-library.ts';
import { scratchFolder } from '#testing/scratch.ts';

const HOOK = {
  hook_event_name: 'PermissionRequest',
  session_id: 's',
  tool_name: 'Bash',
  tool_input: { command: 'make' },
};
const GATE = { session: 's', name: 'shell', arguments: { command: 'make' } };

test.each([
  ['hook-main.ts', 'hook run claude-code', HOOK, 0],
  ['main.ts', 'hook run claude-code', HOOK, 0],
  ['main.ts', 'gate', GATE, 1],
])('%s %s reports a decision that nobody reads as lost', async (entry, words, request, exitCode) => {
  const [libraryPath, cwd] = [scratchLibrary(), scratchFolder()];
  const engine = scratchEngine({ libraryPath });
  const library = new Library(libraryPath);
  onTestFinished(() => library.close());
  onTestFinished(await registerViewer(library));
  const args = [join(import.meta.dirname, entry), ...words.split(' '), '--library', libraryPath];
  const asker = spawn(process.execPath, args, { cwd, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void asker.kill());
  const ended = once(asker, 'exit');
  asker.stdout.destroy();
  asker.stdin.end(JSON.stringify({ ...request, cwd }));

  const approvals = async () => (await engine.call('approvals.list', {})).rows;
  await expect.poll(approvals).toHaveLength(1);
  await engine.call('approvals.decide', { id: (await approvals())[0]!.id, decision: { type: 'approve' } });
  expect(await ended).toEqual([exitCode, null]);
  expect(await approvals()).toMatchObject([{ state: 'abandoned' }]);
});
