// Records fixtures/codetether and examples/codetether again: node e2e/peers/codetether/record.ts
import { cpSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, ROOT } from '../../support/peers.ts';
import { moveToDatabase } from '#testing/codetether.ts';
import { startAgent, type Agent } from './agent.ts';
import { exampleRuns, STOREFRONT } from './example.ts';
import { installPrograms } from './install.ts';
import * as scenarios from './scenarios.ts';

const NOT_READ = /telemetry|knowledge|\.journal\.jsonl$|\/sessions\/\./;

const programs = await installPrograms();

async function record(
  destination: string,
  workspace: string,
  files: Record<string, string>,
  runs: (agent: Agent) => Promise<void>,
): Promise<void> {
  // The path ends up in the files, so it is fixed. This fails if the folder exists.
  mkdirSync(workspace);
  const home = mkdtempSync(join(tmpdir(), 'codetether-home-'));
  const agent = await startAgent(programs, { workspace, home, files });
  try {
    await runs(agent);
    rmSync(join(ROOT, destination), { recursive: true, force: true });
    cpSync(agent.data, join(ROOT, destination), { recursive: true, filter: (path) => !NOT_READ.test(path) });
  } finally {
    await agent.close();
    for (const folder of [workspace, home]) rmSync(folder, { recursive: true });
  }
}

await record('fixtures/codetether/runs', '/tmp/notes', scenarios.FILES, async (agent) => {
  await scenarios.finishedRun(agent);
  await scenarios.failedRun(agent);
  await scenarios.runOutOfSteps(agent);
  await scenarios.runToCheckpoint(agent);
});

await record('fixtures/codetether/approvals', '/tmp/notes', scenarios.FILES, async (agent) => {
  const port = await freePort();
  await scenarios.askBeforeWriting(agent);
  agent.start('codetether', 'serve', '--port', String(port));
  await scenarios.callReturnsUnapproved(agent, port, 'Returned unapproved');

  const used = await scenarios.callReturnsUnapproved(agent, port, 'Approved and retried');
  const usedRequest = await agent.requestId(2);
  await agent.run('codetether', 'approval', 'approve', usedRequest, '--actor', 'cli');
  agent.model.script('', [scenarios.countedCall(usedRequest), { text: 'Counted.' }]);
  await agent.post(port, `/api/session/${used}/prompt`, { message: 'Approved' });

  agent.model.script('Waiting in a run', [scenarios.countedCall()]);
  agent.start('codetether', 'run', 'Count once');
  await scenarios.untilThreadWaits(agent, await agent.requestId(3));
});

const sqlite = join(ROOT, 'fixtures/codetether/sqlite');
rmSync(sqlite, { recursive: true, force: true });
cpSync(join(ROOT, 'fixtures/codetether/runs/sessions'), join(sqlite, 'sessions'), { recursive: true });
moveToDatabase(sqlite);

await record('examples/codetether', '/tmp/storefront', STOREFRONT, exampleRuns);
// The example should not name a folder of the machine that recorded it.
for (const path of globSync(join(ROOT, 'examples/codetether/*/*'))) {
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll('/tmp/storefront', '/projects/storefront'));
}
