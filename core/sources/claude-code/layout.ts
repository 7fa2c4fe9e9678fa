import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFolder } from '#core/io/file-stamp.ts';
import { isJsonObject, type Json } from '#shared/json.ts';
import { idOfPath } from '../kit/transcript/files.ts';
import type { TranscriptLayout } from '../kit/transcript/format.ts';
import type { Candidate, Detection, Machine } from '../source.ts';

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const SESSION_ID = new RegExp(`^${UUID}$`, 'i');
const TRANSCRIPT = new RegExp(`^(${UUID})\\.jsonl$`, 'i');
const SUBAGENT = new RegExp(
  `^(?:(${UUID})/subagents/(?:\\w[\\w-]*/)*)?agent-([\\w-]+)\\.(jsonl|meta\\.json)$`,
  'i',
);
const MODEL_CALLS = new RegExp(`^(${UUID})/subagents/model-calls/calls\\.jsonl\\.record$`, 'i');
const PROCESS = /^sessions\/\d+\.json$/;
const IN_PROJECT = /^projects\/([^/]+)\/(.+)$/;
/** What an absolute path turns into, on Windows too. */
const SLUG = /^(-|[A-Z]--)[\w-]*$/i;
/** Down to `<session>/subagents/workflows/<run>/`, and one more. */
const PROJECT_DEPTH = 5;

/** In place of a project, for a transcript that lies in the store's own folder. */
export const LOOSE = '.';

export const MODEL_CALLS_NAME = 'subagents/model-calls/calls.jsonl.record';

/** What a file in a project's folder is. Release 2.0 keeps subagents outside their session's folder. */
export type Role =
  | { kind: 'transcript'; session: string }
  | { kind: 'model-calls'; session: string }
  | { kind: 'subagent'; session: string | null; agent: string }
  | { kind: 'meta'; session: string; agent: string };

/** Where a file lies: the project's folder under `projects/`, and its name below that. */
export type Place = { slug: string; name: string };

/** A store is Claude Code's whole folder, one project's folder in it, any folder of transcripts, or one transcript. */
export interface Layout extends TranscriptLayout {
  store: string;
  /** Null for a project's folder. */
  root: string | null;
  placeOf(name: string): Place;
  nameOf(place: Place): string;
  /** Null for a project that is not in this store. */
  folderOf(slug: string): string | null;
}

export function isSessionId(id: string): boolean {
  return SESSION_ID.test(id);
}

export function slugOf(cwd: string): string {
  return cwd.replaceAll(/[^a-zA-Z0-9]/g, '-');
}

export function roleOf(name: string): Role | null {
  const session = TRANSCRIPT.exec(name)?.[1];
  if (session) return { kind: 'transcript', session };
  const caller = MODEL_CALLS.exec(name)?.[1];
  if (caller) return { kind: 'model-calls', session: caller };
  const [, owner = null, agent, extension] = SUBAGENT.exec(name) ?? [];
  if (agent && extension === 'jsonl') return { kind: 'subagent', session: owner, agent };
  return agent && owner ? { kind: 'meta', session: owner, agent } : null;
}

/** It leaves out the project where it can, since a session may move to another. */
export function fileIdOf(role: Role, slug: string): string {
  return 'agent' in role
    ? `${role.kind}:${role.session ?? slug}/${role.agent}`
    : `${role.kind}:${role.session}`;
}

/** The role of a subagent's meta file or of a record of model calls, which their ids say in full. */
export function sideRoleOf(id: string): Extract<Role, { kind: 'meta' | 'model-calls' }> | null {
  const [, kind, session, agent] = /^([\w-]+):([^/]+)(?:\/(.+))?$/.exec(id) ?? [];
  if (kind === 'model-calls' && session) return { kind, session };
  return kind === 'meta' && session && agent ? { kind, session, agent } : null;
}

function isProjectFolder(path: string): boolean {
  return SLUG.test(basename(path)) && !isFolder(join(path, 'projects'));
}

function idAt(place: Place): string | null {
  const role = roleOf(place.name);
  return role && fileIdOf(role, place.slug);
}

function placeInRoot(name: string): Place {
  const [, slug = LOOSE, rest = name] = IN_PROJECT.exec(name) ?? [];
  return { slug, name: rest };
}

function holdsTranscripts(folder: string): boolean {
  return isFolder(folder) && readdirSync(folder).some((name) => TRANSCRIPT.test(name));
}

function isProject(folder: string): boolean {
  return isProjectFolder(folder) && holdsTranscripts(folder);
}

/** Transcripts outside Claude Code's own folder. This may be the home folder, with a `projects` of another kind. */
function isLooseFolder(folder: string): boolean {
  try {
    return holdsTranscripts(folder) && !isRoot(folder);
  } catch {
    // Listing its files reports why it cannot be read.
    return false;
  }
}

export function layoutOf(store: string): Layout {
  if (isProjectFolder(store)) {
    const placeOf = (name: string): Place => ({ slug: basename(store), name });
    return {
      store,
      root: null,
      folders: [{ name: '', depth: PROJECT_DEPTH }],
      identify: (name) => idAt(placeOf(name)),
      placeOf,
      nameOf: ({ name }) => name,
      folderOf: (slug) => (slug === basename(store) ? store : null),
    };
  }
  return {
    store,
    root: store,
    get folders() {
      const loose = { name: '', depth: PROJECT_DEPTH, only: SESSION_ID };
      if (isLooseFolder(store)) return [loose];
      return [{ name: 'projects', depth: PROJECT_DEPTH + 1 }, { name: 'sessions', depth: 0 }, loose];
    },
    identify: (name) => (PROCESS.test(name) ? name : idAt(placeInRoot(name))),
    placeOf: placeInRoot,
    nameOf: ({ slug, name }) => (slug === LOOSE ? name : `projects/${slug}/${name}`),
    folderOf: (slug) =>
      slug === LOOSE ? store : /^(?!\.\.?$)[^/\\]+$/.test(slug) ? join(store, 'projects', slug) : null,
  };
}

function isRoot(folder: string): boolean {
  const projects = join(folder, 'projects');
  if (!isFolder(projects)) return false;
  return (
    basename(folder) === '.claude' || readdirSync(projects).some((slug) => isProject(join(projects, slug)))
  );
}

function isConversationLine(value: Json): boolean {
  return isJsonObject(value) && ['uuid', 'parentUuid', 'sessionId', 'type'].every((key) => key in value);
}

export function detect(candidate: Candidate): Detection | null {
  const { path } = candidate;
  if (candidate.kind === 'file') {
    if (!candidate.values.some(isConversationLine)) return null;
    if (candidate.alone || !roleOf(basename(path))) return { store: path };
    const layout = layoutOf(dirname(path));
    return { store: layout.store, claims: (file) => idOfPath(layout, layout.store, file) !== null };
  }
  if (candidate.kind !== 'folder') return null;
  if (isRoot(path) || isProject(path)) return { store: path };
  return basename(path) === 'projects' && isRoot(dirname(path)) ? { store: dirname(path) } : null;
}

export function discover({ home, env }: Machine): string[] {
  return [...new Set([env.CLAUDE_CONFIG_DIR, join(home, '.claude')])].flatMap((root) =>
    root && isRoot(root) ? root : [],
  );
}
