import { join } from 'node:path';
import { cargoBuild } from '../../support/peers.ts';

/** Builds the host programs on the real crates, and gives the path of one. */
export async function buildHost(name: 'ares-host' | 'enact-host'): Promise<string> {
  return join(await cargoBuild('ares', join(import.meta.dirname, 'host')), name);
}
