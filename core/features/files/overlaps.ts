import { workIn } from '#core/features/snapshots/working.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { liveSessions } from '#core/library/read/files.ts';
import { findHead } from '#core/library/read/lookup.ts';
import { titleOf } from '#core/library/read/session-list.ts';
import { readBody } from '#core/library/read/step-content.ts';
import type { Overlap } from '#shared/model/files.ts';
import type { FileReader } from './file-reader.ts';
import { isAbsolute, pathIn, wholePath } from './paths.ts';
import { pathsOf } from './recorded-edits.ts';
import { ownStart } from './scope.ts';
import { intervalOf } from './snapshot-steps.ts';
import { treeChanges } from './tree-changes.ts';

/** A session that stopped longer ago than this is no longer in anyone's way. */
const LIVE_FOR_MS = 30 * 60_000;

/** No other session can reach a file that lives in this one's state. */
function privatePaths({ library, sources }: FileReader, session: SessionRow): Set<string> {
  const source = sources.find(({ name }) => name === session.source);
  const head = findHead(library, session);
  return new Set(head && source?.pathsInState?.(readBody(library, head).state ?? null));
}

/** While another session was at work in the folder, a snapshot has the changes of both, so only edits count then. */
async function changedBy(reader: FileReader, session: SessionRow): Promise<Set<string>> {
  const { library } = reader;
  const first = ownStart(library, session);
  const edits = (await reader.editsOf(session)).filter(({ place }) => (place?.position ?? first) >= first);
  const intervals = reader
    .stepsOf(session)
    .slice(first)
    .flatMap((step) => (step.by === 'agent' && intervalOf(step)) || []);
  const start = intervals[0]?.before;
  const work = start ? workIn(library, start.root, start.at, session.id) : [];
  const alone = intervals.filter(
    ({ before, after }) => !work.some(({ from, to }) => from < after.at && to > before.at),
  );
  const snapshotted = (await treeChanges(alone))
    .flat()
    .map(({ path }) => wholePath(reader.workspaceOf(session), path));
  return new Set([...edits.flatMap(pathsOf), ...snapshotted].filter(isAbsolute)).difference(
    privatePaths(reader, session),
  );
}

export async function overlapsOf(reader: FileReader, session: SessionRow): Promise<Overlap[]> {
  const live = liveSessions(reader.library, Date.now() - LIVE_FOR_MS);
  const others = live.filter(({ id }) => id !== session.id);
  if (others.length === 0 || others.length === live.length) return [];
  const own = await changedBy(reader, session);
  const overlaps: Overlap[] = [];
  for (const other of own.size > 0 ? others : []) {
    const paths = [...own.intersection(await changedBy(reader, other))].map((path) =>
      pathIn(reader.workspaceOf(session), path),
    );
    if (paths.length > 0) overlaps.push({ sessionId: other.id, title: titleOf(other), paths: paths.sort() });
  }
  return overlaps;
}
