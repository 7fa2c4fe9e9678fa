import { spawnSync } from 'node:child_process';
import { IS_ROOT, isOnPath, run, say, SetupError } from './run.js';

/** Installs Debian packages when running as root. Anyone else is told what to install. */
export async function installDebianPackages(names) {
  if (!IS_ROOT || !isOnPath('apt-get')) {
    throw new SetupError(
      `System packages are missing. On Debian or Ubuntu: sudo apt-get install ${names.join(' ')}`,
    );
  }
  say(`Installing ${names.join(', ')}.`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  // One unreachable source fails the update, yet the others may have all that we need.
  await run('apt-get', ['update'], options).catch((error) => say(error.message));
  const flags = ['-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300'];
  await run('apt-get', ['install', ...flags, ...names], options);
}

/** Makes sure of Debian packages. A system without dpkg is left to provide its own equivalents. */
export async function debianPackages(...names) {
  if (!isOnPath('dpkg-query')) return;
  const missing = names.filter((name) => {
    const { stdout } = spawnSync('dpkg-query', ['-W', '-f', '${Status}', name], { encoding: 'utf8' });
    return !stdout.includes('install ok installed');
  });
  if (missing.length > 0) await installDebianPackages(missing);
}
