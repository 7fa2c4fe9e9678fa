import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isFolder } from '#core/io/file-stamp.ts';
import { userFolders } from '#core/io/user-folders.ts';

export function defaultLibraryPath(): string {
  return join(userFolders().data, 'library.sqlite');
}

/** The history file. A folder stands for the `library.sqlite` in it. */
export function resolveLibraryPath(flag?: string): string {
  const chosen = flag || process.env.STEPBACK_LIBRARY;
  if (!chosen) return defaultLibraryPath();
  const namesFolder = /[/\\]$/.test(chosen) || (existsSync(chosen) && isFolder(chosen));
  return namesFolder ? resolve(chosen, 'library.sqlite') : resolve(chosen);
}

const COMPANIONS = [
  'approvals',
  'bin',
  'secrets',
  'secrets-lock',
  'examples',
  'lock',
  'reread',
  'resumes',
  'runs',
  'signal',
  'snapshots',
] as const;

/** What is kept beside the history file. */
export function companionPath(libraryPath: string, name: (typeof COMPANIONS)[number]): string {
  return `${libraryPath}.${name}`;
}

/** The history file, and each file and folder beside it. */
export function libraryPaths(libraryPath: string): string[] {
  return [libraryPath, ...COMPANIONS.map((name) => companionPath(libraryPath, name))];
}
