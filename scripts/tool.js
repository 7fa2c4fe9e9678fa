// Runs `PACKAGE COMMAND ARGS…` from a fresh clone and from an old Node, as the other scripts do.
import { runTool } from './lib/run.js';
import { script } from './lib/script.js';

await script(([packageName, command, ...args]) => runTool(packageName, command, args));
