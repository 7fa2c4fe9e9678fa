import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { companionPath } from '#core/library/location.ts';
import { APPROVALS_FORMAT, HISTORY_FORMAT } from '#core/library/migrations/formats.ts';
import { newFile } from '#core/library/migrations/migrate.ts';
import { scratchFolder } from './scratch.ts';

// Running every migration takes longer than most tests, so a process does it once.
const [history, approvals] = [HISTORY_FORMAT, APPROVALS_FORMAT].map((format) => newFile(format));

/** Puts an empty library in the folder, and gives its path. */
export function scratchLibrary(folder = scratchFolder()): string {
  const path = join(folder, 'library.sqlite');
  writeFileSync(companionPath(path, 'approvals'), approvals, { mode: 0o600 });
  writeFileSync(path, history, { mode: 0o600 });
  return path;
}
