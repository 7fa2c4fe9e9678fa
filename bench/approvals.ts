// In real Electron: how soon a request is visible, and how soon a click releases its agent, idle and during other work.
// For a quick look: node bench/approvals.ts --count 5
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { transcriptIn } from '#testing/claude-transcript.ts';
import { launchApp } from '../e2e/support/app.ts';
import prepare from '../e2e/support/global-setup.ts';
import { createScratch } from '../e2e/support/scratch.ts';
import { startGate, type Gate } from './lib/gate.ts';
import { judge, median, percentile } from './lib/judge.ts';
import { describeMachine } from './lib/measure.ts';
import { Dice } from './lib/transcripts/dice.ts';
import { writeLongSession } from './lib/transcripts/long.ts';

const TARGET_MS = 100;
const STORE_BYTES = 200e6;
const TURNS_PER_SESSION = 500;
const RESULT_BYTES = 8000;
const LONG_STEPS = 100_000;
/** A new process compiles and collects for a while. */
const GATE_SETTLES_MS = 10_000;
const GATE_WAIT_MS = 20_000;
const MAX_GATE_CPU_SHARE = 0.001;

interface Sample {
  visible: number;
  released: number;
}

/** What the page notes for the current request. */
interface Noted {
  shownAt: Promise<number>;
  clickedAt: number;
}

const count = Number(parseArgs({ options: { count: { type: 'string', default: '60' } } }).values.count);
assert.ok(Number.isInteger(count) && count > 0, '--count takes a whole number above 0.');
await prepare();
const scratch = createScratch();
process.on('exit', scratch.remove);
const app = await launchApp(scratch);
const { window } = app;

/** Runs in the page. The time is taken after the frame that first has the request's row. */
function watchFor(command: string): void {
  const noted = globalThis as unknown as Noted;
  noted.shownAt = new Promise((resolve) => {
    new MutationObserver((_changes, observer) => {
      if (!document.querySelector('[aria-label="Open approvals"]')?.textContent.includes(command)) return;
      observer.disconnect();
      requestAnimationFrame(() => globalThis.setTimeout(() => resolve(Date.now())));
    }).observe(document.body, { childList: true, subtree: true });
  });
  // The event's own time, which includes any wait for a busy page.
  document.onclick = ({ timeStamp }) => void (noted.clickedAt = Date.now() - (performance.now() - timeStamp));
}

async function sample(whileWaiting?: (gate: Gate) => Promise<void>): Promise<Sample> {
  const command = `make ${randomBytes(4).toString('hex')}`;
  await window.evaluate(watchFor, command);
  const gate = await startGate(scratch.env, command);
  const shownAt = await window.evaluate(() => (globalThis as unknown as Noted).shownAt);
  const { requestedAt } = await app.call('approvals.get', { id: gate.id });
  await whileWaiting?.(gate);
  await window.getByRole('option', { name: command }).click();
  await window.getByRole('button', { name: 'Approve', exact: true }).click();
  const releasedAt = await gate.released;
  const clickedAt = await window.evaluate(() => (globalThis as unknown as Noted).clickedAt);
  return { visible: shownAt - requestedAt, released: releasedAt - clickedAt };
}

/** Claude Code transcripts whose text is random, so that no store repeats another. */
function writeStore(): string {
  const root = join(scratch.folder, randomUUID());
  for (let bytes = 0; bytes < STORE_BYTES;) {
    const sessionId = randomUUID();
    const file = transcriptIn(root, { name: `${sessionId}.jsonl`, sessionId });
    for (let turn = 0; turn < TURNS_PER_SESSION; turn++) {
      const key = `${sessionId}-${turn}`;
      file.user(`Turn ${turn}`);
      file.call(`response-${key}`, `call-${key}`);
      file.result(
        `call-${key}`,
        randomBytes(RESULT_BYTES / 2)
          .toString('hex')
          .replaceAll(/[0-2]/g, ' '),
      );
    }
    bytes += statSync(file.path).size;
  }
  return root;
}

/** Counts only a sample that begins and ends within the work, and starts the work again when it ends. */
async function sampleDuring(start: () => Promise<unknown>): Promise<Sample[]> {
  const samples: Sample[] = [];
  while (samples.length < count) {
    const before = samples.length;
    const work = { ended: false };
    const working = start().finally(() => (work.ended = true));
    while (!work.ended && samples.length < count) {
      const taken = await sample();
      if (!work.ended) samples.push(taken);
    }
    await working;
    assert.ok(samples.length > before, 'The work ended before one request did.');
  }
  return samples;
}

async function add(store: string): Promise<void> {
  assert.deepEqual((await app.call('stores.add', { paths: [store] })).problems, []);
}

/** Each call names another step than the last, so that none is answered from what that one worked out. */
async function sampleDuringQueries(): Promise<void> {
  const store = join(scratch.folder, 'long');
  writeLongSession(store, 'Keep going', LONG_STEPS, new Dice(1));
  await add(store);
  await app.call('search.finishIndex', {});
  const sessionId = (await app.call('sessions.list', { sort: 'checkpointCount' })).rows[0]?.id ?? '';
  const { rows } = await app.call('checkpoints.list', { sessionId, offset: LONG_STEPS - 200, limit: 200 });
  const queries: Record<string, (id: string) => Promise<unknown>> = {
    Context: (id) => app.call('context.summary', { id }),
    Compare: (left) => app.call('compare.summary', { left, right: sessionId }),
    'an export': () => app.call('exports.preview', { id: sessionId }),
  };
  for (const [name, query] of Object.entries(queries)) {
    const samples: Sample[] = [];
    const keepAsking = async (): Promise<void> => {
      for (let turn = 0; samples.length < count; turn++) await query(rows[turn % rows.length].id);
    };
    const asking = keepAsking();
    while (samples.length < count) samples.push(await sample());
    await asking;
    report(`during ${name}`, samples);
  }
}

function report(situation: string, samples: Sample[]): void {
  for (const [key, label] of [
    ['visible', 'Request to visible'],
    ['released', 'Click to released'],
  ] as const) {
    const times = samples.map((each) => each[key]);
    const p95 = percentile(times, 0.95);
    const figure = `p95 of ${p95.toFixed(0)} ms, median ${median(times).toFixed(0)} ms`;
    judge(`${label}, ${situation}`, figure, `under ${TARGET_MS} ms`, p95 < TARGET_MS);
  }
}

try {
  await window.getByRole('button', { name: 'Inbox' }).click();
  // This first request also warms the page, and its times are not counted.
  await sample(async (gate) => {
    await setTimeout(GATE_SETTLES_MS);
    const before = await gate.cpuMs();
    await setTimeout(GATE_WAIT_MS);
    const used = (await gate.cpuMs()) - before;
    const figure = `${used.toFixed(1)} ms of CPU in ${GATE_WAIT_MS / 1000} s`;
    const target = `at most ${100 * MAX_GATE_CPU_SHARE}% of a core`;
    judge('A waiting gate', figure, target, used <= GATE_WAIT_MS * MAX_GATE_CPU_SHARE);
  });
  const idle: Sample[] = [];
  while (idle.length < count) idle.push(await sample());
  report('idle', idle);
  await sampleDuringQueries();
  report(`importing ${STORE_BYTES / 1e6} MB`, await sampleDuring(() => add(writeStore())));
  console.log(`Machine: ${describeMachine()}`);
} finally {
  await app.close();
}
