// Adds stores to an empty library, listing sessions at each change as the window does. Prints a `FirstImport`.
import type { AddReport } from '#shared/model/store.ts';
import { appEngine } from './app-engine.ts';

interface Moment {
  seconds: number;
  cpuSeconds: number;
}

export interface FirstImport {
  report: AddReport;
  /** When the top of the list was first as it ends up. */
  newest: Moment;
  browsable: Moment;
  searchable: Moment;
}

const NEWEST = 10;

const [libraryPath = '', ...paths] = process.argv.slice(2);
const [started, cpuAtStart] = [performance.now(), process.cpuUsage()];
const engine = appEngine(libraryPath);
const firstSeen = new Map<string, Moment>();

function now(): Moment {
  const { user, system } = process.cpuUsage(cpuAtStart);
  return { seconds: (performance.now() - started) / 1000, cpuSeconds: (user + system) / 1e6 };
}

async function look(): Promise<Moment> {
  const { rows } = await engine.call('sessions.list', { limit: NEWEST });
  const top = rows.map(({ id }) => id).join();
  const moment = firstSeen.get(top) ?? now();
  firstSeen.set(top, moment);
  return moment;
}

const stopLooking = engine.subscribe(({ type }) => type === 'changed' && void look());
const report = await engine.call('stores.add', { paths });
const [browsable, newest] = [now(), await look()];
stopLooking();
await engine.call('search.finishIndex', {});
console.log(JSON.stringify({ report, newest, browsable, searchable: now() } satisfies FirstImport));
await engine.close();
