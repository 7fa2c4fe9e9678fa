// A Claude Code transcript of 2 GB with lines of 20 MB: the memory that reading it takes. Needs 6 GB of disk.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { benchFolder, describeCost, describeMachine, measure, STEPBACK, type Cost } from './lib/measure.ts';

const LINE_BYTES = 20e6;
const TURNS = 100;
const MAX_MEGABYTES = 500;

const folder = benchFolder();
const root = join(folder, 'store');
const file = transcriptIn(root);

/** Random, so that nothing is saved by compressing it or storing it once. */
function noise(length: number): string {
  return randomBytes(length * 0.75).toString('base64');
}

/** In turns: an image that a tool read, which its line holds twice, a pasted image, and text beyond Latin-1. */
function addTurn(turn: number): void {
  const image = (data: string): object => ({
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data },
  });
  const [response, call] = [`response-${turn}`, `call-${turn}`];
  file.user(turn % 3 === 1 ? [image(noise(LINE_BYTES))] : `Turn ${turn}`);
  file.call(response, call, 'Read', { file_path: `/home/dev/app/${turn}` });
  if (turn % 3 === 0) {
    const base64 = noise(LINE_BYTES / 2);
    file.result(call, [image(base64)], { toolUseResult: { type: 'image', file: { base64 } } });
  } else file.result(call, turn % 3 === 1 ? 'Small' : `✓ ${noise(LINE_BYTES)}`);
}

function read(args: string[], newCheckpoints: number): Cost {
  const cost = measure(folder, [STEPBACK, '--json', '--library', join(folder, 'library.sqlite'), ...args]);
  const { checkpoints, problems } = JSON.parse(cost.stdout);
  assert.deepEqual({ checkpoints, problems }, { checkpoints: newCheckpoints, problems: [] });
  return cost;
}

for (let turn = 0; turn < TURNS; turn++) addTurn(turn);
console.log(`Transcript: ${(statSync(file.path).size / 1e9).toFixed(2)} GB`);
const parsing = measure(folder, [join(import.meta.dirname, 'lib', 'parse-lines.ts'), file.path]);
console.log(`Reading and parsing alone: ${describeCost(parsing)}`);
const adding = read(['add', root], 2 * TURNS);
console.log(`stepback add: ${describeCost(adding)}`);
file.say('last', 'Done');
console.log(`A sync after one more line: ${describeCost(read(['sync'], 1))}`);
console.log(`Machine: ${describeMachine()}`);
assert.ok(adding.peakMegabytes < MAX_MEGABYTES, `Reading took over ${MAX_MEGABYTES} MB.`);
