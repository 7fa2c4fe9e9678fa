import { join } from 'node:path';
import { app, nativeImage, type NativeImage } from 'electron';

/** One of the PNGs that scripts/icons.js draws, with its @2x twin if it has one. */
export function icon(name: string): NativeImage {
  return nativeImage.createFromPath(join(app.getAppPath(), 'assets', `${name}.png`));
}
