// The releases with another layout of decisions, and the one of `npm test`, for a newer one to take its place.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { agentProgram, call } from '#testing/openai-agents.ts';
import { expect, test } from '../../support/fixtures.ts';
import { npmPackages } from '../../support/peers.ts';

const CURRENT = '0.20.0';

for (const [release, schema, zod] of [
  ['0.3.7', '1.0', 3],
  ['0.8.5', '1.8', 4],
  ['0.14.3', '1.17', 4],
  ['0.15.0', '1.18', 4],
  [CURRENT, '1.22', 4],
]) {
  test(`SDK ${release} runs just what we approved or edited, and continues a fork`, async ({
    cli,
    scratch,
  }) => {
    test.setTimeout(10 * 60_000);
    const packages = [`@openai/agents-core@${release}`, `zod@${zod}`];
    const folder = await npmPackages(`openai-agents-${release}`, packages, { old: release !== CURRENT });
    const sdk = createRequire(join(folder, 'package.json'))('@openai/agents-core');
    sdk.setTracingDisabled(true);
    const program = agentProgram(sdk);
    const path = join(scratch.folder, 'run.json');
    const calls = [
      call('c1', 'send_email', { to: 'dana' }),
      call('c2', 'send_email', { to: 'sam' }),
      call('c3', 'delete_file'),
    ];
    expect((await program.start(path, [calls])).state.toJSON().$schemaVersion).toBe(schema);

    await cli('add', path);
    const [{ id, checkpointId }] = await cli('pending');
    await cli('approve', id, '--call', '1');
    await cli('approve', id, '--call', '2', '--arguments', '{"to":"lee","copies":20}');
    await cli('reject', id, '--call', '3', '--reason', 'Keep the draft.');
    expect((await program.resume(path)).finalOutput).toBe('Done.');
    expect(program.ran).toEqual([
      ['send_email', { to: 'dana' }],
      ['send_email', { to: 'lee', copies: 20 }],
    ]);
    expect(program.lastInput().includes('Keep the draft.')).toBe(schema !== '1.0');
    await cli('sync');
    const results = await cli('show', (await cli('checkpoints', 'run')).at(-2).id);
    expect(results.tools.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'denied']);

    const fork = await cli('fork', checkpointId);
    expect((await program.resume(fork.path)).interruptions).toHaveLength(3);
    await cli('reject', (await cli('pending'))[0].id);
    expect((await program.resume(fork.path)).finalOutput).toBe('Done.');
    expect(program.ran).toHaveLength(2);
  });
}
