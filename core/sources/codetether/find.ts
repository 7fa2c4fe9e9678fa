import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isFolder, stampFile, stampFolder } from '#core/io/file-stamp.ts';
import { readWholeFile } from '#core/io/json-file.ts';
import { NEAR } from '#core/io/shape.ts';
import type { Candidate, Detection, Machine } from '../source.ts';
import { fitDocument, parseDocument } from './format.ts';
import { DATA_FOLDER, DATABASE, isDocumentName, isRealFolder, layoutOf } from './layout.ts';

const MAX_POINTER_BYTES = 4096;
const FILES_TO_TRY = 5;

function globalFolder({ home, platform, env }: Machine): string {
  if (env.CODETETHER_DATA_DIR?.trim()) return env.CODETETHER_DATA_DIR.trim();
  if (platform === 'darwin') return join(home, 'Library/Application Support/ai.codetether.codetether-agent');
  if (platform === 'win32') {
    return join(env.APPDATA ?? join(home, 'AppData', 'Roaming'), 'codetether', 'codetether-agent', 'data');
  }
  return join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'codetether-agent');
}

/** `session-locations/<id>.path` counts only if it names that very session in a workspace's data folder. */
function dataFoldersNamedIn(locations: string): string[] {
  if (!isRealFolder(locations)) return [];
  return stampFolder(locations, (name) => name.endsWith('.path'))
    .filter(({ size }) => size <= MAX_POINTER_BYTES)
    .flatMap(({ path }) => {
      try {
        const session = readFileSync(path, 'utf8').trim();
        const data = dirname(dirname(session));
        const expected = join(dirname(data), DATA_FOLDER, 'sessions', `${basename(path, '.path')}.json`);
        return isAbsolute(session) && session === expected && stampFile(session) ? [data] : [];
      } catch {
        return [];
      }
    });
}

export function discover(machine: Machine): string[] {
  const global = globalFolder(machine);
  const usual = [global, join(machine.home, DATA_FOLDER)].filter((data) => isFolder(join(data, 'sessions')));
  return [...new Set([...usual, ...dataFoldersNamedIn(join(global, 'session-locations'))])];
}

function isDocument(path: string): boolean {
  try {
    return parseDocument(readWholeFile(path)) !== null;
  } catch {
    return false;
  }
}

function isDataFolder(path: string): boolean {
  if (basename(path) === DATA_FOLDER) return true;
  const sessions = join(path, 'sessions');
  if (!isFolder(sessions)) return false;
  return stampFolder(sessions, isDocumentName)
    .slice(0, FILES_TO_TRY)
    .some((file) => isDocument(file.path));
}

function storeOfFile({ path, alone }: { path: string; alone: boolean }): string {
  if (alone) return path;
  const folder = dirname(path);
  if (basename(folder) === 'sessions' && isDataFolder(dirname(folder))) return dirname(folder);
  return layoutOf(folder).kind === 'loose' ? folder : path;
}

export function detect(candidate: Candidate): Detection | null {
  const { path } = candidate;
  if (candidate.kind === 'folder') {
    if (isDataFolder(path)) return { store: path };
    return basename(path) === 'sessions' && basename(dirname(path)) === DATA_FOLDER
      ? { store: dirname(path) }
      : null;
  }
  if (candidate.kind === 'sqlite') {
    const fits = candidate.tables.get('sessions')?.includes('header') && candidate.tables.has('records');
    if (!fits) return null;
    if (basename(path) === DATABASE) return { store: storeOfFile(candidate) };
    return {
      nearMiss: `This looks like codetether's session store, but is not named ${DATABASE}.`,
      closeness: 1,
    };
  }
  if (candidate.values.length !== 1) return null;
  const fit = fitDocument(candidate.values[0]);
  if (!fit.fits) return fit.closeness > NEAR ? { nearMiss: fit.nearMiss, closeness: fit.closeness } : null;
  if (fit.value.kind !== 'locator' || !candidate.alone) {
    return candidate.alone || isDocumentName(basename(path)) ? { store: storeOfFile(candidate) } : null;
  }
  const [database] = stampFolder(dirname(path), (name) => name === DATABASE);
  if (database) return { store: database.path };
  return {
    nearMiss: `This is a codetether session locator, but ${DATABASE} is not beside it.`,
    closeness: 1,
  };
}
