import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TOOLS } from '../../bin/newer-node.js';

function textOf(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === 'EPERM';
  }
}

async function takeLock(path) {
  for (;;) {
    try {
      return writeFileSync(path, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    await sleep(250);
    if (!isRunning(Number(textOf(path)) || process.pid)) rmSync(path, { force: true });
  }
}

function recordOf(name) {
  return join(TOOLS, `${name}.installed`);
}

export function isInstalled(name) {
  return existsSync(recordOf(name)) && existsSync(join(TOOLS, name));
}

/**
 * Gives the folder `.tools/<name>`, after `install(folder)` has created it once for this `recipe`:
 * any text that changes when the result should, such as the pinned versions.
 * An interrupted installation starts again from nothing, and a second process waits for the first.
 */
export async function installOnce(name, recipe, install) {
  const folder = join(TOOLS, name);
  const digest = createHash('sha256').update(recipe).digest('hex');
  const isDone = () => isInstalled(name) && textOf(recordOf(name)) === digest;
  if (isDone()) return folder;

  mkdirSync(TOOLS, { recursive: true });
  await takeLock(`${folder}.lock`);
  try {
    if (!isDone()) {
      for (const path of [recordOf(name), folder]) rmSync(path, { recursive: true, force: true });
      await install(folder);
      writeFileSync(recordOf(name), digest);
    }
    return folder;
  } finally {
    rmSync(`${folder}.lock`, { force: true });
  }
}
