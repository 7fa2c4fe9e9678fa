import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolCall } from '../api.d.ts';

const FILES = {
  'total.mjs': `export function total(prices) {
  return prices.reduce((sum, price) => sum + price);
}
`,
  'total.test.mjs': `import { total } from './total.mjs';

for (const [name, prices, wanted] of [['two items', [3, 4], 7], ['an empty cart', [], 0]]) {
  try {
    if (total(prices) !== wanted) throw new Error(\`expected \${wanted}, got \${total(prices)}\`);
    console.log(\`pass  \${name}\`);
  } catch (error) {
    console.log(\`FAIL  \${name}: \${error.message}\`);
    process.exitCode = 1;
  }
}
`,
};

export function createWorkspace(folder: string): void {
  if (existsSync(folder)) return;
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
}

/** The tools really run, but reach only the workspace's own files. Throws what the model is told on a failure. */
export function runTool(folder: string, { name, arguments: given }: Omit<ToolCall, 'id'>): string {
  if (name === 'run_tests') {
    const { status, stdout, stderr } = spawnSync(process.execPath, ['total.test.mjs'], {
      cwd: folder,
      encoding: 'utf8',
      timeout: 60_000,
    });
    if (status !== 0) throw new Error((stdout + stderr).trim());
    return stdout.trim();
  }
  const { path = '', find = '', replace = '' } = given as Record<string, string | undefined>;
  if (!Object.hasOwn(FILES, path)) throw new Error(`The workspace has no file "${path}".`);
  const text = readFileSync(join(folder, path), 'utf8');
  if (name === 'read_file') return text;
  if (!text.includes(find)) throw new Error(`${path} does not contain that text.`);
  writeFileSync(
    join(folder, path),
    text.replace(find, () => replace),
  );
  return `Changed ${path}.`;
}
