// Runs the benchmarks in bench/: all of them, or those named, as in `npm run bench -- long-thread`.
// Numbers are passed on to them.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../bin/newer-node.js';
import { buildIfStale } from './lib/build.js';
import { exitCodeOf, say, SetupError } from './lib/run.js';
import { script } from './lib/script.js';

const FOLDER = join(ROOT, 'bench');

await script(async (args) => {
  const all = readdirSync(FOLDER).flatMap((file) => (file.endsWith('.ts') ? [basename(file, '.ts')] : []));
  const numbers = args.filter((arg) => /^\d+$/.test(arg));
  const named = args.filter((arg) => !numbers.includes(arg));
  const names = named.length > 0 ? named.map((arg) => basename(arg, '.ts')) : all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) throw new SetupError(`There is no benchmark "${unknown}". Choose from: ${all.join(', ')}.`);

  await buildIfStale();
  let code = 0;
  for (const name of names) {
    say(`Running ${name}.`);
    if ((await exitCodeOf(process.execPath, [join(FOLDER, `${name}.ts`), ...numbers])) !== 0) code = 1;
  }
  return code;
});
