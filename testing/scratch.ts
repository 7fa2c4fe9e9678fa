import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const FIXTURES = join(import.meta.dirname, '..', 'fixtures');

/** A folder that lasts for the current test. Its name has a space and an accent, as users' folders do. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'stepback é-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A scratch copy of a file or folder under `fixtures/`. */
export function copyFixture(name: string): string {
  const copy = join(scratchFolder(), basename(name));
  cpSync(join(FIXTURES, name), copy, { recursive: true });
  return copy;
}
