// Shows a change of a folder, and makes it. The order is what keeps it safe: save, record, and only then write.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { hasCatalog, snapshotsFolder } from '#core/library/snapshots/catalog.ts';
import { whileLocked } from '#core/features/snapshots/repository.ts';
import { releaseSnapshots } from '#core/features/snapshots/snapshot.ts';
import type { Library } from '#core/library/library.ts';
import { StepbackError } from '#shared/errors.ts';
import { outcomeOf, type RewindPlan, type RewindRequest, type RewindResult } from '#shared/model/rewind.ts';
import { applyIntent } from './apply-intent.ts';
import { requireIdle } from './at-work.ts';
import type { Intent } from './intent.ts';
import { planFor, type Change, type Plan } from './plan.ts';
import { rewindIntent } from './rewind-intent.ts';
import { undoIntent } from './undo-intent.ts';
import { forgetUndo, markUndone, putRecord, recordsOf } from './undos.ts';
import { folderModesAround, ignoreFailure, removeLeftovers, writeChanges } from './write.ts';

/** Keeps the saved snapshot until its undo is recorded. With one fixed name, a run releases what a killed one held. */
const HOLDER = 'undo in the making';

/** One lock for all folders, since one may lie in another. */
export function oneAtATime<Result>(library: Library, action: () => Promise<Result>): Promise<Result> {
  return hasCatalog(library) ? whileLocked(join(snapshotsFolder(library), 'rewind'), action) : action();
}

async function intentOf(library: Library, request: RewindRequest): Promise<Intent> {
  if (request.type === 'rewind') return rewindIntent(library, request.checkpointId);
  if (request.type === 'apply') return applyIntent(library, request.sessionId);
  return undoIntent(library, request.folder, request.id);
}

async function prepare(
  library: Library,
  request: RewindRequest,
  holder?: string,
): Promise<{ intent: Intent; plan: Plan; warnings: string[] }> {
  const intent = await intentOf(library, request);
  const warnings = requireIdle(library, intent);
  for (const { written, temporary } of recordsOf(
    library,
    (undo) => undo.folder === intent.root && !undo.finished,
  ))
    removeLeftovers(
      intent.root,
      written.map(([path]) => path),
      temporary,
    );
  const plan = await planFor(library, intent, holder);
  const { head, hasRepository } = plan.present.snapshot;
  if (intent.head !== undefined && head !== intent.head)
    warnings.push(
      hasRepository
        ? 'Another commit is checked out now. Only files change: commits, branches and what is staged stay.'
        : 'The folder’s git repository has gone. Snapshots do not hold it, so only files come back.',
    );
  return { intent, plan, warnings };
}

export async function showPlan(library: Library, request: RewindRequest): Promise<RewindPlan> {
  const { intent, plan, warnings } = await prepare(library, request);
  return {
    request: intent.request,
    folder: intent.root,
    summary: intent.summary,
    warnings,
    snapshots: { from: plan.present.snapshot.id, to: intent.target.id },
    files: plan.files.map(({ before: _before, after: _after, ...file }) => file),
    impossible: plan.impossible,
  };
}

/** Gives why each file that could not be written failed. */
async function writeWithUndo(
  library: Library,
  intent: Intent,
  plan: Plan,
  changes: Change[],
): Promise<Map<string, string>> {
  const { root, sessionId, request, undoes } = intent;
  const [saved, temporary] = [plan.present.snapshot, `.stepback-${randomUUID()}.tmp`];
  const journal = { temporary, folderModes: folderModesAround(root, changes), undid: undoes?.id ?? null };
  const record = (written: Change[], finished: boolean): void =>
    putRecord(
      library,
      saved,
      { type: request.type, sessionId, finished },
      { ...journal, written: written.map(({ path, after }) => [path, after]) },
    );

  record(changes, false);
  const failures = await writeChanges(plan, changes, {
    root,
    temporary,
    folderModes: new Map(undoes?.folderModes),
  });
  const written = changes.filter(({ path }) => !failures.has(path));
  // The first record is enough for an undo, so a disk that is full by now must not hide what was written.
  ignoreFailure(() => (written.length > 0 ? record(written, true) : forgetUndo(library, saved.id)));
  return failures;
}

export async function runPlan(
  library: Library,
  request: RewindRequest,
  marks: Set<string>,
): Promise<RewindResult> {
  try {
    const { intent, plan } = await prepare(library, request, HOLDER);
    if (!marks.isSubsetOf(new Set(plan.files.map(({ mark }) => mark))))
      throw new StepbackError(
        'conflict',
        `${intent.root}: The files have changed since they were shown, so nothing was written. Look again.`,
      );
    const { files: changes, skipped } = outcomeOf(plan, ({ mark }) => marks.has(mark));
    const failures =
      changes.length > 0 ? await writeWithUndo(library, intent, plan, changes) : new Map<string, string>();
    const files = changes.flatMap(({ path, action }) => (failures.has(path) ? [] : { path, action }));
    // While any of it is left, the next undo comes back to it.
    const { undoes } = intent;
    if (undoes && files.length === plan.files.length + plan.impossible.length)
      ignoreFailure(() => markUndone(library, undoes));
    return {
      folder: intent.root,
      files,
      skipped: [...Array.from(failures, ([path, reason]) => ({ path, reason })), ...skipped],
      failures: failures.size,
      undo: files.length > 0 ? plan.present.snapshot.id : null,
    };
  } finally {
    ignoreFailure(() => releaseSnapshots(library, HOLDER));
  }
}
