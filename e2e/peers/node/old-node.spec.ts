import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { condaPrograms } from '../../../scripts/lib/conda.js';
import { expect, test } from '../../support/fixtures.ts';
import { ROOT } from '../../support/peers.ts';

// Ubuntu 22.04 comes with Node 12, and Debian 12 with Node 18.
for (const major of [12, 16, 18, 20]) {
  test(`Node ${major} is told that it is too old, or hands over to a newer one`, async ({
    scratch,
    start,
  }) => {
    const node = join(await condaPrograms(`node-${major}`, `nodejs=${major}`), 'node');
    for (const name of ['package.json', 'bin', 'dist/cli'])
      cpSync(join(ROOT, name), join(scratch.folder, name), { recursive: true });
    const version = (PATH) => start(node, ['bin/stepback.js', '--version'], { env: { PATH } }).ended;

    expect(await version(dirname(node))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(`^stepback: This is Node ${major}\\.\\S+ and no Node 24 .* again\\.\n$`),
    });
    expect(await version(dirname(process.execPath))).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^\d+\.\d+\.\d+/),
    });
  });
}
