import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { ROOT } from '../../bin/newer-node.js';

export const IS_ROOT = process.getuid?.() === 0;

/** An error that is shown without its stack: the message says what to do. */
export class SetupError extends Error {}

export function say(message) {
  console.error(`stepback: ${message}`);
}

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function findOnPath(command) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, command))
    .find(existsSync);
}

export function isOnPath(command) {
  return findOnPath(command) !== undefined;
}

/** Runs a program to its end and gives its exit code. */
export async function exitCodeOf(command, args, options = {}) {
  const child = spawn(command, args, { cwd: ROOT, stdio: 'inherit', ...options });
  const [code] = await once(child, 'close');
  return code ?? 1;
}

/** Runs a program that must succeed, and gives its standard output. All its output is shown if it fails. */
export async function run(command, args, options = {}) {
  const child = spawn(command, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  const [code, signal] = await once(child, 'close').catch((error) => {
    throw new SetupError(`${command} could not be started: ${error.message}`);
  });
  if (code === 0) return output.stdout;
  const words = [basename(command), ...args].join(' ');
  throw new SetupError(`"${words}" failed (${signal ?? code}).\n${output.stdout}${output.stderr}`.trimEnd());
}

export function runNpm(args, options) {
  const quiet = [...args, '--no-audit', '--no-fund'];
  // Set by `npm run`. On Windows `npm` is a batch file, which cannot be spawned.
  const script = process.env.npm_execpath;
  return script?.endsWith('npm-cli.js')
    ? run(process.execPath, [script, ...quiet], options)
    : run('npm', quiet, options);
}

/** Runs an installed package's command, and gives its exit code. */
export function runTool(packageName, command, args, options) {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = readJson(folder, 'package.json');
  return exitCodeOf(process.execPath, [join(folder, bin[command] ?? bin), ...args], options);
}
