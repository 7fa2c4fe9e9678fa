// A transcript should only grow, but people trim and edit theirs, and programs restore older copies.
import { hash } from 'node:crypto';
import { parseJsonBytes } from '#core/io/json-file.ts';
import { FILE_START, readJsonLines } from '#core/io/json-lines.ts';
import type { KeptRecord } from '#core/library/contract/history.ts';
import type { Withdrawal } from '#core/library/contract/updates.ts';
import { asObject, type Json } from '#shared/json.ts';

/** Whether every format would keep it. Other lines are passed over, in the file and in the library alike. */
function isRecord(value: Json): boolean {
  return typeof asObject(value).type === 'string';
}

/** How the file stands to its kept lines: it has them all and maybe more, only the first of them, or others. */
export async function compareWithKept(path: string, kept: KeptRecord[]): Promise<'all' | 'fewer' | 'others'> {
  let next = 0;
  const passOver = (): void => {
    for (let line; (line = kept[next]) && !isRecord(parseJsonBytes(line.bytes));) next += 1;
  };
  for await (const { lines } of readJsonLines(path, FILE_START)) {
    for (const { bytes, value } of lines) {
      const isNext = (): boolean => bytes.equals(kept[next]?.bytes ?? Buffer.of());
      if (!isNext()) {
        if (!isRecord(value)) continue;
        passOver();
        if (next < kept.length && !isNext()) return 'others';
      }
      if ((next += 1) >= kept.length) return 'all';
    }
  }
  passOver();
  return next < kept.length ? 'fewer' : 'all';
}

/**
 * What to withdraw before an edited file is read again: the steps up to the last one that still has a line in it.
 * The later steps were cut off, and stay.
 */
export async function withdrawalOf(path: string, kept: KeptRecord[]): Promise<Withdrawal> {
  const digestOf = ({ bytes }: { bytes: Uint8Array }): string => hash('sha256', bytes, 'base64');
  const present = new Set<string>();
  for await (const { lines } of readJsonLines(path, FILE_START))
    for (const line of lines) present.add(digestOf(line));

  const stepsOf = (lines: KeptRecord[]): Set<string> =>
    new Set(lines.flatMap(({ checkpoint }) => checkpoint ?? []));
  const lastShared = kept.findLastIndex(
    (line) => line.checkpoint !== undefined && present.has(digestOf(line)),
  );
  const steps = stepsOf(kept.slice(0, lastShared + 1));
  return {
    steps: [...steps],
    parts: kept.flatMap(({ checkpoint, key }) => (checkpoint === undefined ? key : [])),
    cutOff: [...stepsOf(kept).difference(steps)],
  };
}
