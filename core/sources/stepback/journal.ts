// Writing a run's journal. The agent client bundles this file, so it uses nothing that Node 20 lacks.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const JOURNAL_VERSION = 1;

export interface RunHeader {
  run: string;
  title?: string;
  cwd?: string;
  forkOf?: { run: string; checkpoint: string };
  demo?: boolean;
}

/** Any id makes a plain file name, and ids that differ only in case make different ones. */
export function journalPath(folder: string, run: string): string {
  const digest = createHash('sha256').update(run).digest('hex').slice(0, 12);
  return join(folder, `${digest}-${run.replace(/[^\w-]+/g, '_').slice(0, 60)}.jsonl`);
}

export function headerOf(header: RunHeader): object {
  return { type: 'stepback-run', version: JOURNAL_VERSION, ...header, at: Date.now() };
}

function linesOf(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** One write, so that the records of processes that share a run never mix. */
export function appendRecords(path: string, records: object[]): void {
  appendFileSync(path, linesOf(records), { mode: 0o600, flush: true });
}

/** A process's first write. Each repeats the header, so it does not matter which of several comes first. */
export function openJournal(path: string, header: RunHeader, records: object[] = []): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // An earlier process may have been killed in the middle of a line.
  const start = existsSync(path) ? '\n' : '';
  appendFileSync(path, start + linesOf([headerOf(header), ...records]), { mode: 0o600 });
}
