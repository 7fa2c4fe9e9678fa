import { isAbsolute } from 'node:path';
import { depthBelow, isNetworkPath } from '#core/io/paths.ts';
import { realPath } from '#core/io/real-path.ts';
import type { SessionRow } from '#core/library/history-schema.ts';
import type { Library } from '#core/library/library.ts';
import { findCheckpoint } from '#core/library/read/lookup.ts';
import { readStepRows, sessionsActiveSince } from '#core/library/read/snapshot-steps.ts';
import { readCatalog } from '#core/library/snapshots/catalog.ts';
import { rowsWith } from '#core/library/snapshots/records.ts';
import { withSubagents } from '#core/library/write/deletion.ts';

/** A turn of a session. `to` is Infinity while it is still at work. */
export interface WorkSpan {
  sessionId: string;
  from: number;
  to: number;
}

interface Activity {
  at: number;
  until: number;
  opensTurn: boolean;
}

function spansOf(sessionId: string, activities: Activity[]): WorkSpan[] {
  const spans: WorkSpan[] = [];
  for (const { at, until, opensTurn } of activities) {
    const span = spans.at(-1);
    if (span && !opensTurn) span.to = Math.max(span.to, until);
    else spans.push({ sessionId, from: at, to: until });
  }
  return spans;
}

/** From its own steps, so that a session without hooks counts too. */
function recordedSpans(library: Library, session: SessionRow): WorkSpan[] {
  const forkedAt = session.relation === 'fork' ? session.parentCheckpoint : null;
  const lastInherited = findCheckpoint(library, session, forkedAt)?.position ?? -1;
  const activities = readStepRows(library, session).flatMap(({ position, at, durationMs, kind }) =>
    at === null || position <= lastInherited
      ? []
      : { at, until: at + (durationMs ?? 0), opensTurn: kind === 'prompt' },
  );
  const spans = spansOf(session.id, activities);
  const last = spans.at(-1);
  if (last && (session.status === 'running' || session.status === 'waiting')) last.to = Infinity;
  return spans;
}

/** From the hooks, which also know of a session that the library has not read. */
function snapshottedSpans(library: Library, root: string): WorkSpan[] {
  const taken = readCatalog(library, (catalog) => rowsWith(catalog, 'root', root)) ?? [];
  return [...Map.groupBy(taken, ({ sessionId }) => sessionId)].flatMap(([sessionId, own]) => {
    const activities = own.map(({ at, moments }) => ({
      at,
      until: at,
      opensTurn: /^\["(prompt|step) /.test(moments),
    }));
    return sessionId === null ? [] : spansOf(sessionId, activities);
  });
}

/** The turns of other sessions that the hooks saw in a folder. It reads no session's steps. */
export function hookedWorkIn(library: Library, root: string, except: string): WorkSpan[] {
  const own = new Set(withSubagents(library, [except]));
  return snapshottedSpans(library, root).filter(({ sessionId }) => !own.has(sessionId));
}

function worksIn(root: string, cwd: string | null): boolean {
  if (!cwd || !isAbsolute(cwd)) return false;
  return depthBelow(root, isNetworkPath(cwd) ? cwd : realPath(cwd)) >= 0;
}

/** When sessions were at work in a folder, from `since` on. Spans may overlap. `except` includes its subagents. */
export function workIn(library: Library, root: string, since: number, except?: string): WorkSpan[] {
  const own = new Set(except ? withSubagents(library, [except]) : []);
  const recorded = sessionsActiveSince(library, since)
    .filter(({ id, cwd }) => !own.has(id) && worksIn(root, cwd))
    .flatMap((session) => recordedSpans(library, session));
  return [...recorded, ...snapshottedSpans(library, root)]
    .filter(({ sessionId, to }) => to >= since && !own.has(sessionId))
    .sort((left, right) => left.from - right.from);
}
