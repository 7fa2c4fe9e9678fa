import { buildIfStale } from '../../scripts/lib/build.js';
import { ensureDisplay } from '../../scripts/lib/display.js';
import { ensureElectron } from '../../scripts/lib/electron.js';

export default async function globalSetup(): Promise<void> {
  await buildIfStale();
  process.env.STEPBACK_TEST_ELECTRON = (await ensureElectron()).executable;
  await ensureDisplay();
}
