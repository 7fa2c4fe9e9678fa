import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { contentPolicy, NONCE_PLACEHOLDER } from './content-policy.ts';

export const APP_SCHEME = 'stepback';
const APP_HOST = 'app';
export const PAGE_URL = `${APP_SCHEME}://${APP_HOST}/index.html`;

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.woff2': 'font/woff2',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

export function isAppUrl(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === `${APP_SCHEME}:` && url.host === APP_HOST;
}

/**
 * Serves the built page. A URL only ever picks from the folder's listing and never becomes a path,
 * so no spelling of it can lead outside.
 */
export async function serveAppFile(folder: string, url: string): Promise<Response> {
  const wanted = isAppUrl(url) ? new URL(url).pathname : null;
  const name = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find(
    (listed) => encodeURI(`/${listed.replaceAll(sep, '/')}`) === wanted,
  );
  const type = name && MEDIA_TYPES[extname(name)];
  if (!type) return new Response('Not found', { status: 404 });

  const nonce = randomUUID();
  const bytes = await readFile(join(folder, name));
  const body = extname(name) === '.html' ? bytes.toString().replaceAll(NONCE_PLACEHOLDER, nonce) : bytes;
  return new Response(body, {
    headers: {
      'content-type': type,
      'content-security-policy': contentPolicy(nonce),
      'x-content-type-options': 'nosniff',
      'x-dns-prefetch-control': 'off',
    },
  });
}
