// A LangGraph thread of 1,000 steps of 1 KB: its size in the library, and the time to read it.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { openLongThread } from '#testing/langgraph-thread.ts';
import { judge } from './lib/judge.ts';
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
import { watchingWrites } from './lib/writes.ts';

const STEPS = 1000;
/** A turn also saves its input, and the state before the first step. */
const CHECKPOINTS = STEPS + 2;
const RUNS = 3;

const folder = benchFolder();
const store = join(folder, 'checkpoints.sqlite');
const libraryOf = (run: number): string => join(folder, `library-${run}`, 'library.sqlite');
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;

async function grow(steps: number): Promise<void> {
  const thread = openLongThread(store);
  await thread.grow(steps);
  thread.close();
}

function read(run: number, args: string[], newCheckpoints: number): Cost {
  const cost = measure(folder, [STEPBACK, '--json', '--library', libraryOf(run), ...args]);
  const { checkpoints, problems } = JSON.parse(cost.stdout);
  assert.deepEqual({ checkpoints, problems }, { checkpoints: newCheckpoints, problems: [] });
  return cost;
}

await grow(STEPS);
const storeBytes = statSync(store).size;
console.log(`Store: ${megabytes(storeBytes)}, ${CHECKPOINTS} checkpoints`);

// Taken in turns, so that a busy spell on the machine falls on both.
const imports: Cost[] = [];
const histories: Cost[] = [];
for (let run = 0; run < RUNS; run++) {
  imports.push(read(run, ['add', store], CHECKPOINTS));
  const history = measure(folder, [join(import.meta.dirname, 'lib', 'langgraph-history.ts'), store]);
  assert.equal(Number(history.stdout), CHECKPOINTS);
  histories.push(history);
}
const [ours, theirs] = [medianCost(imports), medianCost(histories)];
const libraryBytes = folderBytes(join(folder, 'library-0'));
console.log(`stepback add: ${describeCost(ours)}`);
console.log(`getStateHistory: ${describeCost(theirs)}`);
const speed = theirs.seconds / ours.seconds;
judge('Import', `${speed.toFixed(1)}× as fast as getStateHistory`, 'at least 10×', speed >= 10);
const percent = (100 * libraryBytes) / storeBytes;
judge('Library size', `${megabytes(libraryBytes)}, ${percent.toFixed(2)}%`, 'at most 1%', percent <= 1);

const { result: again, wrote } = watchingWrites(libraryOf(0), () => read(0, ['sync'], 0));
judge('A second sync', `${describeCost(again)}, ${wrote ? 'and it wrote' : 'no write'}`, 'no write', !wrote);

await grow(1);
console.log(`A sync after one more step: ${describeCost(read(0, ['sync'], 3))}`);
console.log(`Machine: ${describeMachine()}`);
