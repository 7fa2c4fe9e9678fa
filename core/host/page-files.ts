import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { contentPolicy, NONCE_PLACEHOLDER } from './content-policy.ts';

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.woff2': 'font/woff2',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

export interface PageFile {
  status: 200 | 404;
  headers: Record<string, string>;
  body: Buffer<ArrayBuffer>;
}

/**
 * A file of the built page. A URL's path only ever picks from the folder's listing and never becomes a
 * file's path, so no spelling of it can lead outside.
 */
export function pageFile(folder: string, urlPath: string | null): PageFile {
  const name = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find(
    (listed) => encodeURI(`/${listed.replaceAll(sep, '/')}`) === urlPath,
  );
  const type = name && MEDIA_TYPES[extname(name)];
  if (!type)
    return { status: 404, headers: { 'content-type': 'text/plain' }, body: Buffer.from('Not found') };

  const nonce = randomUUID();
  const bytes = readFileSync(join(folder, name));
  const body =
    extname(name) === '.html' ? Buffer.from(bytes.toString().replaceAll(NONCE_PLACEHOLDER, nonce)) : bytes;
  return {
    status: 200,
    body,
    headers: {
      'content-type': type,
      'content-security-policy': contentPolicy(nonce),
      'x-content-type-options': 'nosniff',
      'x-dns-prefetch-control': 'off',
    },
  };
}
