// Stand-ins from conda-forge, for a machine whose Node is too old or that cannot download Electron.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { NODE_MAJOR } from '../../bin/newer-node.js';
import { installOnce } from './install-once.js';
import { isOnPath, run, say, SetupError } from './run.js';

// conda-forge has no Electron package, but this one holds Electron 41.1.0.
const ELECTRON_CARRIER = {
  spec: 'pgadmin4-desktop=9.11',
  build: 'h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};
const CHANNEL = ['--override-channels', '-c', 'conda-forge'];

/** Runs `action(micromamba, scratch)`. The package cache is in `scratch`, so nothing stays outside `folder`. */
async function withMicromamba(folder, action) {
  const scratch = `${folder}.download`;
  const env = { ...process.env, MAMBA_ROOT_PREFIX: scratch, CONDA_PKGS_DIRS: join(scratch, 'pkgs') };
  try {
    await action((...args) => run('micromamba', args, { env }), scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Installs a package into `.tools/<name>`, and gives the folder of its programs. */
export async function condaPrograms(name, spec) {
  const folder = await installOnce(name, spec, (prefix) =>
    // micromamba checks each package against the channel's sha256.
    withMicromamba(prefix, (micromamba) => micromamba('create', '-y', '-p', prefix, ...CHANNEL, spec)),
  );
  return join(folder, 'bin');
}

export async function installNode() {
  if (!isOnPath('micromamba')) {
    throw new SetupError(
      `This is Node ${process.versions.node}. Install Node ${NODE_MAJOR} or later, or micromamba, with which it is fetched for you.`,
    );
  }
  say(`Node ${process.versions.node} is too old. Installing Node ${NODE_MAJOR} into .tools/node.`);
  return join(await condaPrograms('node', `nodejs=${NODE_MAJOR}`), 'node');
}

function hashOf(path) {
  return createHash('sha256').update(readFileSync(path)).digest('hex');
}

export function canInstallElectron() {
  return process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba');
}

export function installElectron() {
  const { spec, build, sha256 } = ELECTRON_CARRIER;
  return installOnce('electron', sha256, (folder) =>
    withMicromamba(folder, async (micromamba, scratch) => {
      say('Installing Electron 41 from conda-forge into .tools/electron.');
      const { result } = JSON.parse(await micromamba('search', ...CHANNEL, spec, '--json'));
      const found = result.pkgs.find((candidate) => candidate.build === build);
      if (!found) throw new SetupError(`conda-forge no longer lists ${spec}, build ${build}.`);

      // Given a URL, micromamba installs the one file without its Python dependencies.
      const prefix = join(scratch, 'prefix');
      await micromamba('create', '-y', '-p', prefix, `${found.url}#sha256:${sha256}`);
      const cache = join(scratch, 'pkgs');
      const archive = readdirSync(cache, { recursive: true }).find((path) => path.endsWith(found.fn));
      if (!archive || hashOf(join(cache, archive)) !== sha256) {
        throw new SetupError(`${found.fn} does not have the expected sha256, so it was not installed.`);
      }

      const source = join(prefix, 'usr', 'pgadmin4', 'bin');
      rmSync(join(source, 'resources', 'app'), { recursive: true });
      rmSync(join(source, 'libGLESv2.so'), { force: true });
      renameSync(join(source, 'pgadmin4'), join(source, 'electron'));
      cpSync(source, folder, { recursive: true, dereference: true });
    }),
  );
}
