// Gigabytes of Claude Code and Codex transcripts: the first import, and what the library costs afterwards.
// Arguments: the size in MB, and how many imports to take the median of. Needs five times the size in disk.
import assert from 'node:assert/strict';
import { dirname } from 'node:path';
import { totalTokens } from '#shared/model/usage.ts';
import { Corpus } from './lib/corpus.ts';
import { duration, judge, median } from './lib/judge.ts';
import { describeCost, describeMachine, folderBytes, medianCost } from './lib/measure.ts';
import { agentsview, ccusageDaily, ifItRuns } from './lib/peers.ts';
import { timeQueries } from './lib/queries.ts';
import { watchingWrites } from './lib/writes.ts';

const [MEGABYTES = 1000, IMPORTS = 3] = process.argv.slice(2).map(Number);
const COMMAND_RUNS = 7;

const corpus = new Corpus(MEGABYTES);

// Taken in turns, so that a busy spell on the machine falls on both.
const rounds = Array.from({ length: IMPORTS }, () => ({ floor: corpus.floor(), ...corpus.importAfresh() }));
const floor = medianCost(rounds.map((round) => round.floor));
console.log(`The floor: ${describeCost(floor)}`);

const until = (stage: 'newest' | 'browsable' | 'searchable'): number =>
  median(rounds.map((round) => round[stage].seconds));
for (const [stage, most] of [
  ['browsable', 4],
  ['searchable', 8],
] as const) {
  const times = until(stage) / floor.seconds;
  const byCpu = median(rounds.map((round) => round[stage].cpuSeconds)) / floor.cpuSeconds;
  const figure = `${duration(until(stage))}, ${times.toFixed(1)}× the floor (${byCpu.toFixed(1)}× by CPU)`;
  judge(`Until ${stage}`, figure, `at most ${most}×`, times <= most);
}
judge('Until the newest sessions show', duration(until('newest')), 'within 2 s', until('newest') <= 2);
const peak = median(rounds.map((round) => round.peakMegabytes));
judge('Peak memory', `${peak.toFixed(0)} MB`, 'under 500 MB', peak < 500);
const share = folderBytes(dirname(corpus.libraryPath)) / corpus.bytes;
judge('Library size', `${(100 * share).toFixed(1)}% of the source`, 'at most 40%', share <= 0.4);

const { result: sync, wrote } = watchingWrites(corpus.libraryPath, () =>
  medianCost(Array.from({ length: COMMAND_RUNS }, () => corpus.command('sync'))),
);
judge(
  '`stepback sync` with nothing changed',
  `${duration(sync.seconds)}, ${(sync.seconds / floor.seconds).toFixed(2)}× the floor, ${wrote ? 'and it wrote' : 'no write'}`,
  'at most 0.2×, and no write',
  sync.seconds <= floor.seconds / 5 && !wrote,
);

const { 'Search, p95': search, 'The usage report': usageInApp } = await timeQueries(corpus);
judge('Search', `p95 of ${duration(search)}`, 'under 50 ms', search < 0.05);

const ccusage = await ifItRuns('ccusage', () => ccusageDaily(corpus.home));
const reports = Array.from({ length: COMMAND_RUNS }, () => ({
  ours: corpus.command('usage'),
  theirs: ccusage?.() ?? { ...floor, tokens: null },
}));
const theirs = median(reports.map((report) => report.theirs.seconds));
for (const [work, seconds, least] of [
  ['Usage in an open engine', usageInApp, 15],
  ['`stepback usage`', median(reports.map((report) => report.ours.seconds)), 5],
] as const) {
  const figure = `${duration(seconds)}, ${(theirs / seconds).toFixed(1)}× as fast as ${ccusage ? 'ccusage' : 'the floor'}, ${duration(theirs)}`;
  judge(work, figure, `at least ${least}×`, theirs / seconds >= least);
}
for (const report of ccusage ? reports : [])
  assert.equal(totalTokens(JSON.parse(report.ours.stdout).total), report.theirs.tokens);

const viewer = await ifItRuns('agentsview', () => agentsview(corpus.home));
if (viewer) {
  const figure = `${duration(until('searchable'))}, and agentsview's sync took ${duration(viewer.sync)}`;
  judge('Until searchable', figure, 'faster', until('searchable') < viewer.sync);
  console.log(`agentsview usage daily: ${duration(viewer.usage)}`);
}
console.log(`Machine: ${describeMachine()}`);
