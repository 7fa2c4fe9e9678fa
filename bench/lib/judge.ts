/** Prints a target as met or missed. A miss fails the benchmark. */
export function judge(work: string, figure: string, target: string, isMet: boolean): void {
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${work}: ${figure}. Target: ${target}.`);
  if (!isMet) process.exitCode = 1;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length * share)] ?? NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export function duration(seconds: number): string {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}
