import Database from 'better-sqlite3';
import { expect, test } from './support/fixtures.ts';

test('add finishes the index, and search takes any text', async ({ cli, scratch }) => {
  await cli('add', scratch.copyFixture('claude-code/root'), scratch.copyFixture('langgraph/js.sqlite'));
  const library = new Database(scratch.library, { readonly: true });
  expect(library.prepare('SELECT count(*) FROM search_queue').pluck().get()).toBe(0);
  library.close();

  const [hit] = await cli('search', 'scripted', 'FAILURE', '--source', 'claude-code', '--in', 'event,user');
  expect(hit.snippet).toContain('Scripted failure');
  const step = await cli('show', hit.checkpointId);
  expect([step.sessionId, JSON.stringify(step.items)]).toEqual([
    hit.sessionId,
    expect.stringContaining('Scripted failure'),
  ]);
  for (const text of ['"', 'a-b', 'foo(', '*', 'NEAR']) expect(await cli('search', text)).toEqual([]);

  const limited = await cli.run(['--json', 'search', '--limit', '2', '--', '--the']);
  expect([JSON.parse(limited.stdout).length, limited.stderr]).toEqual([
    2,
    expect.stringContaining('--limit'),
  ]);
});

test("usage takes a range and the user's prices, and refuses what cannot be meant", async ({
  cli,
  scratch,
}) => {
  await cli('add', scratch.copyFixture('langgraph/js.sqlite'));
  expect((await cli.run(['usage', '--by', 'model'])).stdout).toMatch(/scripted-small .* unpriced\n/);
  await cli('prices', 'scripted-small', '--input', '1000', '--output', '2000', '--cache-read', '0');
  // 5,836 tokens of input and 719 of output.
  expect(await cli('usage', '--top', '2')).toMatchObject({ cost: 7.274, costliest: { length: 2 } });
  expect(await cli('usage', '--to', '2001-01-01')).toMatchObject({ responses: 0, cost: null, rows: [] });
  expect(await cli('prices', 'scripted-small', '--reset')).toMatchObject([{ own: null }]);

  for (const args of [
    ['usage', '--from', '2026-02-30'],
    ['usage', '--from', '2026-03-02', '--to', '2026-03-01'],
    ['prices', 'scripted-small', '--input', '1'],
    ['search', 'x', '--in', 'nowhere'],
  ]) {
    expect((await cli.run(args)).code, args.join(' ')).toBe(2);
  }
});
