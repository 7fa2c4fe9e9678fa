// A LangGraph thread of 1,000 steps of 1 KB: its size in the library, and the time to read it.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Library } from '#core/library/library.ts';
import { openLongThread } from '#testing/langgraph-thread.ts';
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

const STEPS = 1000;
/** A turn also saves its input, and the state before the first step. */
const CHECKPOINTS = STEPS + 2;
const RUNS = 3;
const MAX_SHARE = 0.02;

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
const times = (key: keyof Cost): string => (theirs[key] / ours[key]).toFixed(1);
console.log(`Library: ${megabytes(libraryBytes)}, ${((100 * libraryBytes) / storeBytes).toFixed(2)}%`);
console.log(`stepback add: ${describeCost(ours)}`);
console.log(`getStateHistory: ${describeCost(theirs)}`);
console.log(`The import is ${times('seconds')} times as fast, ${times('cpuSeconds')} times by CPU`);

// `data_version` changes whenever another connection commits.
const library = new Library(libraryOf(0));
const versions = (): number[] =>
  [library.history, library.approvals].map((db) => db.count('PRAGMA data_version'));
const before = versions();
const again = read(0, ['sync'], 0);
assert.deepEqual(versions(), before, 'A second sync wrote to the library.');
library.close();
console.log(`A second sync: ${describeCost(again)}, nothing written`);

await grow(1);
console.log(`A sync after one more step: ${describeCost(read(0, ['sync'], 3))}`);
console.log(`Machine: ${describeMachine()}`);
assert.ok(libraryBytes <= MAX_SHARE * storeBytes, `The library is over ${100 * MAX_SHARE}% of the store.`);
