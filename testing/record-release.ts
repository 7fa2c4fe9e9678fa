// Writes fixtures/releases/<version>: a library with a snapshot, a bundle, what they hold, and the public surface.
// Run it with Node 24 before a release. An argument names another folder than fixtures/releases.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { takeSnapshot } from '#core/features/snapshots/take.ts';
import { openEngine } from '#core/host/engine.ts';
import { companionPath } from '#core/library/location.ts';
import manifest from '../package.json' with { type: 'json' };
import { filesAt } from './altered-store.ts';
import { lastingFacts, RELEASES, SNAPSHOT_FILES } from './compatibility.ts';
import { allRows } from './library-contents.ts';
import { writeFiles } from './snapshots.ts';
import { surfaceText } from './surface/compare.ts';

const STORES = [
  'ares/checkpoints',
  'claude-code/root/projects/-home-dev-project/b200a62a-651f-478d-bc4d-967b4bfdfc55.jsonl',
  'codetether/approvals',
  'codex/legacy',
  'enact/runs/report.jsonl',
  'langgraph/py-delta.sqlite',
  'mobius/0.16.46/checkpoint.json',
  'openai-agents/states/pending-single.json',
  'stepback/runs',
];

const release = join(process.argv[2] ?? RELEASES, manifest.version);
if (existsSync(release)) {
  console.error(
    `${release} is already recorded, and is never written again. Raise the version in package.json.`,
  );
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), 'stepback-release-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const paths = STORES.map((store) => join(folder, store));
for (const store of STORES) cpSync(join(RELEASES, '..', store), join(folder, store), { recursive: true });
// Long enough for the library to keep a difference, and for the bundle to hold a patch.
const padding = Array.from({ length: 14_000 }, (_, index) => index).join(' ');
for (const file of filesAt(paths[0]).filter((path) => /job7_\d/.test(path)))
  writeFileSync(file, readFileSync(file, 'utf8').replace('{', `{"padding":"${padding}",`));

const libraryPath = join(folder, 'library.sqlite');
const machine = { home: folder, platform: process.platform, env: {} };
const engine = openEngine({ libraryPath, examplesPath: folder, actor: 'cli', machine });
const { problems } = await engine.call('stores.add', { paths });
if (problems.length > 0) throw new Error(JSON.stringify(problems));

const approvals = await allRows(engine, 'approvals.list', {});
const { id } = approvals.find(({ source }) => source === 'openai-agents');
await engine.call('approvals.decide', { id, decision: { type: 'reject', reason: 'Not today' } });
const { head } = await engine.call('sessions.get', { id: 'job7' });
await engine.call('forks.create', { checkpointId: head.id });
await engine.call('rules.save', {
  rule: { effect: 'deny', tool: 'drop_table', conditions: [], scope: { type: 'everything' } },
});
await engine.call('search.finishIndex', {});

// Made aside, so that a failure leaves no half of a record that the next run would refuse to replace.
const draft = join(folder, 'record');
mkdirSync(draft);
writeFileSync(join(draft, 'surface.json'), surfaceText());
const sessions = await lastingFacts(engine);
await engine.call('exports.write', {
  id: sessions.map((session) => session.id),
  path: join(draft, 'bundle.json'),
});
writeFileSync(join(draft, 'facts.json'), `${JSON.stringify(sessions, null, 2)}\n`);
await engine.close();
const kept = join(draft, 'library.sqlite');
cpSync(libraryPath, kept);
cpSync(companionPath(libraryPath, 'approvals'), companionPath(kept, 'approvals'));
writeFiles(join(folder, 'project'), SNAPSHOT_FILES);
await takeSnapshot({ path: libraryPath }, join(folder, 'project'));
// An archive, because git keeps no empty folder and should not find a repository among our files.
execFileSync('tar', ['-czf', 'record/snapshots.tgz', 'library.sqlite.snapshots'], { cwd: folder });
cpSync(draft, release, { recursive: true, force: false, errorOnExist: true });
console.log(`Wrote ${sessions.length} sessions to ${release}`);
