// Loaded before a program that is measured. Writes what it used to descriptor 3.
const { writeSync } = require('node:fs');

if (require('node:worker_threads').isMainThread)
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
