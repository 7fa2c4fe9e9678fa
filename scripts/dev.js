// Rebuilds on every change. The window reloads its own page; any other change restarts the app.
import { once } from 'node:events';
import { clean, nodeBundles, VITE_CONFIG } from './lib/build.js';
import { say } from './lib/run.js';
import { script } from './lib/script.js';
import { onStopSignal, prepareWindow } from './lib/window.js';

/** Calls `onBuilt` after each rebuild without errors, and resolves after the first. */
function follow(watcher, onBuilt) {
  let [failed, isFirst] = [false, true];
  return new Promise((resolve) => {
    watcher.on('event', (event) => {
      if (event.code === 'START') failed = false;
      if (event.code === 'ERROR') {
        failed = true;
        say(event.error.message);
      }
      if (event.code !== 'END' || failed) return;
      if (isFirst) resolve();
      else onBuilt();
      isFirst = false;
    });
  });
}

await script(async (args) => {
  const [rolldown, vite] = await Promise.all([import('rolldown'), import('vite')]);
  const startApp = await prepareWindow(args);
  let app;
  let restarting = false;
  function restart() {
    say('Restarting.');
    restarting = true;
    app?.kill();
  }

  clean();
  // Selects React's development build, with its warnings.
  process.env.NODE_ENV = 'development';
  const build = { watch: {}, minify: false, sourcemap: 'inline', emptyOutDir: false };
  await Promise.all([
    follow(rolldown.watch(nodeBundles({ development: true })), restart),
    vite.build({ configFile: VITE_CONFIG, mode: 'development', build }).then((watcher) => {
      return follow(watcher, () => say('Reloading the page.'));
    }),
  ]);

  onStopSignal(() => {
    restarting = false;
    app.kill();
  });
  do {
    restarting = false;
    app = startApp();
    await once(app, 'exit');
  } while (restarting);
  // The watchers would keep the process alive.
  process.exit(app.exitCode ?? 1);
});
