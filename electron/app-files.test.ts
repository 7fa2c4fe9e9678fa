import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { PAGE_URL, serveAppFile } from './app-files.ts';
import { NONCE_PLACEHOLDER } from '#core/host/content-policy.ts';

function pageFolder() {
  const folder = join(scratchFolder(), 'page');
  mkdirSync(folder);
  writeFileSync(join(folder, 'index.html'), NONCE_PLACEHOLDER);
  writeFileSync(join(folder, '..', 'outside.js'), '');
  return folder;
}

test('each load of the page has a nonce of its own, which its policy names', () => {
  const folder = pageFolder();
  const [first, second] = [serveAppFile(folder, PAGE_URL), serveAppFile(folder, `${PAGE_URL}#a`)];
  const nonce = String(first.body);
  expect(first.headers['content-security-policy']).toContain(`style-src 'self' 'nonce-${nonce}'`);
  expect(second.status).toBe(200);
  expect(String(second.body)).not.toBe(nonce);
});

test.each([
  'stepback://app/../outside.js',
  'stepback://app/..%2Foutside.js',
  'stepback://app/..\\outside.js',
  'stepback://app/%',
  'stepback://app/',
  'stepback://app.other/index.html',
  'stepback://app@other/index.html',
  'other://app/index.html',
])('%s is not served', (url) => {
  expect(serveAppFile(pageFolder(), url).status).toBe(404);
});
