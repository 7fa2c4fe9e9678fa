// Gigabytes of Claude Code and Codex transcripts: the first import, and what the library costs afterwards.
// Arguments: the size in MB, and how many imports to take the median of. Needs three times the size in disk.
import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Library } from '#core/library/library.ts';
import { totalTokens } from '#shared/model/usage.ts';
import { appEngine } from './lib/app-engine.ts';
import type { FirstImport } from './lib/first-import.ts';
import {
  benchFolder,
  describeCost,
  describeMachine,
  folderBytes,
  measure,
  medianCost,
  STEPBACK,
  type Cost,
} from './lib/measure.ts';
import { agentsviewSync, ccusageDaily, ifItRuns } from './lib/peers.ts';
import { Dice } from './lib/transcripts/dice.ts';
import { writeTranscripts } from './lib/transcripts/write.ts';

const [MEGABYTES = 1000, IMPORTS = 1] = process.argv.slice(2).map(Number);
const RUNS = 3;
const SEARCHES = 200;

const home = benchFolder();
const libraryPath = join(home, 'library', 'library.sqlite');
const dice = new Dice(1);
const data = writeTranscripts(home, MEGABYTES, dice);
const sourceBytes = data.files.reduce((sum, file) => sum + statSync(file).size, 0);
console.log(
  `${(sourceBytes / 1e6).toFixed(0)} MB: ${data.files.length} sessions, ${data.steps} steps, ${data.lines} lines`,
);

const helper = (name: string, args: string[]): Cost & { stdout: string } =>
  measure(home, [join(import.meta.dirname, 'lib', name), ...args]);
const command = (...args: string[]): Cost =>
  medianCost(
    Array.from({ length: RUNS }, () =>
      measure(home, [STEPBACK, '--json', '--library', libraryPath, ...args]),
    ),
  );
const percentile = (values: number[], share: number): number =>
  values.toSorted((left, right) => left - right)[Math.floor(values.length * share)] ?? NaN;
const time = (seconds: number): string =>
  seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(1)} s`;

function judge(work: string, figure: string, target: string, isMet: boolean): void {
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${work}: ${figure}. Target: ${target}.`);
  if (!isMet) process.exitCode = 1;
}

async function secondsOf(count: number, work: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  while (times.length < count) {
    const started = performance.now();
    await work();
    times.push((performance.now() - started) / 1000);
  }
  return times;
}

function importAll(): FirstImport & { whole: Cost } {
  rmSync(dirname(libraryPath), { recursive: true, force: true });
  const whole = helper('first-import.ts', [libraryPath, join(home, '.claude'), join(home, '.codex')]);
  const result: FirstImport = JSON.parse(whole.stdout);
  const { sessions, checkpoints, problems } = result.report;
  assert.deepEqual([sessions, checkpoints, problems], [data.files.length, data.steps, []]);
  return { ...result, whole };
}

const floor = medianCost(Array.from({ length: RUNS }, () => helper('parse-lines.ts', data.files)));
console.log(`The floor: ${describeCost(floor)}`);

const imports = Array.from({ length: IMPORTS }, importAll);
const until = (stage: 'newest' | 'browsable' | 'searchable'): Cost =>
  medianCost(imports.map((each) => ({ ...each.whole, ...each[stage] })));
for (const [stage, most] of [
  ['browsable', 4],
  ['searchable', 8],
] as const) {
  const { seconds, cpuSeconds } = until(stage);
  const ratios = `${(seconds / floor.seconds).toFixed(1)}× the floor (${(cpuSeconds / floor.cpuSeconds).toFixed(1)}× by CPU)`;
  judge(`Until ${stage}`, `${time(seconds)}, ${ratios}`, `at most ${most}×`, seconds <= most * floor.seconds);
}
const { seconds: newest, peakMegabytes } = until('newest');
judge('Until the newest sessions show', time(newest), 'within 2 s', newest <= 2);
judge('Peak memory', `${peakMegabytes.toFixed(0)} MB`, 'under 500 MB', peakMegabytes < 500);
const share = folderBytes(dirname(libraryPath)) / sourceBytes;
judge('Library size', `${(100 * share).toFixed(1)}% of the source`, 'at most 50%', share <= 0.5);

// `data_version` changes whenever another connection commits.
const library = new Library(libraryPath);
const versions = (): string =>
  [library.history, library.approvals].map((db) => db.count('PRAGMA data_version')).join();
const before = versions();
const { seconds: idle } = command('sync');
const wrote = versions() !== before;
library.close();
judge(
  '`stepback sync` with nothing changed',
  `${time(idle)}, ${(idle / floor.seconds).toFixed(2)}× the floor, ${wrote ? 'and it wrote' : 'no write'}`,
  'at most 0.2×, and no write',
  idle <= floor.seconds / 5 && !wrote,
);

const engine = appEngine(libraryPath);
const words = (): string => Array.from({ length: dice.between(1, 4) }, () => dice.word()).join(' ');
const search = percentile(
  await secondsOf(SEARCHES, () => engine.call('search.query', { text: words() })),
  0.95,
);
judge('Search', `p95 of ${time(search)}`, 'under 50 ms', search < 0.05);
const usageInApp = percentile(await secondsOf(RUNS, () => engine.call('usage.report', {})), 0.5);
const usage = await engine.call('usage.report', {});
await engine.close();
assert.equal(usage.responses, data.responses);
const { seconds: usageCommand } = command('usage');
console.log(`The usage report: ${time(usageInApp)} in an open engine, ${time(usageCommand)} as a command`);

const ccusage = await ifItRuns('ccusage', () => ccusageDaily(home, RUNS));
if (ccusage) {
  console.log(
    `ccusage: ${time(ccusage.seconds)}, ${ccusage.tokens} tokens to our ${totalTokens(usage.total)}`,
  );
  for (const [work, seconds, least] of [
    ['Usage in an open engine', usageInApp, 15],
    ['`stepback usage`', usageCommand, 5],
  ] as const) {
    const speed = ccusage.seconds / seconds;
    judge(work, `${speed.toFixed(1)}× as fast as ccusage`, `at least ${least}×`, speed >= least);
  }
}
const agentsview = await ifItRuns('agentsview', () => agentsviewSync(home));
if (agentsview) {
  const [ours, theirs] = [until('searchable').seconds, agentsview.seconds];
  const figure = `${time(ours)}, and agentsview's sync ${agentsview.finished ? 'took' : 'was stopped after'} ${time(theirs)}`;
  judge('Until searchable', figure, 'faster', ours < theirs);
}
console.log(`Machine: ${describeMachine()}`);
