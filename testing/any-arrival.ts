import { appendFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { scratchEngine } from './engine.ts';
import { allRows, exportBytes, libraryContents } from './library-contents.ts';
import { scratchFolder } from './scratch.ts';
import { scratchLibrary } from './scratch-library.ts';

async function everything(engine) {
  const contents = await libraryContents(engine);
  for (const session of contents.sessions) {
    session.native = (await exportBytes(engine, session.id, 'native')).toString();
    for (const step of session.checkpoints)
      step.context = await allRows(engine, 'checkpoints.context', { id: step.id });
  }
  return contents;
}

/** Every file cut into chunks, and all the chunks in any order that keeps each file's own. */
function arrivals(files: { name: string; bytes: Buffer }[], maxCuts: number) {
  const cutsOf = ({ bytes }) => fc.array(fc.noBias(fc.nat(bytes.length)), { maxLength: maxCuts });
  return fc.tuple(...files.map(cutsOf)).chain((cuts) => {
    const turns = cuts.flatMap((ofFile, file) => Array(ofFile.length + 1).fill(file));
    return fc.record({
      ends: fc.constant(cuts.map((ofFile) => ofFile.toSorted((left, right) => left - right))),
      turns: fc.noBias(fc.shuffledSubarray(turns, { minLength: turns.length })),
      restartAt: fc.nat(turns.length),
    });
  });
}

/**
 * Grows a copy of the folder `store` from nothing, with a sync after every chunk and one restart on the way,
 * and expects the library that one import gives.
 */
export async function expectAnyArrivalGivesOneLibrary(
  store: string,
  { runs = 8, maxCuts = 4, seed = 1 } = {},
) {
  const files = readdirSync(store, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((path) => ({ name: relative(store, path), bytes: readFileSync(path) }));
  const atOnce = scratchEngine();
  const { problems } = await atOnce.call('stores.add', { paths: [store] });
  const expected = await everything(atOnce);
  expect(expected.sessions).not.toEqual([]);

  const property = fc.asyncProperty(arrivals(files, maxCuts), async ({ ends, turns, restartAt }) => {
    const [copy, libraryPath] = [scratchFolder(), scratchLibrary()];
    for (const { name } of files) mkdirSync(dirname(join(copy, name)), { recursive: true });
    const written = files.map(() => 0);
    let engine = scratchEngine({ libraryPath });
    let report;
    for (const [turn, file] of turns.entries()) {
      const chunk = written[file]++;
      const { name, bytes } = files[file];
      appendFileSync(join(copy, name), bytes.subarray(ends[file][chunk - 1], ends[file][chunk]));
      if (turn === restartAt) engine = scratchEngine({ libraryPath });
      report = await engine.call('stores.add', { paths: [copy] });
    }
    expect(await everything(engine)).toEqual(expected);
    expect(report.problems).toHaveLength(problems.length);
  });
  await fc.assert(property, { seed, numRuns: runs, endOnFailure: true });
}
