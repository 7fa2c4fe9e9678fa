import type { Json } from '#shared/json.ts';
import type { FileCursor } from './cursor.ts';
import type { Pointer, Seen } from './format.ts';

export interface Timeline<Summary extends Json> {
  steps: Seen<Summary>[];
  pointer: Pointer | undefined;
  missing: boolean;
}

export function runsIn(cursor: FileCursor<Json> | undefined): string[] {
  const runs = cursor?.seen.map(({ run }) => run) ?? [];
  return cursor?.pointer ? [...runs, cursor.pointer.run] : runs;
}

function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}

/** The wanted runs as these files have them. It does not depend on the order of the files. */
export function timelinesOf<Summary extends Json>(
  files: Iterable<FileCursor<Summary>>,
  wanted: Iterable<string>,
  prefers: (seen: Seen<Summary>) => boolean = () => true,
): Map<string, Timeline<Summary>> {
  const timelines = new Map<string, Timeline<Summary>>();
  for (const run of wanted) timelines.set(run, { steps: [], pointer: undefined, missing: true });

  for (const { seen, pointer, unfinished, position } of files) {
    const pointed = pointer && timelines.get(pointer.run);
    if (pointed) pointed.pointer = pointer;
    for (const step of seen) {
      const timeline = timelines.get(step.run);
      if (!timeline) continue;
      timeline.steps.push(step);
      // A file that is being rewritten has not gone.
      if (step.present || (unfinished && !position)) timeline.missing = false;
    }
  }

  for (const timeline of timelines.values()) {
    const bestLast = timeline.steps.sort(
      (left, right) =>
        Number(left.present) - Number(right.present) ||
        Number(prefers(left)) - Number(prefers(right)) ||
        compareText(left.file, right.file),
    );
    timeline.steps = [...new Map(bestLast.map((step) => [step.nativeId, step])).values()].sort(
      (left, right) => left.order - right.order || compareText(left.nativeId, right.nativeId),
    );
  }
  return timelines;
}

/** The steps that are new, that changed, or that follow another step than they did. */
export function changedSteps<Summary extends Json>(
  before: readonly Seen<Summary>[],
  after: readonly Seen<Summary>[],
): { seen: Seen<Summary>; previous: Seen<Summary> | undefined }[] {
  const signature = (steps: readonly Seen<Summary>[], index: number): string =>
    `${steps[index]?.nativeId} ${steps[index]?.hash} ${steps[index - 1]?.hash}`;
  const known = new Set(before.flatMap(({ present }, index) => (present ? signature(before, index) : [])));
  return after.flatMap((seen, index) =>
    seen.present && !known.has(signature(after, index)) ? { seen, previous: after[index - 1] } : [],
  );
}
