import { rmSync } from 'node:fs';
import { join } from 'node:path';

/** electron-builder leaves Electron's sample app in an Electron that it did not download itself. */
export default function afterPack({ appOutDir, packager }) {
  for (const path of [
    join(packager.getResourcesDir(appOutDir), 'default_app.asar'),
    join(appOutDir, 'version'),
  ])
    rmSync(path, { force: true });
}
