// What Linux tells of a process.
import { readdirSync, readFileSync } from 'node:fs';

/** The unit of CPU time in /proc, on every Linux. */
const TICK_MS = 10;

const read = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function withDescendants(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => read(pid, `task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

/** User and system time, with that of children that have ended. */
export function cpuMs(pid: number): number {
  const fields = read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
  return TICK_MS * sum(fields.slice(11, 15).map(Number));
}

/** Shared pages are divided among the processes that hold them. */
export function megabytes(pid: number): number {
  return Number(/^Pss: +(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1]) / 1000;
}

export function fileWatches(pid: number): number {
  return sum(
    readdirSync(`/proc/${pid}/fdinfo`).map((file) => {
      try {
        return read(pid, `fdinfo/${file}`).match(/^inotify /gm)?.length ?? 0;
      } catch {
        // It was closed since the listing.
        return 0;
      }
    }),
  );
}

/** Of a process and all that it started. */
export function totalOf(root: number, measure: (pid: number) => number): number {
  return sum(withDescendants(root).map(measure));
}
