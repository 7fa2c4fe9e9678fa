import { plural } from '../format.ts';
import { schemeOf } from '../url.ts';
import type { ImportedBundle } from './exchange.ts';
import type { Guidance } from './field.ts';
import type { ResumeCommand } from './resume.ts';

/** `other` is any cause that the system did not name, such as a record that cannot be understood. */
export const PROBLEM_CODES = [
  'disk-full',
  'disk-fault',
  'file-too-large',
  'too-many-open-files',
  'locked',
  'not-found',
  'permission-denied',
  'read-only',
  'bad-database',
  'unreachable',
  'refused',
  'other',
] as const;

export type ProblemCode = (typeof PROBLEM_CODES)[number];

export interface Problem {
  path: string;
  code: ProblemCode;
  /** The cause, with the line, row or field where there is one. */
  message: string;
}

export interface SourceInfo {
  name: string;
  label: string;
  /** What to add, such as "a SqliteSaver file". */
  reads: string;
  /** Related stores that are not read. */
  limits: string | null;
  /** Why it has no approvals and what to do instead, or null when it has them. */
  approvalsObstacle: string | null;
  /** The URLs that it takes, and what such a server may ask for, such as "Password". */
  remotes: { schemes: string[]; credential: string }[];
  /** It has a built-in command for replies. */
  takesReplies: boolean;
}

/** How to connect to the server that takes a store's decisions. */
export interface PairingForm extends Guidance {
  inputs: { name: string; label: string; secret: boolean; placeholder?: string; optional?: boolean }[];
}

export const MAX_DAYS = 9999;

export interface ServerSettings {
  /** Sessions with no activity in this many days are not read, unless they wait for a decision. */
  days: number | null;
  /** Whether allow rules decide its requests. Deny rules always do. */
  allowRules: boolean;
}

export interface Store {
  id: string;
  source: string;
  path: string;
  example: boolean;
  demo: boolean;
  addedAt: number;
  sessionCount: number;
  lastActivityAt: number | null;
  problemCount: number;
  /** The first few; see `problemCount`. */
  problems: Problem[];
  pairing: { form: PairingForm; paired: boolean } | null;
  resume: ResumeCommand | null;
  /** Null unless `path` is a URL. */
  server: (ServerSettings & { hasCredential: boolean }) | null;
}

/** Numbers of sessions. Demos count as examples. */
export interface ExampleCounts {
  /** What removing the examples deletes. */
  loaded: number;
  /** Of those, the ones that the user made by forking, and the ones that they gave a title. */
  forks: number;
  renamed: number;
  /** Examples that came in a bundle. */
  imported: number;
  /** Sessions that are no examples. */
  own: number;
}

/** A store in its source's usual place. Nothing in it has been read. */
export interface FoundStore {
  source: string;
  path: string;
}

export interface SyncReport {
  /** Counts of what was new. */
  sessions: number;
  checkpoints: number;
  problems: Problem[];
}

export interface AddReport extends SyncReport {
  stores: (FoundStore & { id: string })[];
  bundles: ImportedBundle[];
  /** The given paths that yielded nothing readable. Each has an entry in `problems`. */
  unreadable: string[];
}

/** What removing a store with its history would do. */
export interface StoreRemoval extends FoundStore {
  /** The sessions that would leave the library. */
  leaving: number;
  /** Those that another store holds too. */
  staying: number;
}

export const ACTIVITY_VERBS = {
  read: 'Reading',
  reread: 'Re-reading',
  upgrade: 'Upgrading',
  snapshot: 'Snapshotting',
} as const;

export interface SyncProgress {
  /** Left out for the reading of what is new. `upgrade` is of the library itself, and `snapshot` of a folder. */
  activity?: 'reread' | 'upgrade' | 'snapshot';
  storeId: string;
  path: string;
  /** In a unit of the source's choosing; only the ratio has a meaning. */
  done: number;
  total: number;
  checkpoints: number;
  finished: boolean;
}

/** What the server at a URL may ask for. */
export function credentialNameOf(sources: SourceInfo[], url: string): string {
  const remotes = sources.flatMap((source) => source.remotes);
  return (
    remotes.find(({ schemes }) => schemes.includes(schemeOf(url) ?? ''))?.credential ?? 'Password or key'
  );
}

export function describeServer({ days, allowRules }: ServerSettings): string {
  const read =
    days === null
      ? 'Every session is read.'
      : `Sessions of the last ${plural(days, 'day')} are read, and older ones that wait for a decision.`;
  return `${read} Allow rules are ${allowRules ? 'on' : 'off'}.`;
}
