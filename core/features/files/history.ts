import { stepAt } from '#core/library/read/files.ts';
import type { CheckedInput, Page } from '#shared/api.ts';
import type { FileEvent } from '#shared/model/files.ts';
import { Changes } from './changes.ts';
import type { FileReader } from './file-reader.ts';
import { pathIn } from './paths.ts';
import { pathsOf } from './recorded-edits.ts';
import { editsOnLine } from './recorded.ts';
import { placeOf } from './scope.ts';
import { kindOf } from './snapshotted.ts';
import { treeChanges } from './tree-changes.ts';

type UnplacedEvent = Omit<FileEvent, 'step' | 'at' | 'preview'> & { position: number };

async function recorded(changes: Changes, path: string): Promise<UnplacedEvent[]> {
  const { scope, workspace } = changes;
  const events: UnplacedEvent[] = [];
  for (const edit of editsOnLine(await changes.edits(), scope)) {
    const { place, kind, added, removed, movedFrom, record } = edit;
    if (!place || !pathsOf(edit).some((each) => pathIn(workspace, each) === path)) continue;
    const isGone = kind === 'delete' || pathIn(workspace, edit.path) !== path;
    const isNew =
      movedFrom !== null || (kind === 'write' && (events.at(-1)?.change ?? 'deleted') === 'deleted');
    const by = record.session.id === scope.session.id ? 'agent' : 'subagent';
    events.push({
      position: place.position,
      change: isGone ? 'deleted' : isNew ? 'added' : 'modified',
      added,
      removed,
      by,
    });
  }
  return events;
}

async function snapshotted({ coverage: { intervals } }: Changes, path: string): Promise<UnplacedEvent[]> {
  const changes = await treeChanges(intervals);
  return intervals.flatMap(({ position, by, isBridge }, index) => {
    const change = changes[index]?.find((each) => each.path === path);
    return change
      ? {
          position,
          change: kindOf(change),
          added: change.added,
          removed: change.removed,
          by,
          ...(isBridge && { orEarlier: true }),
        }
      : [];
  });
}

/** The changes to a file on the way to a step, or to a session's head. The latest comes first. */
export async function fileHistory(
  reader: FileReader,
  { id, branch, path, offset, limit }: CheckedInput<'files.history'>,
): Promise<Page<FileEvent>> {
  const changes = new Changes(reader, { id, branch, first: 0 });
  const events = [...(await recorded(changes, path)), ...(await snapshotted(changes, path))];
  const rows = events
    .sort((left, right) => left.position - right.position)
    .reverse()
    .slice(offset, offset + limit)
    .flatMap(({ position, ...event }) => {
      const step = stepAt(reader.library, changes.scope.session, position);
      if (!step) return [];
      const preview = (step.givenPreview ?? step.preview).replaceAll(`${changes.workspace}/`, '');
      return { ...event, step: placeOf(step), at: step.at, preview };
    });
  return { total: events.length, rows };
}
