import assert from 'node:assert/strict';
import { appEngine } from './app-engine.ts';
import type { Corpus } from './corpus.ts';
import { median, percentile } from './judge.ts';

const SEARCHES = 200;
const CALLS = 21;

/** In seconds. */
export interface QueryTimes {
  'The session list': number;
  'Opening a session': number;
  'The usage report': number;
  'Search, median': number;
  'Search, p95': number;
}

async function secondsOf(count: number, work: (turn: number) => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  while (times.length < count) {
    const started = performance.now();
    await work(times.length);
    times.push((performance.now() - started) / 1000);
  }
  return times;
}

/** What the window asks of an open engine. */
export async function timeQueries({ libraryPath, dice, written }: Corpus): Promise<QueryTimes> {
  const engine = appEngine(libraryPath);
  const lists = await secondsOf(CALLS, async () => {
    await engine.call('sessions.list', { limit: 100 });
    await engine.call('sessions.facets', {});
    await engine.call('stores.list', {});
  });
  const { rows } = await engine.call('sessions.list', { limit: CALLS });
  const opens = await secondsOf(CALLS, async (turn) => {
    const id = rows[turn]?.id ?? '';
    await engine.call('sessions.get', { id });
    await engine.call('sessions.strip', { id, maxBars: 100 });
    const [first] = (await engine.call('checkpoints.list', { sessionId: id, limit: 100 })).rows;
    await engine.call('checkpoints.get', { id: first?.id ?? '' });
  });
  const reports = await secondsOf(CALLS, async () =>
    assert.equal((await engine.call('usage.report', {})).responses, written.responses),
  );
  const words = (): string => Array.from({ length: dice.between(1, 4) }, () => dice.word()).join(' ');
  const searches = await secondsOf(SEARCHES, () => engine.call('search.query', { text: words() }));
  await engine.close();
  return {
    'The session list': median(lists),
    'Opening a session': median(opens),
    'The usage report': median(reports),
    'Search, median': median(searches),
    'Search, p95': percentile(searches, 0.95),
  };
}
