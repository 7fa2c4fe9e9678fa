import { statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';

/** Null unless it is a folder. Differs once the folder is replaced, or its permissions change. */
function identityOf(path: string): string | null {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? [stats.dev, stats.ino, stats.birthtimeMs, stats.mode].join() : null;
  } catch {
    return null;
  }
}

/** The path, and those above it that are missing. The parent of the last is a folder. */
function withMissingParents(path: string): string[] {
  const parent = dirname(path);
  return parent === path || identityOf(parent) !== null ? [path] : [path, ...withMissingParents(parent)];
}

/**
 * Calls `changed` once, when a folder at one of these paths goes, comes or is replaced. A watch inside a folder
 * cannot tell, so this one is on the nearest folder above. Returns the function that stops it.
 */
export function watchFolderChanges(paths: string[], changed: () => void): () => void {
  const entries = [...new Set(paths.flatMap(withMissingParents))];
  const state = (): string =>
    entries.map((path) => `${identityOf(path)} ${identityOf(dirname(path)) !== null}`).join();
  const before = state();
  const watchers: FSWatcher[] = [];
  let stopped = false;
  const stop = (): void => {
    stopped = true;
    for (const watcher of watchers) watcher.close();
  };
  const check = (): void => {
    if (stopped || state() === before) return;
    stop();
    changed();
  };

  for (const [parent, children] of Map.groupBy(entries, (path) => dirname(path))) {
    // An event on the watched folder itself has its name.
    const names = new Set([parent, ...children].map((path) => basename(path)));
    try {
      watchers.push(
        watch(parent, (_event, name) => (name === null || names.has(name)) && check()).on('error', check),
      );
    } catch {
      // It is missing too, or cannot be watched. The window also reads its stores whenever it gets the focus.
    }
  }
  // For what happened before the watches began.
  queueMicrotask(check);
  return stop;
}
