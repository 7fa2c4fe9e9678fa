// Installs the package as its users do, from a fresh clone of this checkout as it is now.
import { cpSync, existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../bin/newer-node.js';
import { run } from '../../scripts/lib/run.js';

/** The Node that `npm run` was started with, which may be too old for Stepback. */
export const USERS_NODE = process.env.npm_node_execpath ?? process.execPath;

/** It has the real HOME, for its registry and cache. Were it to run node-gyp, that would fail. */
export function npm(cwd: string, ...args: string[]): Promise<string> {
  const env = {
    ...process.env,
    PATH: [dirname(USERS_NODE), process.env.PATH].join(delimiter),
    NODE_GYP_FORCE_PYTHON: join(cwd, 'no-python'),
  };
  return run(USERS_NODE, [process.env.npm_execpath, ...args, '--no-audit', '--no-fund'], { cwd, env });
}

export async function freshClone(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'stepback-clone-'));
  const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(folder, file));
  const identity = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Everything']])
    await run('git', [...identity.flatMap((setting) => ['-c', setting]), ...args], { cwd: folder });
  return folder;
}

/** Each gives what follows `npm install`. */
export const ROUTES = {
  'the tarball': async (clone: string) => {
    const [{ filename }] = JSON.parse(await npm(clone, 'pack', '--json', '--foreground-scripts=false'));
    return join(clone, filename);
  },
  'a git URL': async (clone: string) => `git+${pathToFileURL(clone)}`,
};

export async function installInto(project: string, spec: string): Promise<void> {
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await npm(project, 'install', spec);
}
