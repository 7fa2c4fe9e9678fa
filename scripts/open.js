// What a bare `stepback` runs in a built checkout.
import { script } from './lib/script.js';
import { openWindow } from './lib/window.js';

await script(openWindow);
