import { buildIfStale } from './lib/build.js';
import { script } from './lib/script.js';
import { openWindow } from './lib/window.js';

await script(async (args) => {
  await buildIfStale();
  return openWindow(args);
});
