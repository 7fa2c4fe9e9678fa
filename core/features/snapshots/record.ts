import { isAbsolute } from 'node:path';
import { depthBelow } from '#core/io/paths.ts';
import { realPath } from '#core/io/real-path.ts';
import { sessionIdOf } from '#core/library/ids.ts';
import { claimTidying } from '#core/library/snapshots/cap.ts';
import { hasCatalog, openCatalog, type Catalog, type LibraryPlace } from '#core/library/snapshots/catalog.ts';
import { lastWorkspaceOf } from '#core/library/snapshots/records.ts';
import { choiceFor, type Workspace } from '#core/library/snapshots/workspaces.ts';
import type { SnapshotEvent } from '#core/sources/snapshot-hook.ts';
import { namesOf } from './moments.ts';
import { NotPrepared, takeInto, type TakeOptions } from './take.ts';
import { isOn, workspaceAround } from './workspace.ts';

/** An agent that has gone into a nested repository, or out of its project, still works for that project. */
function workspaceFor(catalog: Catalog, sessionId: string, { cwd, moment }: SnapshotEvent): Workspace {
  const folder = realPath(cwd);
  const here = workspaceAround(catalog, folder);
  const last = lastWorkspaceOf(catalog, sessionId);
  if (!last || last.project === here.project) return here;
  return moment.type !== 'prompt' || depthBelow(last.root, folder) >= 0 ? last : here;
}

/** What is left to do once the agent has gone on. */
interface Outcome {
  root: string;
  /** It took too long. The next one would too, unless a process in the background catches up. */
  isBehind: boolean;
  isUntidy: boolean;
}

/** Takes the snapshot that an agent's event calls for, or records why it was missed. Null where they are off. */
export async function recordEvent(
  library: LibraryPlace,
  source: string,
  event: SnapshotEvent,
  options: Pick<TakeOptions, 'signal' | 'maxFirstFiles'> = {},
): Promise<Outcome | null> {
  if (!hasCatalog(library) || !isAbsolute(event.cwd)) return null;
  const catalog = openCatalog(library);
  try {
    const sessionId = sessionIdOf(source, event.session);
    const workspace = workspaceFor(catalog, sessionId, event);
    // A fork's folder may have been excluded by itself.
    if (!isOn(catalog, workspace.project) || choiceFor(catalog, workspace.root) === false) return null;
    const occasion = { sessionId, moments: namesOf(event.moment) };
    const isBehind = await takeInto(library, catalog, workspace, { ...options, occasion }).then(
      () => false,
      (error: unknown) => error instanceof NotPrepared || Boolean(options.signal?.aborted),
    );
    return { root: workspace.root, isBehind, isUntidy: claimTidying(catalog) };
  } finally {
    catalog.close();
  }
}
