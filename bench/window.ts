// The real window on gigabytes of transcripts and a session of 100,000 steps: launch, open, jump, follow and idle.
// Argument: the size in MB. For one part: node bench/window.ts 100 --only launch
import assert from 'node:assert/strict';
import { existsSync, globSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Session } from '#shared/model/session.ts';
import { launchApp } from '../e2e/support/app.ts';
import prepare from '../e2e/support/global-setup.ts';
import { createScratch } from '../e2e/support/scratch.ts';
import { describeMachine, measure, STEPBACK } from './lib/measure.ts';
import { Dice } from './lib/transcripts/dice.ts';
import { writeLongSession } from './lib/transcripts/long.ts';
import { writeTranscripts } from './lib/transcripts/write.ts';
import { benchAppend } from './lib/window/append.ts';
import { benchIdle } from './lib/window/idle.ts';
import { benchLaunch, benchMemory } from './lib/window/launch.ts';
import { benchLongSession } from './lib/window/long-session.ts';
import { VIEWS } from './lib/window/screen.ts';

const PARTS = ['launch', 'memory', 'long', 'append', 'idle'];
const SESSIONS = 2000;
const [SHORT, LONG] = ['The short session', 'The long session'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', multiple: true, default: PARTS },
    /** A folder that keeps the transcripts and the library for the next run. */
    keep: { type: 'string' },
  },
});
const [megabytes = 1000] = positionals.map(Number);
assert.ok(
  values.only.every((part) => PARTS.includes(part)),
  `--only takes one of: ${PARTS.join(', ')}.`,
);
const wanted = (part: string): boolean => values.only.includes(part);

await prepare();
const scratch = createScratch();
process.on('exit', scratch.remove);
process.on('SIGINT', () => process.exit(130));
const data = resolve(values.keep ?? scratch.folder);
const [claude, codex] = [join(data, '.claude'), join(data, '.codex')];
const libraryArgs = ['--library', join(data, 'library', 'library.sqlite')];

if (!existsSync(claude)) {
  const dice = new Dice(1);
  writeTranscripts(data, megabytes, dice, SESSIONS);
  writeLongSession(claude, SHORT, 100, dice);
  writeLongSession(claude, LONG, 100_000, dice);
}
measure(scratch.home, [STEPBACK, ...libraryArgs, 'add', claude, codex]);

if (wanted('launch')) await benchLaunch(scratch, libraryArgs);
if (wanted('memory')) await benchMemory(scratch, libraryArgs);
if (['long', 'append', 'idle'].some(wanted)) {
  const app = await launchApp(scratch, { args: libraryArgs });
  const find = async (query: object): Promise<Session> => (await app.call('sessions.list', query)).rows[0];
  const fileOf = ({ nativeId }: Session): string =>
    join(claude, globSync(`projects/*/${nativeId}.jsonl`, { cwd: claude })[0] ?? '');
  try {
    const [short, long] = [await find({ text: SHORT }), await find({ text: LONG })];
    // The largest after the long one.
    const usual = await find({ source: 'claude-code', sort: 'checkpointCount', offset: 1 });
    for (const view of wanted('long') ? VIEWS : []) await benchLongSession(app.window, view, short, long);
    for (const view of wanted('append') ? VIEWS : []) {
      for (const session of [await find({ text: usual.id }), await find({ text: LONG })])
        await benchAppend(app.window, view, session, fileOf(session));
    }
    if (wanted('idle')) await benchIdle(app, scratch, libraryArgs);
  } finally {
    await app.close();
  }
}
console.log(`Machine: ${describeMachine()}`);
