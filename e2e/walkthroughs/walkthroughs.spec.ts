import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '../support/fixtures.ts';
import { ALL } from './all.ts';
import { test } from './reader.ts';

for (const walkthrough of ALL)
  test(`${walkthrough.name}.md works as written`, ({ walk }) => walk(walkthrough));

test('the shop agent leaves alone a folder that is not its shop', async ({ scratch, start }) => {
  const agent = fileURLToPath(new URL('../../docs/walkthroughs/agents/shop.js', import.meta.url));
  mkdirSync(join(scratch.folder, 'data'));
  for (const action of ['create', 'run'])
    expect((await start(process.execPath, [agent, action, scratch.folder]).ended).code).toBe(1);
  expect(['data', 'src'].map((name) => existsSync(join(scratch.folder, name)))).toEqual([true, false]);
});
