import { build } from './lib/build.js';
import { script } from './lib/script.js';

await script(build);
