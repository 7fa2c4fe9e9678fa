import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Library } from '#core/library/library.ts';
import { scratchFolder } from './scratch.ts';

const NAME = 'library.sqlite';

// Making a library takes longer than most tests, so a process does it once.
const original = mkdtempSync(join(tmpdir(), 'stepback-library-'));
new Library(join(original, NAME)).close();
const files = [NAME, `${NAME}.approvals`].map((name) => [name, readFileSync(join(original, name))] as const);
rmSync(original, { recursive: true });

/** Puts an empty library in the folder, and gives its path. */
export function scratchLibrary(folder = scratchFolder()): string {
  for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes, { mode: 0o600 });
  return join(folder, NAME);
}
