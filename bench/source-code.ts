// The library's size where each tool result is 4 KB of real source code, which the transcript records once.
// The code is this project's own. Argument: the number of sessions.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { ROOT } from '../bin/newer-node.js';
import { judge } from './lib/judge.ts';
import { benchFolder, folderBytes, measure, STEPBACK } from './lib/measure.ts';
import { Dice } from './lib/transcripts/dice.ts';

const [SESSIONS = 100] = process.argv.slice(2).map(Number);
const STEPS = 100;
const RESULT_CHARACTERS = 4096;

const code = globSync('{core,renderer,shared,cli}/**/*.{ts,tsx}', { cwd: ROOT })
  .sort()
  .map((path) => readFileSync(join(ROOT, path), 'utf8'))
  .join('');
const [folder, dice] = [benchFolder(), new Dice(1)];
const [store, libraryPath] = [join(folder, 'store'), join(folder, 'library', 'library.sqlite')];

for (let session = 0; session < SESSIONS; session++) {
  const sessionId = dice.uuid();
  const file = transcriptIn(store, { name: `${sessionId}.jsonl`, sessionId });
  file.user(dice.prose(20, 200));
  for (let step = 1; step < STEPS; step++) {
    const [callId, start] = [`toolu_${dice.noise(24)}`, dice.between(0, code.length - RESULT_CHARACTERS)];
    file.call(`msg_${dice.noise(24)}`, callId, 'Read', { file_path: `src/${dice.word()}.ts` });
    file.result(callId, code.slice(start, start + RESULT_CHARACTERS).toWellFormed());
  }
}
measure(folder, [STEPBACK, '--library', libraryPath, 'add', store]);
const [kept, source] = [folderBytes(dirname(libraryPath)), folderBytes(store)];
const figure = `${((100 * kept) / source).toFixed(1)}% of ${(source / 1e6).toFixed(0)} MB`;
judge('Library size', figure, 'at most 50%', kept <= source / 2);
