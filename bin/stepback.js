#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { endWithOlderNode, findNewerNode, handOver, isNewEnough, NODE_MAJOR, ROOT } from './newer-node.js';

function fail(message) {
  console.error(`stepback: ${message}`);
  process.exit(1);
}

// On an older Node, loading SQLite would crash the process.
if (!isNewEnough()) {
  await handOver(
    findNewerNode() ??
      fail(
        `This is Node ${process.versions.node}, and no Node ${NODE_MAJOR} or later was found. ` +
          `Install one, or run "npm run build" in ${ROOT}, which fetches one with micromamba.`,
      ),
  );
}
endWithOlderNode();

const main = new URL('../dist/cli/main.js', import.meta.url);
if (!existsSync(main)) fail(`It has not been built. Run "npm run build" in ${ROOT}.`);
await import(main.href);
