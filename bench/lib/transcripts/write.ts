import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import type { Dice } from './dice.ts';
import { Run } from './run.ts';

const SESSIONS_PER_MEGABYTE = 2;
const FIRST_START = Date.UTC(2026, 0, 1);
const SPAN_MS = 300 * 86_400_000;

export interface Transcripts {
  files: string[];
  lines: number;
  /** Each prompt and each response is one. */
  steps: number;
  responses: number;
}

/** Fills a home folder with sessions of very different sizes: two of Claude Code's to one of Codex's. */
export function writeTranscripts(
  home: string,
  megabytes: number,
  dice: Dice,
  sessions = megabytes * SESSIONS_PER_MEGABYTE,
): Transcripts {
  const weights = Array.from({ length: sessions }, () => dice.skewed(100, 20_000));
  const written: Transcripts = { files: [], lines: 0, steps: 0, responses: 0 };
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0);
  let charactersLeft = megabytes * 1e6;

  for (const [index, weight] of weights.entries()) {
    const run = new Run(dice, FIRST_START + Math.floor((SPAN_MS * index) / weights.length));
    const dialect = (index % 3 === 2 ? codex : claudeCode)(run);
    do {
      const responses = dice.skewed(1, 20);
      dialect.prompt();
      for (let left = responses; left > 0; left--) dialect.respond(left === 1);
      written.steps += 1 + responses;
      written.responses += responses;
    } while (run.characters < (charactersLeft * weight) / weightLeft);
    weightLeft -= weight;
    charactersLeft -= run.characters;

    const path = join(home, dialect.path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, run.lines.join(''));
    utimesSync(path, new Date(run.now), new Date(run.now));
    written.files.push(path);
    written.lines += run.lines.length;
  }
  return written;
}
