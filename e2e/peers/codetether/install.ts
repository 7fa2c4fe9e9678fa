import { existsSync, globSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { debianPackages, installOnce, runInstaller, TESTS_NEWEST, TOOLS } from '../../support/peers.ts';
import type { Programs } from './agent.ts';

const VERSION = TESTS_NEWEST ? 'newest' : '4.7.4';
const INSTALL_ROOT = join(TOOLS, `codetether-agent-${VERSION}`);
const CODETETHER = join(INSTALL_ROOT, 'bin', 'codetether');
const TARGET = join(TOOLS, TESTS_NEWEST ? 'cargo-target-newest' : 'cargo-target');
const LIBRARIES = join(TARGET, 'debug', 'deps');
const HOST_SOURCE = join(import.meta.dirname, 'host.rs');

function libraryOf(crate: string): string | undefined {
  return globSync(`lib${crate}-*.rlib`, { cwd: LIBRARIES }).map((name) => join(LIBRARIES, name))[0];
}

async function installCrate(): Promise<void> {
  // protoc only recommends libprotobuf-dev, which holds the standard types that codetether imports.
  await debianPackages('libasound2-dev', 'libprotobuf-dev', 'libssl-dev', 'pkg-config', 'protobuf-compiler');
  const env = {
    ...process.env,
    CARGO_TARGET_DIR: TARGET,
    CARGO_PROFILE_DEV_DEBUG: '0',
    CARGO_INCREMENTAL: '0',
  };
  const flags = ['--debug', '--locked', '--force', '--root', INSTALL_ROOT];
  const version = TESTS_NEWEST ? [] : ['--version', VERSION];
  await runInstaller('cargo', ['install', ...flags, ...version, 'codetether-agent'], { env });
}

/** The crate takes minutes to compile, so the host links the libraries that installing it left behind. */
async function buildHost(folder: string): Promise<void> {
  if (!libraryOf('codetether_agent')) await installCrate();
  mkdirSync(folder);
  const externs = ['codetether_agent', 'tokio'].flatMap((crate) => [
    '--extern',
    `${crate}=${libraryOf(crate)}`,
  ]);
  const flags = ['--edition=2024', '-L', `dependency=${LIBRARIES}`, '--out-dir', folder];
  await runInstaller('rustc', [HOST_SOURCE, ...flags, ...externs]);
}

export async function installPrograms(): Promise<Programs> {
  if (!existsSync(CODETETHER)) await installCrate();
  const name = TESTS_NEWEST ? 'codetether-host-newest' : 'codetether-host';
  const folder = await installOnce(name, VERSION + readFileSync(HOST_SOURCE, 'utf8'), buildHost);
  return { codetether: CODETETHER, host: join(folder, 'host') };
}
