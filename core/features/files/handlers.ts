import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { EngineContext } from '#core/features/context.ts';
import { pacer } from '#core/features/exchange/pacer.ts';
import { areSnapshotsOn } from '#core/features/snapshots/switch.ts';
import { isNetworkPath } from '#core/io/paths.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import { requireSession } from '#core/library/read/lookup.ts';
import { snapshotsStamp } from '#core/library/snapshots/stamps.ts';
import { SNAPSHOT_HOOKS } from '#core/sources/snapshot-hooks.ts';
import type { Handlers } from '#shared/api.ts';
import type { FILE_METHODS } from '#shared/api/files.ts';
import { totalsOf, type FileTotals } from '#shared/model/files.ts';
import { FileComparison } from './between.ts';
import { Changes } from './changes.ts';
import { listCommands } from './commands.ts';
import { FileReader } from './file-reader.ts';
import { fileHistory } from './history.ts';
import { noteSnapshots } from './noting.ts';
import { overlapsOf } from './overlaps.ts';
import { searchPaths } from './search.ts';
import { stepNotes } from './step-notes.ts';
import { treeChanges } from './tree-changes.ts';

/** Null where its agent takes none, or its folder is not this machine's. */
function folderForSnapshots({ source, imported, cwd }: SessionRow): string | null {
  const isHere = !imported && cwd !== null && isAbsolute(cwd) && !isNetworkPath(cwd);
  return SNAPSHOT_HOOKS.has(source) && isHere && existsSync(cwd) ? cwd : null;
}

export function fileHandlers(context: EngineContext): Handlers<keyof typeof FILE_METHODS> {
  const { library, sources } = context;
  const pace = pacer(context.closing);
  let last: { stamp: string; reader: WeakRef<FileReader> } | undefined;
  /** The calls of one screen share what has been read. */
  const reader = (): FileReader => {
    const stamp = `${library.historyStamp} ${snapshotsStamp(library)}`;
    const current =
      (last?.stamp === stamp && last.reader.deref()) || new FileReader({ library, sources, pace });
    last = { stamp, reader: new WeakRef(current) };
    return current;
  };

  return {
    'files.list': (steps) => new Changes(reader(), steps).list(),
    'files.between': (steps) => new FileComparison(reader(), steps).list(),
    async 'files.totals'({ of }) {
      const current = reader();
      const all = of.map((steps) => new Changes(current, steps));
      // One run of git for them all.
      await treeChanges(all.flatMap(({ coverage }) => coverage.intervals));
      const totals: FileTotals[] = [];
      for (const changes of all) {
        totals.push(totalsOf({ files: await changes.files(), complete: changes.coverage.complete }));
        await pace();
      }
      return totals;
    },
    'files.notes': ({ ids }) => stepNotes(reader(), ids),
    'files.diff': ({ of, path, by }) =>
      ('id' in of ? new Changes(reader(), of) : new FileComparison(reader(), of)).diff(path, by),
    async 'files.patch'(steps) {
      const { patch, leftOut } = await new Changes(reader(), steps).patch();
      return { base64: patch.toString('base64'), leftOut };
    },
    'files.history': (query) => fileHistory(reader(), query),
    'files.commands': (steps) => listCommands(reader(), new Changes(reader(), steps)),
    'files.snapshots'({ sessionId }) {
      const session = requireSession(library, sessionId);
      const folder = folderForSnapshots(session);
      return {
        folder,
        on: folder !== null && areSnapshotsOn(library, folder),
        taken: reader().stepsOf(session).length > 0,
      };
    },
    'files.overlaps': ({ sessionId }) => overlapsOf(reader(), requireSession(library, sessionId)),
    async 'files.search'(query) {
      await noteSnapshots(context, null);
      return searchPaths(reader(), query);
    },
  };
}
