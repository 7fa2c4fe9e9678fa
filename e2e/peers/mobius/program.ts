import { join } from 'node:path';
import { cargoBuild } from '../../support/peers.ts';
import type { Version } from './gateway.ts';

const PROGRAMS: Record<Version, string> = {
  '0.9.11': 'mobius-09',
  '0.15.19': 'mobius-15',
  '0.16.46': 'mobius-16',
};

/** Builds our small program on this version of the real crates, and gives its path. */
export async function peerProgram(version: Version): Promise<string> {
  // The newer crates declare a Rust that few machines have yet. Cargo.toml says what they need of it.
  const crate = join(import.meta.dirname, 'program');
  const folder = await cargoBuild('mobius', crate, ['--ignore-rust-version'], { RUSTC_BOOTSTRAP: '1' });
  return join(folder, PROGRAMS[version]);
}
