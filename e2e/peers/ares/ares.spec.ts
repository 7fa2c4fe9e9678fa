import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { forkWithEdit } from '../../support/edits.ts';
import { expect, test } from '../../support/fixtures.ts';
import { ROOT } from '../../support/peers.ts';
import { buildHost } from './host.ts';

let host: string;
test.beforeAll(async () => {
  test.setTimeout(30 * 60_000);
  host = await buildHost('ares-host');
});

const script = (name: string) => join(import.meta.dirname, `${name}-runs.json`);
const contents = (folder: string) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

test('the fixtures and examples are what ares writes', async ({ run, scratch }) => {
  for (const [name, kept] of [
    ['fixture', 'fixtures/ares/checkpoints'],
    ['example', 'examples/ares'],
  ]) {
    await run(host, ['play', name, script(name)]);
    expect(contents(join(scratch.folder, name))).toEqual(contents(join(ROOT, kept)));
  }
});

test('the folder that ares picks by default is discovered', async ({ run, launch }) => {
  await run(host, ['default']);
  const app = await launch();
  const found = await app.call('stores.discover');
  expect(found).toMatchObject([{ source: 'ares' }]);
  expect(await app.call('stores.add', { paths: [found[0].path] })).toMatchObject({ sessions: 1 });
});

test('ares loads our exports, after it has deleted the originals', async ({ run, cli, scratch }) => {
  await run(host, ['play', 'store', script('fixture')]);
  const original = (name: string) => readFileSync(join(scratch.folder, 'store', `${name}.json`), 'utf8');
  const originals = ['job7_2', 'nightly_import_1'].map((name) => [name, original(name)]);
  await cli('add', 'store');
  expect(await run(host, ['expire', 'store', '1800000000'])).toBe('5');
  await run(host, ['cleanup', 'store', 'nightly_import']);
  await cli('sync');
  expect((await cli('sessions')).filter((session) => session.kept)).toHaveLength(2);

  for (const [name, text] of originals) {
    await cli('export', name, '--format', 'native', '-o', `${name}.json`);
    expect(await run(host, ['load', `${name}.json`])).toBe(text);
  }
});

test("ares resumes a fork, which outlives its parent's cleanup", async ({ run, cli }) => {
  await run(host, ['play', 'store', script('fixture')]);
  await cli('add', 'store');
  const parent = await run(host, ['latest', 'store', 'job7']);
  const fork = await cli('fork', 'job7_2');
  expect(fork.resume).toContain(`Path::new("${dirname(fork.path)}"))?.load_latest("${fork.nativeId}")`);
  expect(await run(host, ['latest', 'store', 'job7'])).toBe(parent);
  expect(await run(host, ['list', 'store', 'job7'])).toBe('[0, 1, 2, 3, 4]');

  await run(host, ['expire', 'store', String(Math.floor(Date.now() / 1000))]);
  await run(host, ['cleanup', 'store', 'job7']);
  const loaded = JSON.parse(await run(host, ['latest', 'store', fork.nativeId]));
  expect(loaded).toMatchObject({ session_id: fork.nativeId, step: 2, status: 'InProgress' });
  expect(loaded.messages.at(-1).content).toBe('Fetching them.');

  await run(host, ['resume', 'store', fork.nativeId]);
  expect(await run(host, ['list', 'store', fork.nativeId])).toBe('[2, 3]');
  expect(await cli('sync')).toMatchObject({ sessions: 0, checkpoints: 1, problems: [] });
  const resumed = (await cli('sessions')).find(({ id }) => id === fork.sessionId);
  expect(resumed).toMatchObject({ status: 'completed', relation: 'fork', checkpointCount: 2 });
});

test('ares loads an edited fork', async ({ run, cli }) => {
  await run(host, ['play', 'store', script('fixture')]);
  await cli('add', 'store');
  const { failed } = (await cli('fork', 'job7_2', '--editable')).results[0];
  const values = { '/message': 'Count 日本.', '/results/0/text': 'None.', '/results/0/failed': !failed };
  const fork = await forkWithEdit(cli, 'job7_2', values);
  const loaded = JSON.parse(await run(host, ['latest', 'store', fork.nativeId]));
  expect(loaded.messages.findLast(({ role }) => role === 'user').content).toBe('Count 日本.');
  expect(loaded.tool_calls.findLast(({ result }) => result)).toMatchObject({
    result: 'None.',
    success: failed,
  });
});
