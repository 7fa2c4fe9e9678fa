import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shell-quote';
import { BIN, pendingSoon } from '../../support/cli.ts';
import { expect, test as base } from '../../support/fixtures.ts';
import { cargoBuild, debianPackages, ROOT } from '../../support/peers.ts';

const EXAMPLES = join(ROOT, 'docs', 'examples');

const test = base.extend<{ example: (command: string[], ...decisions: string[][]) => Promise<any> }>({
  /** Runs an example with `stepback` on its PATH, and makes each decision in turn. */
  example: async ({ scratch, start, cli }, provide) => {
    const launcher = `#!/bin/sh\nexec ${quote([process.execPath, BIN])} "$@"\n`;
    writeFileSync(join(scratch.home, 'stepback'), launcher, { mode: 0o755 });
    await provide(async ([file, ...args], ...decisions) => {
      const program = start(file, args, { env: { PATH: scratch.home + delimiter + scratch.env.PATH } });
      for (const [verb, ...flags] of decisions) await cli(verb, (await pendingSoon(cli))[0].id, ...flags);
      return program.ended;
    });
  },
});

const EDIT = ['approve', '--arguments', '{"command": "echo edited"}'];

test('the shell example', async ({ example }) => {
  await debianPackages(['jq']);
  const command = ['sh', join(EXAMPLES, 'gate.sh'), 'run', `echo "it's run"`];
  expect(await example(command, ['approve'])).toMatchObject({ code: 0, stdout: "it's run\n" });
  expect(await example(command, EDIT)).toMatchObject({ code: 0, stdout: 'edited\n' });
  expect(await example(command, ['reject'])).toMatchObject({ code: 1, stdout: '' });
});

test('the Python example', async ({ example }) => {
  const command = ['python3', join(EXAMPLES, 'gate.py'), 'run', 'make'];
  expect(await example(command, EDIT)).toMatchObject({ code: 0, stdout: 'echo edited\n' });
  expect((await example(command, ['reject', '--reason', 'No'])).stderr).toContain('PermissionError: No');
});

test("the Rust example, on enact's and ares's own traits", async ({ example }) => {
  test.setTimeout(30 * 60_000);
  const command = [join(await cargoBuild('ares', join(EXAMPLES, 'rust')), 'gate-example'), 'run'];
  const edit = ['approve', '--arguments', '{"operation": "add", "a": 1, "b": 40}'];
  expect((await example(command, ['approve'], edit)).stdout).toMatch(/^enact: true\nares: .*41/);
  expect((await example(command, edit, ['reject', '--reason', 'No'])).stdout).toMatch(
    /^enact: false\nares: .*Rejected: "No"/,
  );
});
