// Has the real crates write `fixtures/mobius/` or `examples/mobius/` again:
//   node e2e/peers/mobius/record.ts fixtures|example
// The example runs shell commands, for which mobius needs bubblewrap on Linux.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { JsonObject } from '#shared/json.ts';
import { ROOT } from '../../support/peers.ts';
import { EXAMPLE_COMPACTION, exampleRun, exampleScript } from './example-run.ts';
import { Gateway, VERSIONS, type Version } from './gateway.ts';
import { peerProgram } from './program.ts';
import { startModel, type Script } from './scripted-model.ts';
import { SHORT_COMPACTION, shortRun, shortRunScript } from './short-run.ts';

interface Recording {
  version: Version;
  script: Script;
  compaction: JsonObject;
  /** Its path ends up in the store. It must not exist. */
  workspace: string;
  folder: string;
  play(gateway: Gateway, program: string): Promise<void>;
}

async function record({ version, script, compaction, workspace, folder, play }: Recording): Promise<void> {
  const program = await peerProgram(version);
  mkdirSync(workspace);
  const home = mkdtempSync(join(tmpdir(), 'mobius-'));
  const model = await startModel(script);
  const env = { HOME: home, PATH: process.env.PATH ?? '' };
  const gateway = new Gateway({
    version,
    program,
    state: join(home, 'gateway'),
    env,
    modelUrl: model.url,
    compaction,
  });
  try {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    await gateway.start();
    await play(gateway, program);
    const db = new Database(gateway.database, { readonly: true });
    db.prepare('VACUUM INTO ?').run(join(folder, 'checkpoints.sqlite3'));
    db.close();
  } finally {
    await gateway.stop('SIGKILL');
    model.close();
    for (const path of [home, workspace]) rmSync(path, { recursive: true });
  }
}

if (process.argv[2] === 'example') {
  const workspace = '/tmp/ledger-import';
  await record({
    version: '0.15.19',
    script: exampleScript(),
    compaction: EXAMPLE_COMPACTION,
    workspace,
    folder: join(ROOT, 'examples', 'mobius'),
    play: (gateway) => exampleRun(gateway, workspace),
  });
} else {
  for (const version of VERSIONS) {
    const [workspace, folder] = ['/tmp/log-keeper', join(ROOT, 'fixtures', 'mobius', version)];
    const play: Recording['play'] = async (gateway, program) => {
      const { session } = await shortRun(gateway, workspace);
      writeFileSync(
        join(folder, 'checkpoint.json'),
        execFileSync(program, ['load', gateway.database, session]),
      );
    };
    await record({
      version,
      script: shortRunScript(version),
      compaction: SHORT_COMPACTION,
      workspace,
      folder,
      play,
    });
  }
}
