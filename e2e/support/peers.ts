// Installers for the programs that peer suites test against. They alone run with the real HOME,
// where the package managers keep their settings and caches.
import { cpSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT, TOOLS } from '../../bin/newer-node.js';
import { debianPackages } from '../../scripts/lib/debian.js';
import { installOnce } from '../../scripts/lib/install-once.js';
import { readJson, run as runInstaller, runNpm } from '../../scripts/lib/run.js';

export { freePort } from './processes.ts';
export { debianPackages, installOnce, ROOT, runInstaller, TOOLS };

/** Installs each program's newest release in place of the pinned one, to find out when a format has changed. */
export const TESTS_NEWEST = Boolean(process.env.STEPBACK_TEST_NEWEST);

interface Release {
  /** It is tested for being old, so no newer one takes its place. */
  old?: boolean;
}

/** Installs the pinned packages, or with `TESTS_NEWEST` the newest ones, once a day and in a folder of their own. */
function installRelease(
  name: string,
  pinned: string[],
  { old }: Release,
  install: (folder: string, packages: string[]) => Promise<void>,
): Promise<string> {
  if (old || !TESTS_NEWEST)
    return installOnce(name, pinned.join(' '), (folder: string) => install(folder, pinned));
  const names = pinned.map((each) => each.replace(/(?<=.)(@|==).*/, ''));
  const recipe = [...names, new Date().toDateString()].join(' ');
  return installOnce(`${name}-newest`, recipe, (folder: string) => install(folder, names));
}

/** A virtual environment with packages that are given as `name==version`. Gives its `python`. */
export async function pythonPackages(name: string, pinned: string[], release: Release = {}): Promise<string> {
  const python = (folder: string): string =>
    join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  return python(
    await installRelease(name, pinned, release, async (folder, packages) => {
      await runInstaller('python3', ['-m', 'venv', folder]);
      await runInstaller(python(folder), ['-m', 'pip', 'install', '--no-compile', ...packages]);
    }),
  );
}

export function requirementsIn(file: string): string[] {
  return readFileSync(file, 'utf8').match(/^[^#\s]+/gm) ?? [];
}

/** Likewise for a file that has one of them on each line. */
export function pythonEnvironment(name: string, requirementsFile: string): Promise<string> {
  return pythonPackages(name, requirementsIn(requirementsFile));
}

async function npmInstall(folder: string, manifest: object, args: string[]): Promise<void> {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module', ...manifest }));
  // npm ignores overrides in a folder that it reaches through a link.
  await runNpm(['install', '--prefix', realpathSync(folder), '--save-exact', ...args], { cwd: folder });
}

/** Installs packages, given as `name@version`, apart from ours. Gives the folder that holds `node_modules`. */
export function npmPackages(name: string, pinned: string[], release: Release = {}): Promise<string> {
  return installRelease(name, pinned, release, (folder, packages) => npmInstall(folder, {}, packages));
}

/** Likewise with our own better-sqlite3, since the version that LangGraph's saver asks for would have to be compiled. */
export function langgraphPackages(name: string, pinned: string[], release: Release = {}): Promise<string> {
  const overrides = { 'better-sqlite3': readJson(ROOT, 'package.json').dependencies['better-sqlite3'] };
  return installRelease(name, pinned, release, (folder, packages) =>
    npmInstall(folder, { overrides }, ['--ignore-scripts', ...packages]),
  );
}

/** LangGraph's packages, in the releases that `npm test` uses. */
export function ourLanggraph(): string[] {
  const { devDependencies } = readJson(ROOT, 'package.json');
  const names = ['@langchain/core', '@langchain/langgraph', '@langchain/langgraph-checkpoint-sqlite'];
  return [...names, 'langchain', 'zod'].map((name) => `${name}@${devDependencies[name]}`);
}

/** A copy of a crate without its Cargo.lock and exact versions. Those on a line that ends in `# old` stay. */
function withoutPins(crate: string, copy: string): string {
  rmSync(copy, { recursive: true, force: true });
  cpSync(crate, copy, { recursive: true, filter: (path) => basename(path) !== 'Cargo.lock' });
  const manifest = join(copy, 'Cargo.toml');
  writeFileSync(manifest, readFileSync(manifest, 'utf8').replaceAll(/"=(?=\d)(?!.*# old$)/gm, '">='));
  return copy;
}

/** Builds the crate in `folder` from its Cargo.lock. Gives the folder that holds its programs. */
export async function cargoBuild(
  name: string,
  folder: string,
  args: string[] = [],
  extra: NodeJS.ProcessEnv = {},
): Promise<string> {
  const target = join(TOOLS, `cargo-target-${name}${TESTS_NEWEST ? '-newest' : ''}`);
  const env = { ...process.env, ...extra, CARGO_TARGET_DIR: target, CARGO_PROFILE_DEV_DEBUG: '0' };
  const cwd = TESTS_NEWEST ? withoutPins(folder, join(target, basename(folder))) : folder;
  await runInstaller('cargo', ['build', ...(TESTS_NEWEST ? [] : ['--locked']), ...args], { cwd, env });
  return join(target, 'debug');
}
