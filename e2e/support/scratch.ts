import { chmodSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { scratchEnvironment } from '#testing/scratch-environment.ts';
import { ROOT } from '../../bin/newer-node.js';

const PREFIX = join(realpathSync(tmpdir()), 'stepback é-');

/** One test's own corner of the disk. Its path has a space and an accent, as users' folders do. */
export interface Scratch {
  /** For the test's files. Programs start here. */
  folder: string;
  home: string;
  library: string;
  /** The environment for Stepback and for agents, with `home` and `library` in it. */
  env: Record<string, string>;
  /** Copies a file or folder under `fixtures/` into `folder`, and gives the copy's path. */
  copyFixture(name: string): string;
  remove(): void;
}

export function createScratch(): Scratch {
  const root = mkdtempSync(PREFIX);
  const [folder, home] = [join(root, 'work'), join(root, 'home')];
  for (const path of [folder, home]) mkdirSync(path);
  const library = join(root, 'library', 'library.sqlite');
  const { INIT_CWD: _npmFolder, FORCE_COLOR: _playwrightColour, ...env } = scratchEnvironment(home);
  return {
    folder,
    home,
    library,
    env: { ...env, STEPBACK_LIBRARY: library },
    copyFixture(name) {
      const copy = join(folder, basename(name));
      cpSync(join(ROOT, 'fixtures', name), copy, { recursive: true });
      chmodSync(copy, statSync(copy).mode | 0o200);
      return copy;
    },
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** No test may start Stepback where it could reach this machine's own library or agent folders. */
export function requireScratch(env: Record<string, string | undefined>): void {
  for (const path of [env.HOME, env.STEPBACK_LIBRARY || env.HOME]) {
    if (!path?.startsWith(PREFIX) || path.includes(`${sep}..`)) {
      throw new Error(`Refusing to start Stepback: ${path} is not in a scratch folder.`);
    }
  }
}
