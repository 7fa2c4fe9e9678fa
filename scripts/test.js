// Runs the unit and component tests beside the end-to-end tests. Arguments are parts of the test files' paths.
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../bin/newer-node.js';
import { buildIfStale } from './lib/build.js';
import { ensureChromium } from './lib/chromium.js';
import { readJson, runTool, say } from './lib/run.js';
import { script } from './lib/script.js';
import { closingLine, playwrightCounts, totalCounts, vitestCounts } from './lib/test-results.js';

/** The tag of an end-to-end test that starts so many processes that a test beside it would starve. */
const ALONE = '@alone';

async function unitTests(report, filters) {
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const code = await runTool('vitest', 'vitest', ['run', '--passWithNoTests', ...reporters, ...filters]);
  return { code, counts: existsSync(report) ? vitestCounts(readJson(report)) : null };
}

async function endToEndTests(report, filters, stdio = 'inherit') {
  const args = ['test', ...filters, '--project=e2e', '--pass-with-no-tests', '--reporter=list,json'];
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const code = await runTool('@playwright/test', 'playwright', args, { env, stdio });
  return { code, counts: existsSync(report) ? playwrightCounts(readJson(report)) : null };
}

await script(async (filters) => {
  await buildIfStale();
  // Both kinds need it, and two installers would get in each other's way.
  await ensureChromium();
  // Each test has a new home, and with a cache in there every program would compile all of its code.
  process.env.NODE_COMPILE_CACHE ??= join(ROOT, 'node_modules', '.cache', 'compiled');
  const reports = mkdtempSync(join(tmpdir(), 'stepback-reports-'));
  // End-to-end tests wait much of the time, which the others can use. Their output follows, so that the two do not mix.
  const log = join(reports, 'e2e.log');
  const output = openSync(log, 'w');
  const [unit, endToEnd] = [
    unitTests(join(reports, 'unit.json'), filters),
    endToEndTests(
      join(reports, 'e2e.json'),
      [...filters, `--grep-invert=${ALONE}`],
      ['ignore', output, output],
    ),
  ];
  await unit;
  say('Waiting for the end-to-end tests.');
  await endToEnd;
  closeSync(output);
  console.log(readFileSync(log, 'utf8'));
  const total = totalCounts([
    await unit,
    await endToEnd,
    await endToEndTests(join(reports, 'alone.json'), [
      ...filters,
      `--grep=${ALONE}`,
      '--workers=1',
      '--output=test-results/alone',
    ]),
  ]);
  rmSync(reports, { recursive: true });
  console.log(closingLine(total));
  return total.failed === 0 && total.passed > 0 ? 0 : 1;
});
