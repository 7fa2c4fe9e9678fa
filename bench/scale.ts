// The same work on a tenth of the transcripts, and on all of them.
// Arguments: the larger size in MB, and how many rounds to take the median of.
import { Corpus, type Import } from './lib/corpus.ts';
import { duration, judge, median } from './lib/judge.ts';
import { describeMachine } from './lib/measure.ts';
import { timeQueries, type QueryTimes } from './lib/queries.ts';

const [MEGABYTES = 1000, ROUNDS = 3] = process.argv.slice(2).map(Number);

type Figures = Import & QueryTimes;

const figuresOf = async (corpus: Corpus): Promise<Figures> => ({
  ...corpus.importAfresh(),
  ...(await timeQueries(corpus)),
});

const [tenth, whole] = [new Corpus(MEGABYTES / 10), new Corpus(MEGABYTES)];
const rounds: { small: Figures; large: Figures }[] = [];
while (rounds.length < ROUNDS) rounds.push({ small: await figuresOf(tenth), large: await figuresOf(whole) });

function compare(work: string, most: number, of: (figures: Figures) => number, show = duration): void {
  const small = median(rounds.map((round) => of(round.small)));
  const large = median(rounds.map((round) => of(round.large)));
  const figure = `${show(small)} to ${show(large)}, ${(large / small).toFixed(1)}×`;
  judge(work, figure, `at most ${most}×`, large <= most * small);
}

compare('Until browsable', 12, ({ browsable }) => browsable.seconds);
compare('Until searchable', 12, ({ searchable }) => searchable.seconds);
const megabytes = (value: number): string => `${value.toFixed(0)} MB`;
compare('Peak memory', 2, ({ peakMegabytes }) => peakMegabytes, megabytes);
for (const query of [
  'The session list',
  'Opening a session',
  'The usage report',
  'Search, median',
  'Search, p95',
] as const)
  compare(query, 2, (figures) => figures[query]);
console.log(`Machine: ${describeMachine()}`);
