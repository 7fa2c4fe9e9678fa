import type { SessionRow } from '#core/library/history-schema.ts';
import { requireStep } from '#core/library/read/lookup.ts';
import type { ChangedFile, StepNote } from '#shared/model/files.ts';
import { DEADLINE_MS } from '#shared/model/snapshot.ts';
import type { FileReader } from './file-reader.ts';
import { pathIn } from './paths.ts';
import { pathsOf } from './recorded-edits.ts';
import { intervalOf, type SnapshotStep } from './snapshot-steps.ts';
import { kindOf, lostFiles } from './snapshotted.ts';
import { treeChanges } from './tree-changes.ts';

const FILES_NAMED = 20;

function lackOf(session: SessionRow, { after, isUnseen, problem, position }: SnapshotStep): StepNote | null {
  if (after) {
    const reason = 'The step before it has no snapshot, so what this one changed is not known.';
    return isUnseen ? { type: 'no-snapshot', hasOwn: true, reason } : null;
  }
  // A tool's result is written before the hook has its snapshot.
  const isRecent = Date.now() - (session.lastActivityAt ?? 0) < 2 * DEADLINE_MS;
  const mayCome = isRecent && position === session.checkpointCount - 1;
  return (isUnseen || problem !== null) && !mayCome
    ? { type: 'no-snapshot', hasOwn: false, reason: problem }
    : null;
}

/** For each step, what its snapshots say beyond its own edits. */
export async function stepNotes(reader: FileReader, ids: string[]): Promise<(StepNote | null)[]> {
  const steps = ids.map((id) => {
    const { session, checkpoint } = requireStep(reader.library, id);
    const step = reader.stepsOf(session)[checkpoint.position];
    return { session, step, interval: step && intervalOf(step) };
  });
  const intervals = steps.flatMap(({ interval }) => interval ?? []);
  const changes = (await treeChanges(intervals)).values();
  const notes: (StepNote | null)[] = [];
  for (const { session, step, interval } of steps) {
    if (!interval) {
      notes.push(step ? lackOf(session, step) : null);
      continue;
    }
    const own = (await reader.editsOf(session)).filter(
      ({ place, record }) => place?.position === interval.position && record.session.id === session.id,
    );
    const roots = [reader.workspaceOf(session), interval.after.root];
    const shown = new Set(own.flatMap(pathsOf).flatMap((path) => roots.map((root) => pathIn(root, path))));
    const files = (changes.next().value ?? [])
      .filter(({ path }) => !shown.has(path))
      .map((change): ChangedFile => ({
        path: change.path,
        change: kindOf(change),
        added: change.added,
        removed: change.removed,
        net: true,
      }));
    if (interval.by === 'agent') files.unshift(...(await lostFiles([interval])));
    const deleted = files.filter(({ change }) => change === 'deleted').length;
    const counts = { deleted, changed: files.length - deleted };
    notes.push(
      files.length > 0
        ? { type: 'changes', by: interval.by, ...counts, files: files.slice(0, FILES_NAMED) }
        : null,
    );
  }
  return notes;
}
