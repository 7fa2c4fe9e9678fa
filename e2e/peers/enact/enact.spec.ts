import { join } from 'node:path';
import { forkWithEdit } from '../../support/edits.ts';
import { expect, test } from '../../support/fixtures.ts';
import { buildHost } from '../ares/host.ts';

let host: string;
test.beforeAll(async () => {
  test.setTimeout(30 * 60_000);
  host = await buildHost('enact-host');
});

test('enact loads our exports of a checkpoint and of a run', async ({ run, cli }) => {
  await run(host, ['play', 'store', join(import.meta.dirname, 'fixture-runs.json')]);
  expect(await cli('add', 'store')).toMatchObject({ sessions: 2, checkpoints: 6, problems: [] });
  const session = (await cli('sessions')).find(({ title }) => title === 'Summarise the report');
  const steps = await cli('checkpoints', session.id);

  for (const [id, latest] of [
    [steps[1].id, steps[1]],
    [session.id, steps[3]],
  ]) {
    await cli('export', id, '--format', 'native', '-o', `${id}.json`);
    const loaded = await run(host, ['latest', `${id}.json`]);
    expect(JSON.parse(loaded)).toMatchObject({ id: latest.nativeId, run_id: session.nativeId });
    expect(loaded).toContain('"document":9007199254740993');
  }
});

test("a fork of what enact's runner saved continues at the next node", async ({ run, cli }) => {
  await run(host, ['runner', 'runner.json']);
  await cli('add', '.');
  const [parent] = await cli('sessions');
  const [draft] = await cli('checkpoints', parent.id);
  const fork = await cli('fork', draft.id);
  expect(JSON.parse(await run(host, ['latest', fork.path]))).toMatchObject({
    run_id: fork.nativeId,
    current_node: 'draft',
    metadata: { agent_name: 'writer', forked_from: { run_id: parent.nativeId } },
  });

  await run(host, ['resume', fork.path, 'next.json']);
  expect(await cli('sync')).toMatchObject({ sessions: 0, checkpoints: 1, problems: [] });
  const [, next] = await cli('checkpoints', fork.sessionId);
  expect(await cli('show', next.id)).toMatchObject({ node: 'polish', state: 'Draft about tides, polished' });
});

test('enact loads an edited fork, and its next node gets the edited state', async ({ run, cli }) => {
  await run(host, ['play', 'store', join(import.meta.dirname, 'fixture-runs.json')]);
  await run(host, ['runner', 'runner.json']);
  await cli('add', 'store', 'runner.json');
  const sessions = await cli('sessions');
  const stepsOf = (start) => cli('checkpoints', sessions.find(({ title }) => title.startsWith(start)).id);

  const { id } = (await stepsOf('Summarise')).at(-1);
  const index = (await cli('fork', id, '--editable')).results.findIndex(({ text }) => text.startsWith('{'));
  const values = { '/message': 'Count 日本.', [`/results/${index}/text`]: '{"rows":9007199254740995}' };
  const fork = await forkWithEdit(cli, id, values);
  const loaded = await run(host, ['latest', fork.path]);
  for (const part of ['"Count 日本."', '"rows":9007199254740995', '"document":9007199254740993'])
    expect(loaded).toContain(part);

  const other = await forkWithEdit(cli, (await stepsOf('writer'))[0].id, { '/state': 'Notes' });
  await run(host, ['resume', other.path, 'next.json']);
  expect(JSON.parse(await run(host, ['latest', 'next.json'])).state).toBe('Notes, polished');
});
