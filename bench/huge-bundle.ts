// A bundle longer than any string can be: the time and memory that writing and importing it take. Needs 3 GB of disk.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { benchFolder, describeCost, describeMachine, measure, STEPBACK } from './lib/measure.ts';

const TURNS = 3000;
const RESULT_BYTES = 100_000;
const MAX_MEGABYTES = 500;

const folder = benchFolder();
const [root, bundle] = [join(folder, 'store'), join(folder, 'bundle.json')];
const file = transcriptIn(root);
const vocabulary = Array.from({ length: 2000 }, () =>
  randomBytes(24)
    .toString('base64')
    .replace(/[+/\d]/g, ' '),
);

for (let turn = 0; turn < TURNS; turn++) {
  const lines = Array.from(
    { length: RESULT_BYTES / 33 },
    () => vocabulary[Math.floor(Math.random() * vocabulary.length)],
  );
  file.user(`Turn ${turn}`);
  file.call(`response-${turn}`, `call-${turn}`, 'Read', { file_path: `/home/dev/app/${turn}` });
  file.result(`call-${turn}`, lines.join('\n'));
}

function run(library: string, ...args: string[]): ReturnType<typeof measure> {
  return measure(folder, [STEPBACK, '--json', '--library', join(folder, library), ...args]);
}

console.log(`stepback add: ${describeCost(run('origin.sqlite', 'add', root))}`);
const [{ id }] = JSON.parse(run('origin.sqlite', 'sessions').stdout);
const exporting = run('origin.sqlite', 'export', id, '--redact', '-o', bundle);
console.log(
  `stepback export --redact, ${(statSync(bundle).size / 1e6).toFixed(0)} MB: ${describeCost(exporting)}`,
);
const importing = run('copy.sqlite', 'import', bundle);
console.log(`stepback import: ${describeCost(importing)}`);
console.log(`Machine: ${describeMachine()}`);
assert.equal(JSON.parse(importing.stdout).checkpoints, 2 * TURNS);
assert.ok(
  Math.max(exporting.peakMegabytes, importing.peakMegabytes) < MAX_MEGABYTES,
  `It took over ${MAX_MEGABYTES} MB.`,
);
