// What the user has deleted or excluded is still in its store, so the library remembers not to read it again.
import type { KeptSource } from '../contract/source.ts';
import type { StoreRow } from '../history-schema.ts';
import { sessionIdOf } from '../ids.ts';
import type { Library } from '../library.ts';
import { findSession } from '../read/lookup.ts';
import { markOutdated, outdatedStores, raiseRevision } from '../stores.ts';
import { deleteForGood, eraseSessions, withSubagents } from './deletion.ts';
import type { EncodedSession } from './encode.ts';
import { projectOf } from './project.ts';
import { scrubAllCursors } from './scrub-cursors.ts';
import { rememberPayments } from './usage-ledger.ts';

/** `project` is the excluded one that they go with, or null when they are deleted for themselves. */
function eraseAndKeepOut(library: Library, sessionIds: string[], project: string | null): string[] {
  const family = withSubagents(library, sessionIds);
  library.history.run(
    `INSERT OR REPLACE INTO kept_out SELECT id, store, ? FROM sessions
     WHERE id IN (SELECT value FROM json_each(?)) AND NOT imported`,
    project,
    JSON.stringify(family),
  );
  rememberPayments(library, family);
  if (family.length > 0) eraseSessions(library, family);
  return family;
}

/** Their drafts were begun before the deletion, and would bring it back. */
function abandonRereads(library: Library, sources: readonly KeptSource[]): void {
  for (const { id } of outdatedStores(library, sources)) raiseRevision(library, id);
}

/** With their subagents. Returns the ids of all. */
export function deleteSessions(
  library: Library,
  sources: readonly KeptSource[],
  sessionIds: string[],
  project: string | null = null,
): string[] {
  return deleteForGood(library, () => {
    if (project !== null) library.history.run('INSERT OR IGNORE INTO excluded_projects VALUES (?)', project);
    const family = eraseAndKeepOut(library, sessionIds, project);
    scrubAllCursors(library, sources);
    abandonRereads(library, sources);
    return family;
  });
}

export function excludedProjects({ history }: Library): string[] {
  return history.column('SELECT project FROM excluded_projects ORDER BY project');
}

/** Also deletes the sessions that it has. Returns their ids. */
export function excludeProject(library: Library, sources: readonly KeptSource[], project: string): string[] {
  const sessionIds = library.history.column<string>('SELECT id FROM sessions WHERE project = ?', project);
  return deleteSessions(library, sources, sessionIds, project);
}

/** Returns the ids of the stores that hold its sessions, which are now to be read again. */
export function includeProject(library: Library, project: string): string[] {
  const { history } = library;
  return library.write(() => {
    const storeIds = history.column<string>(
      'SELECT DISTINCT holdings.store FROM kept_out JOIN holdings USING (sessionId) WHERE project = ?',
      project,
    );
    for (const id of storeIds) markOutdated(library, id);
    history.run('DELETE FROM kept_out WHERE project = ?', project);
    history.run('DELETE FROM excluded_projects WHERE project = ?', project);
    return storeIds;
  });
}

type Reason = { project: string | null } | undefined;

/** Call in `Library.write`. The updates that may be written; any other's session is kept out from now on. */
export function filterKeptOut(
  library: Library,
  store: StoreRow,
  updates: EncodedSession[],
): EncodedSession[] {
  const { history } = library;
  const excluded = excludedProjects(library);
  if (excluded.length === 0 && !history.get('SELECT 1 FROM kept_out')) return updates;
  const reasonFor = (id: string): Reason =>
    history.get('SELECT project FROM kept_out WHERE sessionId = ?', id);

  for (const { ref, parent, cwd } of updates) {
    const id = sessionIdOf(store.source, ref);
    if (reasonFor(id)) continue;
    const project = cwd && excluded.length > 0 ? projectOf(cwd).project : null;
    const ofParent =
      parent?.relation === 'subagent' ? reasonFor(sessionIdOf(store.source, parent.session)) : undefined;
    const reason = ofParent ?? (project !== null && excluded.includes(project) ? { project } : undefined);
    if (!reason) continue;
    // Its first records may have come before the one that says where it ran.
    if (findSession(library, id)) eraseAndKeepOut(library, [id], reason.project);
    else history.insert('kept_out', { sessionId: id, store: store.id, ...reason });
  }
  return updates.filter(({ ref }) => !reasonFor(sessionIdOf(store.source, ref)));
}
