import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listFiles, readBlobs } from '#core/features/snapshots/contents.ts';
import { findSnapshot } from '#core/features/snapshots/snapshot.ts';
import { lastingFacts, RELEASES, SNAPSHOT_FILES } from '#testing/compatibility.ts';
import { scratchEngine } from '#testing/engine.ts';
import { allHits, allRows } from '#testing/library-contents.ts';
import { copyFixture } from '#testing/scratch.ts';

// If one of these fails, users' files would too. Add a migration, and leave a released version's files as they are.
describe.each(readdirSync(RELEASES))('what version %s wrote', (version) => {
  const facts = JSON.parse(readFileSync(join(RELEASES, version, 'facts.json'), 'utf8'));

  test('its library opens with its history, index, audit and rules, and takes more', async () => {
    const engine = scratchEngine({ libraryPath: join(copyFixture(`releases/${version}`), 'library.sqlite') });
    expect(await lastingFacts(engine)).toEqual(facts);
    expect(await allHits(engine, { text: 'weather' })).not.toEqual([]);
    expect(await engine.call('rules.list', {})).toMatchObject([{ effect: 'deny', tool: 'drop_table' }]);
    const [decided] = await allRows(engine, 'audit.list', { states: ['delivered'] });
    expect(decided.trail.map(({ state }) => state)).toEqual(['pending', 'decided', 'delivered']);
    expect(await engine.call('stores.add', { paths: [copyFixture('enact/runner.json')] })).toMatchObject({
      sessions: 1,
      problems: [],
    });
  });

  test('its bundle imports', async () => {
    const engine = scratchEngine();
    const { problems } = await engine.call('bundles.import', {
      paths: [join(RELEASES, version, 'bundle.json')],
    });
    expect(problems).toEqual([]);
    expect(await lastingFacts(engine)).toEqual(facts);
  });
});

// The first release took no snapshots.
test.each(readdirSync(RELEASES).filter((version) => version !== '0.1.0'))(
  'a snapshot that version %s took gives its files',
  async (version) => {
    const folder = copyFixture(`releases/${version}`);
    execFileSync('tar', ['-xzf', 'snapshots.tgz'], { cwd: folder });
    const snapshot = findSnapshot({ path: join(folder, 'library.sqlite') }, 1);
    const files = await listFiles(snapshot);
    const contents = await readBlobs(
      snapshot,
      files.map(({ blob }) => blob),
    );
    expect(files.map(({ path }, index) => [path, String(contents[index])])).toEqual(
      Object.entries(SNAPSHOT_FILES),
    );
  },
);
