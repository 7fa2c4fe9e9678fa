import { isAbsolute, join, relative } from 'node:path';
import { depthBelow, isNetworkPath } from '#core/io/paths.ts';
import { foldCase, realPath } from '#core/io/real-path.ts';
import { requestOf } from '#core/library/approvals/records.ts';
import type { ApprovalRow } from '#core/library/approvals/schema.ts';
import type { Library } from '#core/library/library.ts';
import { findSession } from '#core/library/read/lookup.ts';
import { projectOf, type Project } from '#core/library/write/project.ts';
import type { Match } from './wildcard.ts';

export interface Place {
  /** What a relative path in a call starts from. */
  cwd: string | null;
  /** What a relative pattern starts from. */
  project: string | null;
}

export function placeOf(library: Library, row: ApprovalRow): Place {
  const { direct } = requestOf(row);
  const session = findSession(library, row.sessionId);
  return { cwd: direct?.cwd ?? session?.cwd ?? null, project: direct?.project ?? session?.project ?? null };
}

export function isLocal(path: string | null): path is string {
  return path !== null && isAbsolute(path) && !isNetworkPath(path);
}

export function withoutLinks(path: string): string {
  try {
    return isLocal(path) ? realPath(path) : path;
  } catch {
    return path;
  }
}

/** The one name of the project that a folder is in, be it a subfolder, a worktree or a link. */
export function projectAround(folder: string): Project {
  const found = projectOf(withoutLinks(folder));
  return { ...found, project: withoutLinks(found.project) };
}

/** The same folder in the project's main checkout, which outlasts a worktree or a link. */
export function inMainCheckout(folder: string): string {
  const { project, worktree } = projectAround(folder);
  return worktree ? join(project, relative(worktree, withoutLinks(folder))) : withoutLinks(folder);
}

export function isSameProject(folder: string, { project }: Place): boolean {
  return project !== null && withoutLinks(folder) === withoutLinks(project);
}

/** Whether a run is in the project around `folder`. It is unknown for a run that started above it. */
export function isInProject(folder: string, { cwd, project }: Place): Match {
  if (folder === project) return 'yes';
  const wanted = foldCase(projectAround(folder).project);
  const own = [project, cwd].flatMap((each) => (each ? foldCase(projectAround(each).project) : []));
  if (!isAbsolute(wanted)) return 'no';
  if (own.filter(isAbsolute).some((each) => depthBelow(wanted, each) >= 0)) return 'yes';
  return own.filter(isAbsolute).some((each) => depthBelow(each, wanted) >= 0) ? 'unknown' : 'no';
}

/** The folders that hold the project's files for this run: its own, and the worktree that the run is in. */
export function checkoutsOf({ cwd, project }: Place): string[] {
  const around = cwd === null ? null : projectAround(cwd);
  return [...new Set([project, around?.project ?? null, around?.worktree ?? null])].filter(isLocal);
}
