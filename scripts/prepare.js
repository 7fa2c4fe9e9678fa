// npm runs this after an install in the checkout, for `npm pack`, and for an install from a git URL.
// Building loads neither Electron nor SQLite, so the user's own Node will do if Vite runs on it.
import { buildIfStale } from './lib/build.js';
import { say } from './lib/run.js';
import { script } from './lib/script.js';

// To build a global install from git, npm links it to a temporary clone, which it then deletes.
const {
  _PACOTE_NO_PREPARE_: fromGit,
  npm_config_global: global,
  npm_config_install_links: copies,
} = process.env;
if (fromGit && global === 'true' && copies !== 'true') {
  say('npm would leave a broken link. For a global install from git, add --install-links.');
  process.exit(1);
}

const [major, minor] = process.versions.node.split('.').map(Number);
const runsVite = (major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major > 22;

await script(buildIfStale, { needsNewNode: !runsVite });
