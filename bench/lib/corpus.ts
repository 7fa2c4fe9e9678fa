import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'rolldown';
import { ROOT, TOOLS } from '../../bin/newer-node.js';
import type { FirstImport } from './first-import.ts';
import { benchFolder, measure, STEPBACK, type Cost } from './measure.ts';
import { Dice } from './transcripts/dice.ts';
import { writeTranscripts, type Transcripts } from './transcripts/write.ts';

// Built as the app is. Run from source, Node's type stripper would add 50 MB that no user's process has.
const FIRST_IMPORT = join(TOOLS, 'bench', 'first-import.mjs');
await build({
  cwd: ROOT,
  platform: 'node',
  external: ['better-sqlite3'],
  resolve: { mainFields: ['module', 'main'] },
  input: 'bench/lib/first-import.ts',
  output: { dir: dirname(FIRST_IMPORT), entryFileNames: '[name].mjs', cleanDir: true },
});

export interface Import extends FirstImport {
  peakMegabytes: number;
}

/** A home folder of generated transcripts, and a library for them. */
export class Corpus {
  readonly home = benchFolder();
  readonly libraryPath = join(this.home, 'library', 'library.sqlite');
  readonly dice = new Dice(1);
  readonly written: Transcripts;
  readonly bytes: number;

  constructor(megabytes: number) {
    this.written = writeTranscripts(this.home, megabytes, this.dice);
    const { files, steps, lines } = this.written;
    this.bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
    console.log(
      `${(this.bytes / 1e6).toFixed(0)} MB: ${files.length} sessions, ${steps} steps, ${lines} lines`,
    );
  }

  /** Only reads and parses every line. */
  floor(): Cost {
    return measure(this.home, [join(import.meta.dirname, 'parse-lines.ts'), ...this.written.files]);
  }

  importAfresh(): Import {
    rmSync(dirname(this.libraryPath), { recursive: true, force: true });
    const stores = ['.claude', '.codex'].map((name) => join(this.home, name));
    const { stdout, peakMegabytes } = measure(this.home, [FIRST_IMPORT, this.libraryPath, ...stores]);
    const result: FirstImport = JSON.parse(stdout);
    const { sessions, checkpoints, problems } = result.report;
    assert.deepEqual([sessions, checkpoints, problems], [this.written.files.length, this.written.steps, []]);
    return { ...result, peakMegabytes };
  }

  command(...args: string[]): Cost & { stdout: string } {
    return measure(this.home, [STEPBACK, '--json', '--library', this.libraryPath, ...args]);
  }
}
