import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { endWithOlderNode, findNewerNode, handOver, isNewEnough, ROOT } from '../../bin/newer-node.js';
import { installNode } from './conda.js';
import { readJson, runNpm, say, SetupError } from './run.js';

function lacksPackages() {
  const { packages } = readJson(ROOT, 'package-lock.json');
  return Object.entries(packages).some(([path, { version, optional }]) => {
    if (path === '' || optional) return false;
    return (
      !existsSync(join(ROOT, path, 'package.json')) ||
      readJson(ROOT, path, 'package.json').version !== version
    );
  });
}

/**
 * Runs `main(args)` under a Node that is new enough, with the npm packages installed, and exits with the
 * code that it returns. Until then no package can be loaded, so scripts import them with `import()`.
 */
export async function script(main, { needsNewNode = true } = {}) {
  try {
    if (needsNewNode && !isNewEnough()) {
      const node = findNewerNode() ?? (await installNode());
      await handOver(node, { ...process.env, PATH: [dirname(node), process.env.PATH].join(delimiter) });
    }
    endWithOlderNode();
    // npm passes our .npmrc on, but the agent programs that tests install may need the real node-gyp.
    delete process.env.npm_config_node_gyp;
    if (lacksPackages()) {
      say('Installing npm packages.');
      // The flags of the npm that runs us, as in `npm pack --dry-run`, would reach this one too.
      const here = ['--global=false', '--location=project', '--dry-run=false'];
      await runNpm(['install', '--no-save', '--include=dev', '--ignore-scripts', ...here]);
    }
    process.exitCode = await main(process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
